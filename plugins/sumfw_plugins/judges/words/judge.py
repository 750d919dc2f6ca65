"""The `words` judge."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import attrs

import sumfw
from sumfw import Case, Sentence, Verdict

from .contrast import CLOSE, Pair
from .repetition import repeats
from .wording import Wording, wording

UNRELATED = 0.3  # With a smaller share of its terms read, a sentence gets no closer look.
_UNDATED = datetime.datetime.min.replace(tzinfo=datetime.UTC)


@attrs.frozen
class Words:
    """Judge by the words that a sentence shares with what was read, and by how the rest differ.

    A sentence is `changed` if it contrasts with a read one: in a figure for the same thing, a
    negation or modal, swapped roles, or a word or two replaced. Otherwise it is `retold` if two
    read sentences hold most of its terms, and it adds no figure and no phrase to them.

    >>> [verdict] = sumfw.compare("The toll rose to 40.", read="The toll rose to twelve.")
    >>> verdict.kind, verdict.difference
    ('changed', (('twelve', '40'),))

    It needs no model, and its time is linear in the cases. It knows no synonyms.
    """

    retold: float = sumfw.option(
        0.6, "The share of its terms at which a sentence is retold.", minimum=0, maximum=1
    )

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        worded = cache(wording)
        return [self._verdict(case, worded) for case in cases]

    def _verdict(self, case: Case, worded: Callable[[str, str], Wording]) -> Verdict:
        sentence, terms = case.sentence, set(case.sentence.terms)
        known, evidence = _cover(terms, {old: terms.intersection(old.terms) for old in case.read})
        if known < UNRELATED and len(terms) > 6:
            return Verdict(sentence, "new", known, evidence)

        new = worded(sentence.text, case.language)
        pairs = {old: Pair(new, worded(old.text, case.language)) for old in case.read}
        pairs = {old: pair for old, pair in pairs.items() if not pair.is_another_item}
        if was := _changed(pairs):
            return Verdict(sentence, "changed", pairs[was].likeness, (was,), pairs[was].difference)
        for old, pair in pairs.items():
            if (pair.share >= CLOSE or not pair.come) and repeats(new, pair.old):
                return Verdict(sentence, "repeat", 1.0, (old,))
        held = {old: set(new.keys - (pair.new.keys - pair.shared)) for old, pair in pairs.items()}
        known, evidence = _cover(set(new.keys), held)
        if not new.keys and (same := [old for old, pair in pairs.items() if _bare(pair)]):
            return Verdict(sentence, "retold", 1.0, (same[0],))
        if not evidence:
            return Verdict(sentence, "new")
        unread = new.keys.difference(*held.values())
        if _adds(pairs[evidence[0]], unread, evidence):
            return Verdict(sentence, "new", min(known, self.retold), evidence)
        return Verdict(sentence, "retold" if known >= self.retold else "new", known, evidence)


def _bare(pair: Pair) -> bool:
    return [w.key for w in pair.new.words] == [w.key for w in pair.old.words]


def _cover(
    terms: set[str], held: Mapping[Sentence, set[str]]
) -> tuple[float, tuple[Sentence, ...]]:
    """The read sentence that holds most terms, the one that holds most of the rest, their share."""
    rest, evidence = terms, []
    for _ in range(2):
        best = max(held, key=lambda old: len(held[old] & rest), default=None)
        if best and held[best] & rest:
            evidence.append(best)
            rest = rest - held[best]
    return 1 - len(rest) / len(terms) if terms else 0.0, tuple(evidence)


def _changed(pairs: Mapping[Sentence, Pair]) -> Sentence | None:
    """The latest of the closest read versions that differ, unless one as close agrees."""
    differing = [old for old, pair in pairs.items() if pair.difference]
    if not differing:
        return None
    closest = max(pairs[old].likeness for old in differing)
    versions = [old for old in differing if pairs[old].likeness >= closest - 0.1]
    was = max(versions, key=lambda old: old.document.instant or _UNDATED)
    come = pairs[was].new.keys - pairs[was].shared
    figures = {w.key for w in pairs[was].new.words if w.role == "number"} & come
    for old, pair in pairs.items():
        if figures and figures <= pair.shared and not pair.difference:
            return None  # An old figure that returns is a reprint, though a state can change back.
        agrees = not pair.difference and len(pair.shared) >= len(pairs[was].shared)
        if (
            not figures
            and agrees
            and come & pair.shared == come & pair.new.keys
            and not old.document.predates(was.document)
        ):
            return None
    return was


def _adds(pair: Pair, unread: frozenset[str], evidence: Sequence[Sentence]) -> bool:
    """Whether it has a number that was not read, or puts more words into a read sentence."""
    dates = (old.document.date for old in evidence)
    dated = {str(part) for date in dates if date for part in (date.year, date.day)}
    if any(w.role == "number" and w.key in unread and w.key not in dated for w in pair.new.words):
        return True
    return len(pair.gone) <= 2 and len(unread & pair.come) > 1.5 * len(pair.gone)
