"""From a string to the tokens that ROUGE counts: as the Perl script does, or in any script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, filterfalse
from typing import NamedTuple, TypeVar

import attrs

from sumfw.toolkit.text import UNSPACED, first_words
from sumfw.toolkit.words import stemmer

from . import porter

Tokens = tuple[str, ...]
Unit = TypeVar("Unit")


class Settings(NamedTuple):
    """Everything that decides the tokens of a text."""

    profile: str
    language: str
    stem: bool
    exceptions: bool
    stop_words: frozenset[str]
    max_words: int | None
    max_bytes: int | None


@attrs.define(eq=False)
class Text:
    """A summary or a reference, analysed."""

    tokens: Tokens
    sentences: tuple[Tokens, ...]
    consistent: bool = True
    """Whether `sentences` holds just `tokens`. With a byte limit, the two are cut differently."""
    bags: dict[Hashable, Counter[Hashable]] = attrs.Factory(dict)
    """The units that measures have counted in it, kept for other measures and summaries."""


def analyse(text: str, settings: Settings) -> Text:
    """Cut `text`, split it into tokens, drop stop words, and stem. A line is a sentence."""
    return (_perl if settings.profile == "perl" else _unicode)(text, settings)


def fold(text: str) -> str:
    """One spelling for all that differ only in case, encoding or optional marks."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")
    return _OPTIONAL.sub("", folded)


# Soft hyphens, joiners and direction marks; Hebrew points; Arabic vowel marks and tatweel.
_OPTIONAL = re.compile(
    "[\xad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)
# A table for bytes: letters in lower case, digits and line ends as they are, and else a space.
_PLAIN = re.sub(rb"[^a-z0-9\n]", b" ", bytes(range(256)).lower())


def _perl(text: str, settings: Settings) -> Text:
    def analysed(kept: bytes) -> Text:
        return _text(map(str.split, kept.translate(_PLAIN).decode().split("\n")), settings, stem)

    stem = porter.stem if settings.exceptions else partial(porter.stem, exceptions=False)
    whole = text.encode(errors="replace")
    if settings.max_words:
        fields = _cut(map(_fields, whole.split(b"\n")), settings.max_words)
        return analysed(b"\n".join(map(b" ".join, fields)))
    if settings.max_bytes:
        lines = whole.split(b"\n")
        cut = b"\n".join(map(bytes, _cut(lines, settings.max_bytes)))
        overlong = b"\n".join(_cut_without_total(lines, settings.max_bytes))
        return Text(analysed(cut).tokens, analysed(overlong).sentences, consistent=False)
    return analysed(whole)


def _unicode(text: str, settings: Settings) -> Text:
    lines = (first_words(text, settings.max_words) if settings.max_words else text).splitlines()
    if settings.max_bytes:
        kept = _cut((line.encode(errors="replace") for line in lines), settings.max_bytes)
        lines = [bytes(line).decode(errors="ignore") for line in kept]
    return _text(map(_word_finder(), map(fold, lines)), settings, stemmer(settings.language))


@cache
def _word_finder() -> Callable[[str], list[str]]:
    """Runs of letters, marks and digits; single characters in scripts without spaces.

    It is not the pipeline's tokenizer, because a published score must outlive changes to that.
    """
    import regex

    letter = r"[\p{L}\p{N}]"
    pattern = rf"[{letter}&&[{UNSPACED}]]\p{{M}}*|(?:[{letter}--[{UNSPACED}]]\p{{M}}*)+"
    return regex.compile(pattern, regex.VERSION1).findall


def _text(lines: Iterable[Iterable[str]], settings: Settings, stem: Callable[[str], str]) -> Text:
    if settings.stop_words:
        lines = (filterfalse(settings.stop_words.__contains__, words) for words in lines)
    if settings.stem:
        lines = (map(stem, words) for words in lines)
    sentences = tuple(filter(None, map(tuple, lines)))
    return Text(tuple(chain.from_iterable(sentences)), sentences)


def _fields(line: bytes) -> list[bytes]:
    """Words as Perl's `split` counts them: leading white space makes an empty first one."""
    fields = line.split()
    return [b"", *fields] if fields and line[:1].isspace() else fields


def _cut(lines: Iterable[Sequence[Unit]], room: int) -> Iterator[Sequence[Unit]]:
    for line in lines:
        yield line[:room]
        room -= len(line)
        if room <= 0:
            return


def _cut_without_total(lines: Iterable[bytes], limit: int) -> Iterator[bytes]:
    """The sentences for L and W. The script applies the limit to each line, not to their sum."""
    for line in lines:
        yield line[:limit]
        if len(line) >= limit:
            return
