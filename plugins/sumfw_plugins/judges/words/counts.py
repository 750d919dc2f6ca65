"""The figures of a sentence, each with what it counts."""

import re
from itertools import pairwise
from typing import NamedTuple

from sumfw.toolkit.lexicon import MEASURES

from .wording import OUTCOMES, Word, Words, keys

_PEOPLE = {"peopl", "person", "passeng", "victim"}
_NO_TOTAL = {"more", "new", "another", "further", "additional", "dozen", "between"}
_AMOUNT = re.compile(r"-?\d+(\.\d+)?")
_RANK = re.compile(r"\d+(st|nd|rd|th)|[a-z]+(rd|th)")
_NO_AMOUNT = re.compile(rf"{_RANK.pattern}|(1[5-9]|20)\d\d|one")
_LABELS = {"number", "category"}
_INITIALS = {"term": "t", "name": "n", "aux": "a", "idle": "i"}
# Over the initials of the roles that follow: terms and names, then auxiliaries and a verb.
_PHRASE = re.compile(r"([tn]{,4})(?:\.|a+i?t)?")
_NEAR = 8  # Words.


class Count(NamedTuple):
    """The 40, "boat", "sink" and "Varn" of "40 old boats have sunk in Varn", as keys."""

    figure: Word
    noun: str
    """Empty for people, and where the sentence names no thing after the figure."""
    verb: str
    place: str
    before: set[str]
    """The terms that lead up to it, which name the thing in "the cases rose to 40"."""


def counts(words: Words) -> list[Count]:
    """The totals among the figures: no date, label, span of time or addition to a total."""
    places = (at for at, word in enumerate(words) if word.role == "number")
    found = (_count(words, at) for at in places if _is_total(words, at))
    return [count for count in found if count.noun not in MEASURES]


def is_label(words: Words, at: int) -> bool:
    """Whether a figure names a thing, as in "Route 12", "the number 12 bus" and "the third day"."""
    if not at or words[at - 1].ends_clause:
        return False
    has_noun = not words[at].ends_clause and keys(words[at + 1 : at + 2], {"term"})
    if has_noun and _RANK.fullmatch(words[at].token):
        return True
    return words[at - 1].token in _LABELS or (words[at - 1].role == "name" and not has_noun)


def _is_total(words: Words, at: int) -> bool:
    word, around = words[at], words[max(0, at - 1) : at + 2]
    if is_label(words, at) or _NO_AMOUNT.fullmatch(word.token) or not _AMOUNT.fullmatch(word.key):
        return False
    return not any(each.role == "month" or each.token in _NO_TOTAL for each in around)


def _count(words: Words, at: int) -> Count:
    figure, after = words[at], words[at + 1 : at + 1 + _NEAR]
    roles = "".join(_INITIALS.get(word.role, "-") + "." * word.ends_clause for word in after)
    phrase = _PHRASE.match("" if figure.ends_clause else roles)
    assert phrase
    phrased = [word.key for word in after[: len(phrase[0].rstrip("."))]]
    nouns, verbs = phrased[: len(phrase[1])], phrased[len(phrase[1]) :][-1:]
    before = [word.key for word in words[max(0, at - _NEAR) : at] if word.role == "term"]
    # An outcome is the verb wherever it stands: "40 dead", "40 were killed", "the toll rose to 40".
    reach = before[-1:] if nouns and not _PEOPLE.intersection(nouns) else before[:-4:-1]
    outcomes = [key for key in (*phrased, *([] if verbs else reach)) if key in OUTCOMES]
    things = [key for key in nouns if key not in OUTCOMES]
    head = next(filter(MEASURES.__contains__, things), "".join(things[-1:]))  # "82 years old".
    noun = "" if _PEOPLE.intersection(things) else head
    clause = after[: len(roles.partition(".")[0])]
    places = [b.key for a, b in pairwise(clause) if a.token == "in" and b.role == "name"]
    is_level = bool(nouns or figure.unit) or (at and words[at - 1].token in ("to", "at"))
    verb = [*outcomes, *verbs, *(before[-1:] if is_level else ()), ""][0]
    return Count(figure, noun, verb, [*places, ""][0], set(before))
