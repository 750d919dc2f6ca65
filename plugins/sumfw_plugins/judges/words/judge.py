"""The `words` judge."""

from collections.abc import Sequence
from functools import reduce

import attrs

import sumfw
from sumfw import Case, Sentence, Verdict

from .changes import ALIKE, CLOSE, Difference, difference
from .contrast import may_differ
from .overlap import overlap, probability
from .wording import OUTCOMES, numbers, plain_terms, repeats

EDIT = 0.5  # Below this likeness, only a figure can make a change.
LONGEST = 300  # Tokens. Longer runs are no statements, and cost too much to compare closely.


@attrs.frozen
class Words:
    """Judge by the words that a sentence shares with what was read, and by how the rest differ.

    A logistic model of the shared terms says how likely a sentence is `retold`. A loose test
    keeps it `new` all the same if it may differ in a fact. A strict test marks it `changed`: it
    must give another figure for the same thing, or be a read sentence with its sense reversed.

    >>> [verdict] = sumfw.compare("The toll rose to 40.", read="The toll rose to twelve.")
    >>> verdict.kind, verdict.difference
    ('changed', (('twelve', '40'),))

    It needs no download, and its time is linear in the cases. It knows few synonyms.
    """

    retold: float = sumfw.option(
        0.65,
        "The probability of a retelling at which a sentence is held back.",
        minimum=0,
        maximum=1,
    )

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = [Verdict(case.sentence, "new") for case in cases]
        if not (asked := [at for at, case in enumerate(cases) if case.read]):
            return verdicts
        found = overlap([cases[at] for at in asked])
        known = probability(found.features).round(9).tolist()
        places = zip(found.best.tolist(), found.second.tolist(), strict=True)
        for at, chance, (best, second), likeness in zip(
            asked, known, places, found.likeness, strict=True
        ):
            case = cases[at]
            evidence = (case.read[best], case.read[second])[: 1 + (second != best)]
            verdicts[at] = verdict = Verdict(case.sentence, "new", chance, evidence)
            if chance >= self.retold or max(likeness) >= ALIKE or not case.sentence.terms:
                verdicts[at] = self._examined(case, verdict, likeness)
        return verdicts

    def _examined(self, case: Case, verdict: Verdict, likeness: Sequence[float]) -> Verdict:
        new, language = case.sentence, case.language
        shares = dict(zip(case.read, likeness, strict=True))
        if max(len(each.tokens) for each in (new, *verdict.evidence)) > LONGEST:
            return verdict
        alike = {
            old: share
            for old, share in shares.items()
            if (share >= ALIKE or not new.terms) and len(old.tokens) <= LONGEST
        }
        if change := _change(case, alike):
            return verdict._replace(kind="changed", evidence=change[:1], difference=change[1])
        if verdict.known < self.retold and new.terms:
            return verdict
        if copy := next((old for old in alike if repeats(new, old, language)), None):
            return Verdict(new, "repeat", 1.0, (copy,))
        is_new = not new.terms or may_differ(case, verdict.evidence[0], shares[verdict.evidence[0]])
        return verdict if is_new else verdict._replace(kind="retold")


def _may_recount(old: Sentence, new: Sentence, likeness: float) -> bool:
    """A quick test on the terms, which spares most pairs a close look."""
    if not (numbers(new) - numbers(old) and numbers(old)):
        return False
    return likeness >= CLOSE or bool(OUTCOMES.intersection(plain_terms(old), plain_terms(new)))


def _change(case: Case, alike: dict[Sentence, float]) -> tuple[Sentence, Difference] | None:
    """The latest read version that differs, unless the reader has met the new fact already."""
    new = case.sentence
    found = {
        old: words
        for old, share in alike.items()
        if (share >= EDIT or _may_recount(old, new, share))
        and (words := difference(old, new, share, case.language))
    }
    if not found:
        return None
    was = reduce(lambda a, b: b if a.document.predates(b.document) else a, found)
    figures = numbers(new) - numbers(was)
    for old in alike.keys() - found.keys():
        if figures:  # A figure that returns is a reprint, but a state can change back.
            if figures <= numbers(old) and difference(was, old, alike[old], case.language):
                return None
        elif alike[old] >= alike[was] and not old.document.predates(was.document):
            return None
    return was, found[was]
