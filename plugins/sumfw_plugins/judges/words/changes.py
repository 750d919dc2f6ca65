"""The strict test: what a sentence surely changes in a read one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from sumfw import Sentence
from sumfw.toolkit.lexicon import OPPOSITES

from .counts import Count, counts, is_label
from .wording import CONTENT, MOODS, OUTCOMES, TERMS, Words, differing, keys, spelt, wording

Difference = tuple[tuple[str, str], ...]

ALIKE = 0.3  # The least likeness of two sentences on one toll,
CLOSE = 0.5  # and on any other count.
SAME = 0.75  # From this likeness on, a count may change by any amount.
ONE_EVENT = 21  # Days. Like reports that lie further apart are mostly of two events.
SPECIFIC = 5  # With fewer terms, two events may well be told in the same words.
PLACE = 10  # The most words, old and new, that differ in one place.
_NAME_START = 5  # Letters: enough to take "Afghan" for "Afghanistan".


def difference(old: Sentence, new: Sentence, likeness: float, language: str) -> Difference:
    """The old and the new words of each sure change."""
    if "?" in old.text[-2:] + new.text[-2:]:
        return ()
    before, after = wording(old.text, language), wording(new.text, language)
    is_named_alike = likeness >= CLOSE and keys(before, {"name"}) & keys(after, {"name"})
    is_copy = likeness >= SAME and len(new.terms) >= SPECIFIC
    if _are_far_apart(old, new) and not (is_named_alike or is_copy):
        return ()
    at, was, now = differing(before, after)
    is_altered = len(was) + len(now) <= PLACE and _is_altered(after, at, was, now)
    pairs = [(was, now)] if is_altered else _recounts(before, after, likeness)
    return tuple(dict.fromkeys((spelt(was), spelt(now)) for was, now in pairs))


def _are_far_apart(old: Sentence, new: Sentence) -> bool:
    a, b = old.document.date, new.document.date
    return bool(a and b and abs((b - a).days) > ONE_EVENT)


def _is_altered(new: Words, at: int, was: Words, now: Words) -> bool:
    """Whether the one place where two sentences differ holds a fact, and nothing else."""
    rest = [*new[:at], *new[at + len(now) :]]
    if not keys(rest, TERMS):
        return False
    roles = {word.role for word in (*was, *now)}
    if roles == {"number"} and len(was) == len(now) == 1:
        return not is_label(new, at) and not keys(rest, {"month"}) and new[-1].ends_clause
    if roles <= {"day", "month"}:  # Another day changes a plan. In the past, it is another event.
        return bool(was and now and keys(rest, {"will"}))
    if roles.isdisjoint(CONTENT) and roles & MOODS:
        a, b = ({word.role for word in side} & MOODS for side in (was, now))
        return a ^ b == {"not"} or (a != b and bool(a and b))
    if len(was) == len(now) == 1:
        x, y = sorted([was[0].token, now[0].token], key=len)
        return "name" not in roles and ({x, y} in OPPOSITES or y == f"un{x}")
    return _are_swapped(was, now)


def _are_swapped(was: Words, now: Words) -> bool:
    """As in "Oslo beat Riga" and "Riga beat Oslo"."""
    a, b = [word.key for word in was], [word.key for word in now]
    return any(
        b == a[-j:] + a[i:-j] + a[:i]
        and [word.role for word in was[i:-j]] == ["term"]
        and all(word.role == "name" and not word.ends_clause for word in (*was[:i], now[0]))
        for i, j in product((1, 2, 3), repeat=2)
    )


def _recounts(old: Words, new: Words, likeness: float) -> Iterator[tuple[Words, Words]]:
    """The figures that count one thing, where each sentence has just one figure for it."""
    pairs = [(a, b) for a, b in product(counts(old), counts(new)) if _count_alike(a, b, likeness)]
    if not pairs or (_names_beyond(old, new) and _names_beyond(new, old)):
        return
    uses = Counter(id(count) for pair in pairs for count in pair)
    for a, b in pairs:
        moved = _has(old, b) or _has(new, a)
        placed = b.place[:_NAME_START] in _starts(old) and a.place[:_NAME_START] in _starts(new)
        if uses[id(a)] == uses[id(b)] == 1 and placed and not moved:
            yield [a.figure], [b.figure]


def _count_alike(a: Count, b: Count, likeness: float) -> bool:
    if a.figure.unit != b.figure.unit or not (likeness >= SAME or _may_grow(a, b)):
        return False
    if a.verb in OUTCOMES or b.verb in OUTCOMES:
        return (a.verb, a.noun) == (b.verb, b.noun)
    if a.noun == b.noun:
        return likeness >= CLOSE and a.verb == b.verb and bool(a.noun or a.verb)
    return likeness >= CLOSE and any(not x.noun and y.noun in x.before for x, y in ((a, b), (b, a)))


def _may_grow(a: Count, b: Count) -> bool:
    """A total grows, or is corrected a little. One that collapses or soars is another total."""
    was, now = float(a.figure.key), float(b.figure.key)
    return was * (0.2 if a.verb == "miss" else 0.65) <= now <= 15 * was


def _has(words: Words, count: Count) -> bool:
    return count.figure.key in keys(words, {"number"})


def _names_beyond(words: Words, other: Words) -> bool:
    """Whether `words` have a name or year that `other` lacks. A headline's capitals mark none."""
    names = {key[:_NAME_START] for key in keys(words, {"name"})} | _years(words)
    return len(names) <= 2 * len(keys(words, {"term"})) and not names <= _starts(other)


def _starts(words: Words) -> set[str]:
    return {"", *(key[:_NAME_START] for key in keys(words, TERMS)), *_years(words)}


def _years(words: Words) -> set[str]:
    return {key[:4] for key in keys(words, {"number"}) if re.fullmatch(r"(19|20)\d\d(:\d+)?", key)}
