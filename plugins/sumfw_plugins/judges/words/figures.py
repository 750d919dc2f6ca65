"""Which figures of two sentences measure the same thing, and differ."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .wording import FIGURES, TERMS, Word, keys

CLOSE = 0.7  # At this likeness two sentences are versions of one, so a figure's place tells.


class Figure(NamedTuple):
    word: Word
    kind: str
    after: list[str]  # The word before it.
    beside: set[tuple[object, ...]]  # The next word, and the next term, on each side.
    counts: set[str]  # As in "40 old boats".
    topic: set[str]  # What it counts or, as in "the toll rose to 40", the terms before it.
    verbs: list[list[str]]  # As in "sank 40 boats" and "40 boats were sunk".


def changed_figures(old: list[Word], new: list[Word], likeness: float) -> Iterator[list[Word]]:
    """Each old and new figure that fit each other best, and have two values."""
    before, after = (
        [_figure(s, i) for i, w in enumerate(s) if w.role in FIGURES] for s in (old, new)
    )
    a, b = keys(old, TERMS), keys(new, TERMS)
    x, y = keys(old[1:], {"name"}), keys(new[1:], {"name"})
    named_apart = (x - b and y - a) or (x | y and not x & b and not y & a)
    for now in after if before and (likeness >= CLOSE or not named_apart) else ():
        fit, was = max(((_fit(was, now), was) for was in before), key=lambda each: each[0])
        if not fit or any(_fit(was, f) + _equal(was.word, f.word) / 4 > fit for f in after):
            continue
        beside, topic = len(was.beside & now.beside) * (likeness >= CLOSE), was.topic & now.topic
        if was.counts or now.counts:  # "Years old" alone does not make it the same thing.
            counted = len((a & b) - topic) >= 1 + (likeness < 0.5)
        else:
            counted = likeness >= 0.5 and was.after == now.after
        parts = zip([was.counts, *was.verbs], [now.counts, *now.verbs], strict=True)
        apart = any(its and own and set(its).isdisjoint(own) for its, own in parts)
        if beside >= 3 or (
            not apart and (beside or (counted and topic and now.kind.endswith("number")))
        ):
            yield [was.word, now.word]


def _fit(was: Figure, now: Figure) -> float:
    fit = len(was.beside & now.beside) + bool(was.topic & now.topic)
    return fit + 1.5 * _equal(was.word, now.word) if was.kind == now.kind or fit >= 4 else 0


def _equal(a: Word, b: Word) -> bool:
    return a.key == b.key and (a.unit == b.unit or not (a.unit and b.unit))


def _figure(words: list[Word], at: int) -> Figure:
    word, left, right = words[at], words[max(0, at - 12) : at][::-1], words[at + 1 : at + 12]
    terms = [[w.key for w in side if w.role in TERMS] for side in (left, right)]
    near = [[w.key for w in left[:1]], [w.key for w in right[:1]], *terms]
    # What follows it in its clause, with t for a term and a for an auxiliary.
    shape = "".join(w.role[0] + "." * w.ends_clause for w in (word, *right[:5]))
    noun, verb = re.findall("^.(t*)(a+t)?", shape)[0] if not word.unit else ("", "")
    counts = set(terms[1][: len(noun)])
    verbs = [
        near[0] if left and left[0].role == "term" else [],
        terms[1][len(noun) :][: bool(verb)],
    ]
    is_date = ":" in word.key or (len(word.key) < 3 and keys(left[:1] + right[:1], {"month"}))
    beside = {(side, *keys[:1]) for side, keys in enumerate(near)}
    is_year = re.fullmatch(r"(1[5-9]|20)\d\d", word.token) and not (noun or word.unit)
    kind = "date" if is_date else "year" if is_year else "%" * (word.unit == "%") + word.role
    return Figure(word, kind, near[0], beside, counts, counts or {*terms[0]}, verbs)
