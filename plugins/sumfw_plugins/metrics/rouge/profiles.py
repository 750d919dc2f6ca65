"""From a string to the tokens that ROUGE counts: as the Perl script does, or in any script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple, TypeVar

import sumfw
from sumfw.toolkit.text import UNSPACED, first_words

Tokens = tuple[str, ...]
Unit = TypeVar("Unit")

# Soft hyphens, joiners and direction marks; Hebrew points; Arabic vowel marks and tatweel.
_OPTIONAL = re.compile(
    "[\xad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)
# A translation table that lowers letters, keeps digits and line ends, and makes the rest spaces.
_PLAIN = re.sub(rb"[^a-z0-9\n]", b" ", bytes(range(256)).lower())
_create_once = cache(sumfw.create)


class Settings(NamedTuple):
    """Everything that decides the tokens of a text."""

    profile: str
    language: str
    stem: Callable[[str], str] | None
    stop_words: frozenset[str]
    max_words: int | None
    max_bytes: int | None


class Text(NamedTuple):
    """A summary or a reference, analysed."""

    tokens: Tokens
    sentences: tuple[Tokens, ...]
    bags: dict[Hashable, Counter[Hashable]]
    """The units that each measure has counted in it, kept for other summaries."""
    is_consistent: bool = True
    """Whether `sentences` holds just `tokens`. With a byte limit, the two are cut differently."""


def analyse(text: str, settings: Settings) -> Text:
    """Return the tokens of `text`, cut and stemmed as `settings` say. A line is a sentence."""
    return (_analyse_as_perl if settings.profile == "perl" else _analyse_unicode)(text, settings)


def _analyse_as_perl(text: str, settings: Settings) -> Text:
    def tokenize(kept: bytes) -> Text:
        return _build_text(map(str.split, kept.translate(_PLAIN).decode().split("\n")), settings)

    whole = text.encode(errors="replace")
    if settings.max_words:
        fields = _cut(map(_split_as_perl, whole.split(b"\n")), settings.max_words)
        return tokenize(b"\n".join(map(b" ".join, fields)))
    if limit := settings.max_bytes:
        lines = whole.split(b"\n")
        tokens = tokenize(b"\n".join(map(bytes, _cut(lines, limit)))).tokens
        # For L and W the script limits each line, not their sum, and stops at the first long one.
        last = next((i for i, line in enumerate(lines) if len(line) >= limit), len(lines))
        sentences = tokenize(b"\n".join(line[:limit] for line in lines[: last + 1])).sentences
        return Text(tokens, sentences, {}, is_consistent=False)
    return tokenize(whole)


def _split_as_perl(line: bytes) -> list[bytes]:
    """Return the words as Perl's `split` does: leading white space makes an empty first one."""
    fields = line.split()
    return [b"", *fields] if fields and line[:1].isspace() else fields


def _analyse_unicode(text: str, settings: Settings) -> Text:
    lines = (first_words(text, settings.max_words) if settings.max_words else text).splitlines()
    if settings.max_bytes:
        kept = _cut((line.encode(errors="replace") for line in lines), settings.max_bytes)
        lines = [bytes(line).decode(errors="ignore") for line in kept]
    return _build_text(map(_compile_word_finder(), map(fold, lines)), settings)


def fold(text: str) -> str:
    """Return `text` in a form that ignores case, Unicode composition and optional marks."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")
    return _OPTIONAL.sub("", folded)


@cache
def _compile_word_finder() -> Callable[[str], list[str]]:
    """Return a function that finds words, or single characters in scripts without spaces.

    It is not the pipeline's tokenizer, because a published score must outlive changes to that.
    """
    import regex

    letter = r"[\p{L}\p{N}]"
    pattern = rf"[{letter}&&[{UNSPACED}]]\p{{M}}*|(?:[{letter}--[{UNSPACED}]]\p{{M}}*)+"
    return regex.compile(pattern, regex.VERSION1).findall


def _build_text(lines: Iterable[Iterable[str]], settings: Settings) -> Text:
    if settings.stop_words:
        lines = (filterfalse(settings.stop_words.__contains__, words) for words in lines)
    if stem := settings.stem:
        lines = (map(stem, words) for words in lines)
    sentences = tuple(filter(None, map(tuple, lines)))
    return Text(tuple(chain.from_iterable(sentences)), sentences, {})


def _cut(lines: Iterable[Sequence[Unit]], room: int) -> Iterator[Sequence[Unit]]:
    """Yield the lines until they hold `room` words or bytes in all, cutting the last."""
    for line in lines:
        yield line[:room]
        if (room := room - len(line)) <= 0:
            return


def cut_into_sentences(text: str, language: str) -> str:
    """Return `text` with each sentence on a line, as ROUGE-L and W expect. No word is lost.

    >>> cut_into_sentences("Dr. Ames left. It held.\\nThe End", "en")
    'Dr. Ames left.\\nIt held.\\nThe End'
    """
    return "\n".join(_cut_line(line, language) for line in text.split("\n"))


@lru_cache(maxsize=4096)  # A search tries each line in many summaries.
def _cut_line(line: str, language: str) -> str:
    sentences = _create_once("preprocessor", "rules").analyse([sumfw.Document(line)], language)
    cuts = [0, *(sentence.end for sentence in sentences[:-1]), len(line)]
    return "\n".join(line[start:end].strip() for start, end in pairwise(cuts))
