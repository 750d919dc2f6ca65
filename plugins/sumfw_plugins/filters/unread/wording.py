"""A sentence reduced to what it says: no case, punctuation, or choice of spelling a number."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from sumfw.toolkit.words import tokenize

from . import english

_CLAUSE_END = re.compile(r"(?<!\d)[,:]|[,:](?!\d)|[;()\[\]—，；：、،]|\s[-–]+\s|--")
_SYMBOL = re.compile(r"[$¢-¥₠-⃀%‰<>≤≥±+]|(?<![0-9A-Za-z.,])[-−–](?=\d)|\?(?=\W*$)")
_ACCENT = re.compile("[\u0300-\u036f]")
_SPELLINGS = [(re.compile(pattern), spelt) for pattern, spelt in english.SPELLINGS]
_NUMERAL = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3}){1,5}|[1-9]\d{0,17}|0)(?:\.\d{1,9})?")


class Wording(NamedTuple):
    words: tuple[str, ...]
    breaks: frozenset[int]
    """The positions at which a clause starts or ends."""

    def part(self, start: int, end: int) -> "Wording":
        inside = {at - start for at in self.breaks if start < at < end}
        return Wording(self.words[start:end], frozenset({0, end - start, *inside}))


def wording(text: str, language: str) -> Wording:
    if language == "en":
        text = _ACCENT.sub("", normalize("NFD", text.replace("’", "'")))
        for pattern, spelt in _SPELLINGS:
            text = pattern.sub(spelt, text)
    # Tokens hold no symbols, but $5 is not €5, and -5 is not 5.
    text = _SYMBOL.sub(lambda symbol: f" sign{ord(symbol[0].strip('−–') or '-')} ", text)
    words: list[str] = []
    breaks = {0}
    for clause in _CLAUSE_END.split(text):
        tokens = tokenize(clause.casefold())
        words += _english(tokens) if language == "en" else tokens
        breaks.add(len(words))
    return Wording(tuple(words), frozenset(breaks))


def _english(tokens: list[str]) -> Iterator[str]:
    number: list[str] = []
    for token in [*tokens, ""]:
        if number and not _continues(number[-1], token):
            yield _value(number)
            number = []
        if token in english.NUMBERS or token in english.SCALES or _NUMERAL.fullmatch(token):
            number.append(token)
        elif token in english.ATTRIBUTIONS:
            yield english.SAID
        elif token and token not in english.IDLE:
            yield token


def _continues(last: str, token: str) -> bool:
    """Whether two words are one number, as in "forty two" and "1.5 million"."""
    if token in english.SCALES:
        return english.SCALES.get(last, 1) < english.SCALES[token]
    if last in english.SCALES:
        return token in english.NUMBERS
    return english.NUMBERS.get(last, 0) >= 20 and 0 < english.NUMBERS.get(token, 0) < 10


def _value(number: list[str]) -> str:
    total = part = Decimal(0)
    for word in number:
        if word not in english.SCALES:
            part += Decimal(english.NUMBERS.get(word, word.replace(",", "")))
        elif word == "hundred":
            part = (part or 1) * Decimal(100)
        else:
            total, part = total + (part or 1) * english.SCALES[word], Decimal(0)
    return f"{(total + part).normalize():f}"
