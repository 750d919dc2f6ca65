"""The reader's own rules: what to mute or put first, and how it is found in the text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.outline import outlined
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.words import tokenize

from .words import find_lemmas, find_lemmas_as_typed

Texts = str | Iterable[str]

MUTED = "muted"
"""The mark of what the reader asked never to see, beside those of `sumfw.Mark`."""

_SITE = re.compile(r"([^.]+)\.(?:\w{2,3}\.\w\w|[^.]+)$")  # The bbc of news.bbc.co.uk.
_SYMBOLS = re.compile(r"^\W+$|\w[+#]+$")  # An emoji has no word, and the word of "C++" is "C".


def make_list(given: Any) -> list[Any]:
    """Return the items of an argument that may be one item or several."""
    return [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _parse_texts(given: Texts) -> tuple[str, ...]:
    texts = make_list(given)
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise sumfw.UserError("mute and prefer each take a word, a phrase, an outlet or an author")
    return tuple({_fold(text): " ".join(text.split()) for text in texts}.values())


@attrs.frozen
class Rules:
    """A mistake in them is a `UserError`."""

    mute: tuple[str, ...] = attrs.field(default=(), converter=_parse_texts)
    prefer: tuple[str, ...] = attrs.field(default=(), converter=_parse_texts)
    total: int | None = None
    """The words of a whole digest. When rules are laid over others, 0 takes the limit away."""
    read_in_full: bool | None = None
    """Whether all of each document counts as told, and not only the sentences that were shown."""

    def __attrs_post_init__(self) -> None:
        if self.total is not None and (type(self.total) is not int or self.total < 0):
            raise sumfw.UserError(f"total is a number of words, not {self.total!r}")
        if self.read_in_full not in (None, True, False):
            raise sumfw.UserError(f"read_in_full is True or False, not {self.read_in_full!r}")
        if both := {*map(_fold, self.mute)}.intersection(map(_fold, self.prefer)):
            raise sumfw.UserError(f"{min(both)!r} cannot be both muted and preferred")

    def merge(self, later: "Rules") -> "Rules":
        """Return these rules and the `later` ones, which win where both name the same text."""
        kept = self._remove(*later.mute, *later.prefer)
        return Rules(
            kept.mute + later.mute,
            kept.prefer + later.prefer,
            self.total if later.total is None else later.total or None,
            self.read_in_full if later.read_in_full is None else later.read_in_full,
        )

    def unset(self, text: str) -> "Rules":
        if (rest := self._remove(text)) == self:
            raise unknown("rule", text, self.mute + self.prefer)
        return rest

    def _remove(self, *texts: str) -> "Rules":
        gone = {*map(_fold, texts)}
        mute = [text for text in self.mute if _fold(text) not in gone]
        prefer = [text for text in self.prefer if _fold(text) not in gone]
        return attrs.evolve(self, mute=mute, prefer=prefer)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


class Phrases:
    """Some words, phrases, outlets and authors. A word matches whole, in any case or inflection.

    >>> news = sumfw.Document("Imported steel is important.")
    >>> phrases = Phrases(["imports"], sumfw.Pipeline(), [news])
    >>> phrases.are_in(news, "Imported steel"), phrases.are_in(news, "is important")
    (True, False)
    """

    def __init__(
        self, texts: Sequence[str], pipeline: sumfw.Pipeline, documents: Sequence[sumfw.Document]
    ) -> None:
        """Any document that is not among `documents` is taken to be in the first one's language."""
        self._texts = [text.casefold() for text in texts]
        self._symbols = [*filter(_SYMBOLS.search, self._texts)]
        self._phrases = [tokenize(text) for text in texts if not _SYMBOLS.search(text)]
        languages = pipeline.languages(documents) if texts else []
        self._languages = {d.id: code for d, code in zip(documents, languages, strict=False)}

    def are_in(self, document: sumfw.Document, *texts: str | None) -> bool:
        """Return whether one is in any of `texts`, which are in the language of `document`."""
        language = self._languages.get(document.id) or next(iter(self._languages.values()), "en")
        return bool(self._texts) and any(self._are_in(text, language) for text in texts if text)

    def match_source(self, document: sumfw.Document) -> bool:
        """Return whether one is the document's outlet, or is in the name of its author."""
        is_outlet = (_is_outlet(text, find_outlet(document) or "") for text in self._texts)
        return self.are_in(document, document.author) or any(is_outlet)

    def match_document(self, document: sumfw.Document) -> bool:
        return self.are_in(document, document.title) or self.match_source(document)

    def match_pick(self, pick: sumfw.Pick) -> bool:
        texts = pick.text, pick.was, pick.retells, pick.under, pick.was_under
        return self.are_in(pick.document, *texts) or self.match_document(pick.document)

    def find_among(self, sentences: Iterable[sumfw.Sentence]) -> set[sumfw.Sentence]:
        """Return the sentences that have one in their text, a heading, their title or source."""
        match_document, outline = cache(self.match_document), cache(outlined)

        def match(sentence: sumfw.Sentence) -> bool:
            document, block = sentence.document, outline(sentence.document).block_at(sentence.start)
            above = block.under if block else ()
            return match_document(document) or self.are_in(document, sentence.text, *above)

        return set(filter(match, sentences if self._texts else ()))

    def _are_in(self, text: str, language: str) -> bool:
        words = [find_lemmas_as_typed(token, language) for token in tokenize(text)]
        for phrase in filter(None, self._phrases):
            starts: Sequence[int] = range(len(words) - len(phrase) + 1)
            for offset, token in enumerate(phrase):
                typed = find_lemmas(token, language)
                starts = [at for at in starts if not typed.isdisjoint(words[at + offset])]
            if starts:
                return True
        return any(symbol in text.casefold() for symbol in self._symbols)


