"""From a string to the tokens that ROUGE counts: as the Perl script does, or in any script."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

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


class Text(NamedTuple):
    """A summary or a reference, analysed."""

    tokens: Tokens
    sentences: tuple[Tokens, ...]
    """The same tokens by sentence, but for the script's defect under a byte limit."""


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


def _perl(text: str, settings: Settings) -> Text:
    def tokens(line: bytes) -> Tokens:
        return _normalised(re.findall("[a-z0-9]+", line.decode("latin-1")), settings, stem)

    stem = partial(porter.stem, exceptions=settings.exceptions)
    lines = kept = text.encode(errors="replace").lower().split(b"\n")
    if settings.max_words:
        kept = [b" ".join(fields) for fields in _cut(map(_fields, lines), settings.max_words)]
    elif settings.max_bytes:
        kept = [bytes(line) for line in _cut(lines, settings.max_bytes)]
    analysed = _text(map(tokens, kept))
    if settings.max_bytes:
        overlong = _cut_without_total(lines, settings.max_bytes)
        return analysed._replace(sentences=tuple(map(tokens, overlong)))
    return analysed


def _unicode(text: str, settings: Settings) -> Text:
    lines = (first_words(text, settings.max_words) if settings.max_words else text).splitlines()
    if settings.max_bytes:
        kept = _cut((line.encode(errors="replace") for line in lines), settings.max_bytes)
        lines = [bytes(line).decode(errors="ignore") for line in kept]
    stem = stemmer(settings.language)
    return _text(_normalised(_word_finder()(fold(line)), settings, stem) for line in lines)


@cache
def _word_finder() -> Callable[[str], list[str]]:
    """Runs of letters, marks and digits; single characters in scripts without spaces.

    It is not the pipeline's tokenizer, because a published score must outlive changes to that.
    """
    import regex

    letter = r"[\p{L}\p{N}]"
    pattern = rf"[{letter}&&[{UNSPACED}]]\p{{M}}*|(?:[{letter}--[{UNSPACED}]]\p{{M}}*)+"
    return regex.compile(pattern, regex.VERSION1).findall


def _normalised(words: list[str], settings: Settings, stem: Callable[[str], str]) -> Tokens:
    if settings.stop_words:
        words = [word for word in words if word not in settings.stop_words]
    return tuple(map(stem, words) if settings.stem else words)


def _text(lines: Iterable[Tokens]) -> Text:
    sentences = tuple(filter(None, lines))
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
    """The script's sentences for L and W: it holds each line, not their sum, to the limit."""
    for line in lines:
        yield line[:limit]
        if len(line) >= limit:
            return
