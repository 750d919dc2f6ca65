"""What each concept is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import chain, pairwise

import numpy as np

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.concepts import concepts

Units = Callable[[Sentence], Iterable[Hashable]]
Holdings = dict[Sentence, dict[Hashable, float]]
"""For each sentence, the concepts that it holds, with their weights."""

COPY = 0.8  # The share of its concepts that the longer of two near copies has in the other.
SMALL_EDIT = 2 / 3  # The share of a sentence that one leaves as it was.


def weigh(context: Context, rank: Mapping[Sentence, float], lead: float, read: float) -> Holdings:
    """The recurring pairs of stems in each eligible sentence or, failing those, single terms."""
    value = {s: (lead if s.position == 0 else 1) * rank[s] ** 2 for s in _once(context.candidates)}
    for copy, first in _copies(context, value).items():
        value[first] = max(value[first], value.pop(copy))
    ways: list[Units] = [concepts, lambda sentence: sentence.terms]
    for units in ways:
        held = {sentence: units(sentence) for sentence in value}
        if weights := _recurring(held, value):
            break
    # Pairs of stop words have no weight, so it is quicker not to sort them out.
    met = (pairwise(s.stems) if units is concepts else s.terms for s in context.history)
    for unit in set(filter(weights.__contains__, chain.from_iterable(met))):
        weights[unit] *= read
    return {
        s: {u: weights[u] for u in held.get(s) or units(s) if u in weights}
        for s in context.eligible
    }


def add_own_concepts(holdings: Holdings, budget: Budget, shares: Mapping[Sentence, float]) -> None:
    """Give sentences a concept each. At a share of 1 it is worth, word for word, the best one."""
    rates = (sum(held.values()) / max(1, budget.cost(s.original)) for s, held in holdings.items())
    best_rate = max(rates, default=0) or 1
    for sentence, share in shares.items():
        if (held := holdings.get(sentence)) is not None:
            weight = share * best_rate * budget.cost(sentence.original)
            held[sentence.text] = held.get(sentence.text, 0) + weight


def change_shares(context: Context, rank: Mapping[Sentence, float]) -> dict[Sentence, float]:
    """For each change of a read fact: how central the fact is, times how clear the change."""
    if not context.screening.changed:
        return {}
    everything = (*context.history, *_once(context.new))
    degrees = context.graph.product(context.rows(everything))(np.ones(len(everything)))
    degree = dict(zip(everything, (degrees / (degrees.max() or 1)).round(9).tolist(), strict=True))
    return {
        s: max(degree[s.original], rank[s], 1 / (1 + was.position)) * _clarity(context, s.original)
        for s, was in context.screening.changed.items()
    }


def answer_shares(context: Context, narrow: float) -> dict[Sentence, float]:
    """For each match of a query that few sentences match, which centrality would drown out."""
    relevance = context.graph.relevance(context.rows(context.new))
    written = np.array([not sentence.form_of for sentence in context.new])
    if not 0 < (matching := np.mean(relevance > 0, where=written)) < narrow:
        return {}
    shares = ((1 - (matching / narrow) ** 2) * relevance / relevance.max()).round(9).tolist()
    return {s: share for s, share in zip(context.new, shares, strict=True) if share}


def _once(sentences: Iterable[Sentence]) -> list[Sentence]:
    """A rewriter's forms hold concepts, but are no evidence that these recur."""
    return [sentence for sentence in sentences if not sentence.form_of]


def _copies(context: Context, among: Collection[Sentence]) -> dict[Sentence, Sentence]:
    """Each copy or near copy, with the first of its kind. Copies always conflict."""
    found: dict[Sentence, Sentence] = {}
    for group in context.screening.conflicts:
        members = [sentence for sentence in group if sentence in among and sentence not in found]
        first = set(concepts(members[0])) if members else set()
        for sentence in members[1:]:
            own = set(concepts(sentence))
            if len(own & first) >= COPY * max(len(own), len(first)):
                found[sentence] = members[0]
    return found


def _recurring(
    held: Mapping[Sentence, Iterable[Hashable]], value: Mapping[Sentence, float]
) -> dict[Hashable, float]:
    """Sum the best occurrence in each document; with under three documents, every occurrence."""
    by_document = len({id(sentence.document) for sentence in held}) >= 3
    places: dict[int, dict[Hashable, float]] = defaultdict(dict)
    for sentence in sorted(held, key=value.__getitem__):
        place = id(sentence.document if by_document else sentence)
        places[place].update(dict.fromkeys(held[sentence], value[sentence]))
    counts = Counter(chain.from_iterable(places.values()))
    weights = {unit: 0.0 for unit, count in counts.items() if count > 1}
    for best in places.values():
        for unit in best.keys() & weights.keys():
            weights[unit] += best[unit]
    return weights


def _clarity(context: Context, changed: Sentence) -> float:
    """1 for a small edit. The more was rewritten, the likelier it is about something else."""
    verdict = context.screening.verdicts.get(changed)
    return min(1, verdict.known / SMALL_EDIT) ** 4 if verdict else 1