def hide_muted(
    summary: StorySummary, muted: Sequence[str], pipeline: sumfw.Pipeline
) -> StorySummary:
    """Return `summary` with no muted text, even in its documents, which a writer may quote."""
    if not muted:
        return summary
    picks = (*summary.sentences, *(summary.removed or ()), *summary.previews)
    documents = [*(pick.document for pick in picks), *summary.headlines, *summary.documents]
    mute = Phrases(muted, pipeline, documents)
    blank = cache(lambda document: _blank(document, mute, pipeline))

    def keep(picks: Iterable[sumfw.Pick]) -> tuple[sumfw.Pick, ...]:
        kept = (pick for pick in picks if not mute.match_pick(pick))
        return tuple(attrs.evolve(pick, document=blank(pick.document)) for pick in kept)

    return attrs.evolve(
        summary,
        sentences=keep(summary.sentences),
        removed=summary.removed and keep(summary.removed),
        previews=keep(summary.previews),
        headlines=tuple(blank(d) for d in summary.headlines if not mute.match_document(d)),
        documents=tuple(map(blank, summary.documents)),
    )


def find_outlet(document: sumfw.Document) -> str | None:
    """Return the host of its link, the domain of a mail's Message-ID, or the name of its table."""
    found = re.fullmatch(r"<?[^@\s/]+@([\w.-]+)>?|(.+)#\d+", document.id)
    return host(document.url) or (found and (found[1] or found[2]))


def _blank(document: sumfw.Document, mute: Phrases, pipeline: sumfw.Pipeline) -> sumfw.Document:
    """Return `document` with spaces in place of what is muted, so that all offsets still hold."""
    text, parts, end = document.text, list[str](), 0
    if not mute.are_in(document, text):
        return document

    def blank_lines(gap: str) -> str:
        """Return the text between two sentences, such as headings, without its muted lines."""
        lines = gap.split("\n")
        return "\n".join(" " * len(x) if mute.are_in(document, x) else x for x in lines)

    muted = mute.find_among(sentences := pipeline.analyse([document]))
    for s in sentences:
        own = text[s.start : s.end]
        parts += blank_lines(text[end : s.start]), " " * len(own) if s in muted else own
        end = s.end
    return attrs.evolve(document, text="".join(parts) + blank_lines(text[end:]))


def _is_outlet(text: str, outlet: str) -> bool:
    """Return whether `text` is the outlet's address, a domain above it, or the name of its site."""
    outlet, address = outlet.casefold(), host(text) or text.removeprefix("www.").rstrip("/")
    if "." in address and any(f"{sep}{outlet}".endswith(sep + address) for sep in "./"):
        return True
    site = _SITE.search(outlet) if "/" not in outlet else None
    return bool(site and site[1].replace("-", "") == re.sub("[ -]", "", text))
