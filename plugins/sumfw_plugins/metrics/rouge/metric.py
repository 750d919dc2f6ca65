"""The `rouge` metric: its options, its signature, and how several references make one score."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from string import ascii_letters
from typing import ClassVar, Literal

import attrs

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import decode, language_code, read_bytes
from sumfw.toolkit.words import stemmer, stop_words

from . import porter
from .measures import Overlap, divide, parse_measure
from .profiles import Settings, analyse, cut_into_sentences, fold

Score = dict[str, float]

TAC_MEASURES = ("ROUGE-1", "ROUGE-2", "ROUGE-3", "ROUGE-4", "ROUGE-L", "ROUGE-W-1.2", "ROUGE-SU4")
MOST_CHARACTERS = 1_000_000
_ASCII = bytes(range(128))

_remembered_analysis = lru_cache(maxsize=64)(analyse)  # A search scores one task many times.
_stem_without_exceptions = partial(porter.stem, exceptions=False)


def _spell_measures(names: str | Iterable[str]) -> tuple[str, ...]:
    """Return the script's spelling of names such as "rouge2", which commas may separate."""
    listed = names if isinstance(names, str) else ",".join(names)
    parts = map(str.strip, listed.upper().split(","))
    spelled = tuple(dict.fromkeys(re.sub("^(ROUGE[-_ ]?)?", "ROUGE-", part) for part in parts))
    for name in spelled:
        parse_measure(name)
    return spelled


