"""The `words` judge."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain

import attrs

import sumfw
from sumfw import Case, Sentence, Verdict

from .contrast import FEW, Pair
from .figures import CLOSE
from .repetition import repeats
from .wording import CONTENT, Bag, Word, bag, keys, spelt, without_counters, wording

LEAD = 0.25  # A later article's first sentence wraps its news in what is known, so it needs more.
LONGEST = 300  # Tokens. Longer runs are no statements, and cost too much to compare closely.

Held = Mapping[Sentence, set[str]]
"""The terms of the new sentence that each read one holds."""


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
        0.5, "The share of its terms at which a sentence is retold.", minimum=0, maximum=1
    )

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        bag_of, words_of = cache(bag), cache(wording)
        return [self._verdict(case, bag_of, words_of) for case in cases]

    def _verdict(
        self,
        case: Case,
        bag_of: Callable[[Sentence], Bag],
        words_of: Callable[[str, str], list[Word]],
    ) -> Verdict:
        new, read, language = case
        terms = set(new.terms)
        most = max([len(terms.intersection(old.terms)) for old in read], default=0)
        if most <= FEW and len(terms) > 4 * FEW:  # Half of all cases end here.
            return Verdict(new, "new", most / len(terms))
        own, held, pairs, same = bag_of(new), {}, {}, None
        for old in read:
            held[old] = own.terms & (its := bag_of(old)).terms
            if not _are_near(its, own) or max(len(old.tokens), len(new.tokens)) > LONGEST:
                continue
            pair = Pair(words_of(old.text, language), words_of(new.text, language), language)
            if len(pair.come) <= FEW and repeats(pair.new, pair.old):
                same, pair.contrasts, pair.come = old, [], set()
            elif pair.is_another_item or (
                pair.renames and _are_reports(old.document, new.document)
            ):
                del held[old]
                continue
            elif not pair.contrasts and keys(pair.new, CONTENT) == pair.shared != set():
                held[old] = own.terms
            pairs[old] = pair
        if pairs and not new.text.endswith("?") and (was := _changed(pairs, bag_of, read)):
            difference = {(spelt(a), spelt(b)): None for a, b in pairs[was].contrasts}
            return Verdict(new, "changed", pairs[was].likeness, (was,), tuple(difference))
        if same:
            sure = all(without_counters(s.text) == s.text for s in (new, same))
            return Verdict(new, "repeat" if sure else "retold", 1.0, (same,))

        known, evidence = _cover(own.terms, held)
        is_lead = new.position == 0 and all(old.document.predates(new.document) for old in read)
        if not evidence or known < min(1, self.retold + LEAD * is_lead):
            return Verdict(new, "new", known, evidence)
        unread, near = own.terms.difference(*held.values()), pairs.get(evidence[0])
        if len(held[evidence[0]]) <= FEW and not (near and near.likeness >= CLOSE):
            return Verdict(new, "new", known / 2, evidence)  # So few words meet by chance.
        days = [old.document.date for old in evidence if old.document.date]
        counts = unread & own.numbers - {str(n) for day in days for n in (day.year, day.day)}
        if counts or (near and near.adds(set().union(*(held[old] for old in pairs)))):
            return Verdict(new, "new", min(known, self.retold), evidence)  # It is told for that.
        return Verdict(new, "retold", known, evidence)


def _are_near(old: Bag, new: Bag) -> bool:
    """Whether they may be versions of one statement, and so are worth a close look."""
    common, a, b = len(old.words & new.words), len(old.words), len(new.words)
    if common >= 3 and old.numbers - new.numbers and new.numbers - old.numbers:
        return 6 * common >= a + b
    return 4 * common >= a + b or common >= min(a, b) - (common > FEW)


def _are_reports(a: sumfw.Document, b: sumfw.Document) -> bool:
    """Another name corrects a version of a text. In another report it is another item."""
    return a is b or bool(a.date and b.date and not (a.id and a.id == b.id))


def _cover(terms: set[str], held: Held) -> tuple[float, tuple[Sentence, ...]]:
    """The share that the best read sentence holds, with the one that holds most of the rest."""
    rest, evidence = terms, []
    for _ in range(2):
        gains = [len(rest & each) for each in held.values()]
        if any(gains):
            evidence.append(list(held)[gains.index(max(gains))])
            rest = rest - held[evidence[-1]]
    # A word in many of the read sentences names the story, and says little of this fact.
    counts = Counter(chain.from_iterable(held.values()))
    covered = sum(sorted([counts[term] ** -0.5 for term in terms - rest]))
    return covered / (covered + len(rest) or 1), tuple(evidence)


def _changed(
    pairs: Mapping[Sentence, Pair], bag_of: Callable[[Sentence], Bag], read: Sequence[Sentence]
) -> Sentence | None:
    """The latest of the closest read versions that differ, unless another has told it already."""
    closest = max((pair.likeness for pair in pairs.values() if pair.contrasts), default=0)
    was = None
    for old, pair in pairs.items():
        if pair.contrasts and pair.likeness >= closest - 0.1:
            was = old if not was or was.document.predates(old.document) else was
    if not was:
        return None
    come = {word.key for _, now in pairs[was].contrasts for word in now}
    if pairs[was].figures:  # A figure that returns is a reprint, but a state can change back.
        told = (
            come <= {*bag_of(old).numbers, *old.tokens}
            for old in read
            if not (old in pairs and pairs[old].contrasts)
        )
    else:
        agreeing = (
            old for old, p in pairs.items() if not p.contrasts and p.come <= pairs[was].come - come
        )
        told = (not old.document.predates(was.document) for old in agreeing)
    return None if any(told) else was
