"""Whether two sentences are versions of one statement."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from sumfw.toolkit.words import stop_words

from .english import DAYS, MONTHS, NUMBERS
from .wording import Wording

Words = Sequence[str]

_WORD = re.compile(r"\w+")
_NOT_NAMES = DAYS.union(MONTHS, NUMBERS, stop_words("en"))


def share(a: Wording, b: Wording) -> float:
    """The words in common, over the mean length."""
    return 2 * _common(a.words, b.words) / max(1, len(a.words) + len(b.words))


def kinship(new: Wording, old: Wording) -> float:
    """Like `share`, but any figure matches any other, and the shorter sentence counts for more."""
    short, long = sorted([len(new.words), len(old.words)])
    return _common(_frame(new.words), _frame(old.words)) / max(1, short + (long - short) / 5)


def is_small_edit(new: Words, old: Words) -> bool:
    """Whether they differ in one place, by two words at most, and have three or more alike."""
    start = _alike_at_start(new, old)
    kept = start + _alike_at_start(new[start:][::-1], old[start:][::-1])
    return kept >= max(3, len(new) - 2, len(old) - 2)


def same_subject(new_terms: Words, old_terms: Words) -> bool:
    """Shared function words are not enough: one term may be new, or else fewer than half."""
    asked = set(_frame(new_terms)) - {"#"}
    added = len(asked.difference(old_terms))
    return added <= 1 or 2 * added < len(asked)


def new_figure(a: Wording, b: Wording) -> bool:
    """Whether either has a figure that the other lacks."""
    return "#" in _frame(list(set(a.words) ^ set(b.words)))


def has_own_name(text: str, other: str) -> bool:
    """Whether `text` has a capitalised word, not a day or a number, that `other` lacks."""
    capitalised = {word.lower() for word in _WORD.findall(text) if word[0].isupper()}
    return bool(capitalised.difference(_WORD.findall(other.lower()), _NOT_NAMES))


def _alike_at_start(a: Words, b: Words) -> int:
    return sum(takewhile(bool, map(eq, a, b)))


def _common(a: Words, b: Words) -> int:
    return (Counter(a) & Counter(b)).total()


def _frame(words: Words) -> list[str]:
    """The words, with a blank for each figure and day."""
    return ["#" if word[:1].isdigit() or word in DAYS else word for word in words]