@attrs.frozen
class Rouge:
    """ROUGE-N, L, W, S and SU: the words that a summary shares with its references.

    The defaults are TAC's: `-n 4 -w 1.2 -m -2 4 -u -f A -p 0.5`.

    >>> task = sumfw.Task([], references=["A goose flew south.\\nIt was cold."])
    >>> Rouge(measures=["ROUGE-1"]).measure("The geese were flying south.", task)
    {'ROUGE-1': {'recall': 0.28571, 'precision': 0.4, 'f': 0.33333}}

    N, S and SU cost the sum of the texts' lengths, and L and W their product.

    Where the paper and its script, ROUGE-1.5.5, differ, this follows the script. The `unicode`
    profile counts in the same way, but finds words and stems in any language.

    From Lin, "ROUGE: A Package for Automatic Evaluation of Summaries", 2004.
    """

    needs_references: ClassVar[bool] = True

    measures: tuple[str, ...] = attrs.field(
        default=TAC_MEASURES,
        converter=_spell_measures,
        metadata={"help": "Names such as ROUGE-2, ROUGE-L, ROUGE-W-1.2, ROUGE-SU4 or ROUGE-S*."},
    )
    profile: Literal["auto", "perl", "unicode"] = sumfw.option(
        "auto", "How text becomes tokens; auto is perl for English and unicode otherwise."
    )
    stem: bool = sumfw.option(True, "Compare stems (the script's -m).")
    exceptions: bool = sumfw.option(
        True, "In the perl profile, look irregular forms up in WordNet's table before stemming."
    )
    remove_stop_words: bool = sumfw.option(False, "Drop the language's function words (-s).")
    stop_list: str | None = sumfw.option(None, "Drop the words in this file instead, one a line.")
    max_words: int | None = sumfw.option(
        None, "Cut the summary and the references at this many words (-l).", minimum=1
    )
    max_bytes: int | None = sumfw.option(None, "Or at this many bytes (-b).", minimum=1)
    combine: Literal["pooled", "best"] = sumfw.option(
        "pooled", "Pool the counts of all references (-f A), or use the best one (-f B)."
    )
    jackknife: bool = sumfw.option(False, "Average the scores with each reference left out.")
    alpha: float = sumfw.option(0.5, "The weight of precision in F (-p).", minimum=0, maximum=1)
    cut_sentences: bool = sumfw.option(False, "Cut each line into sentences, for L and W.")

    def __attrs_post_init__(self) -> None:
        if self.max_words and self.max_bytes:
            raise sumfw.UserError("give max_words or max_bytes, not both")

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, Score]:
        if not task.references:
            raise sumfw.UserError("ROUGE needs at least one reference")
        texts, settings = [summary, *task.references], self._make_settings(task.language)
        if (longest := max(map(len, texts))) > MOST_CHARACTERS:
            raise sumfw.UserError(
                f"a text of {longest:,} characters is over ROUGE's limit of {MOST_CHARACTERS:,}"
            )
        if settings.profile == "perl" and any(map(_is_beyond_ascii, texts)):
            sumfw.warn(
                "ROUGE's perl profile dropped the letters that are not ASCII;"
                " name the language (--language), or set the profile to unicode"
            )
        if self.cut_sentences:
            texts = [cut_into_sentences(text, settings.language) for text in texts]
        ours = analyse(texts[0], settings)
        theirs = [_remembered_analysis(reference, settings) for reference in texts[1:]]
        return {
            name: self._jackknife([*parse_measure(name)(ours, theirs)]) for name in self.measures
        }

    def signature(self, language: str | None = None) -> str:
        """Return every setting that can move a score, in a line to print beside it."""
        settings = self._make_settings(language)
        english = "porter+wordnet" if self.exceptions else "porter"
        stems = english if settings.profile == "perl" else _name_stemmer(settings.language)
        stop_hash = hashlib.sha256("\n".join(sorted(settings.stop_words)).encode()).hexdigest()
        limit = f"{self.max_words}w" if self.max_words else self.max_bytes and f"{self.max_bytes}b"
        parts = {
            "profile": settings.profile,
            "lang": settings.language,
            "stem": self.stem and stems,
            "stop": settings.stop_words and stop_hash[:8],
            "limit": limit,
            "refs": self.combine,
            "jackknife": self.jackknife and "yes",
            "alpha": f"{self.alpha:g}",
            **({"sentences": "cut"} if self.cut_sentences else {}),
            "sumfw": sumfw.__version__,
        }
        return "|".join(["rouge", *(f"{key}:{value or 'no'}" for key, value in parts.items())])

    def _make_settings(self, language: str | None) -> Settings:
        code = language_code(language or "en")
        is_perl = code == "en" if self.profile == "auto" else self.profile == "perl"
        stem = None
        if self.stem:
            english = porter.stem if self.exceptions else _stem_without_exceptions
            stem = english if is_perl else stemmer(code)
        if self.stop_list:
            stop = self._listed_words
        else:
            stop = _list_function_words(code) if self.remove_stop_words else frozenset()
        profile = "perl" if is_perl else "unicode"
        return Settings(profile, code, stem, stop, self.max_words, self.max_bytes)

    @cached_property
    def _listed_words(self) -> frozenset[str]:
        with located(f"stop_list {self.stop_list}"):
            return frozenset(fold(decode(read_bytes(Path(str(self.stop_list))))).split())

    def _jackknife(self, overlaps: list[Overlap]) -> Score:
        if not self.jackknife or len(overlaps) == 1:
            return self._score(overlaps)
        scores = [self._score(overlaps[:k] + overlaps[k + 1 :]) for k in range(len(overlaps))]
        return {key: round(fmean(score[key] for score in scores), 5) for key in scores[0]}

    def _score(self, overlaps: Sequence[Overlap]) -> Score:
        if self.combine == "best":
            overlaps = [max(overlaps, key=lambda overlap: overlap.merit)]
        hits, power = sum([each.hits for each in overlaps]), 1 / overlaps[0].root
        recall = round(divide(hits, sum([each.reference_size for each in overlaps])) ** power, 5)
        precision = round(divide(hits, sum([each.summary_size for each in overlaps])) ** power, 5)
        # The script computes F from the rounded values.
        f = divide(precision * recall, (1 - self.alpha) * precision + self.alpha * recall)
        return {"recall": recall, "precision": precision, "f": round(f, 5)}


@lru_cache(maxsize=16)
def _list_function_words(language: str) -> frozenset[str]:
    """Return the stop words, and their endings after an apostrophe, where ROUGE splits them."""
    words = set(map(fold, stop_words(language)))
    return frozenset(words | {word.rpartition("'")[2] for word in words})


@lru_cache(maxsize=16)
def _name_stemmer(language: str) -> str | None:
    library = "pystemmer" if find_spec("Stemmer") else "snowballstemmer"
    return None if stemmer(language) is str else f"{library}-{version(library)}"


def _is_beyond_ascii(text: str) -> bool:
    """Return whether more letters are outside ASCII than foreign names in English would explain."""
    if text.isascii():
        return False
    encoded = text.encode(errors="replace")
    lost = sum(map(str.isalpha, encoded.translate(None, _ASCII).decode()))
    letters = lost + len(encoded) - len(encoded.translate(None, ascii_letters.encode()))
    return lost > letters / 3 or lost > 6 + letters / 50
