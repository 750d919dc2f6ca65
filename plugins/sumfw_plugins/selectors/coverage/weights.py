"""What each concept weighs, and which sentences hold it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain, pairwise

import numpy as np

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.concepts import concepts

Units = Callable[[Sentence], Iterable[Hashable]]
Holdings = dict[Sentence, dict[Hashable, float]]
"""For each sentence, the concepts that it holds, with their weights."""

LEADS = 3  # Among more articles than this, news has the chance to recur, and a lead counts less.
CHANGE = 2  # A small edit to a central fact must outweigh the best of the rest.
KNOWN = 0.6  # From this share known, a new sentence holds only what its evidence lacks.


def weigh(context: Context, value: Mapping[Sentence, float], read: float) -> Holdings:
    """The recurring pairs of stems in each eligible sentence or, failing those, single terms."""
    ways: list[Units] = [concepts, lambda sentence: sentence.terms]
    for units in ways:
        held = {sentence: units(sentence) for sentence in value}
        if weights := _recurring(held, value):
            break
    # An article may say only once what has happened, and does so in its lead.
    leads = [s for s in value if s.position == 0 and (s.document.date or s.document.title)]
    for lead in leads:
        for unit in held[lead]:
            weights.setdefault(unit, min(1, LEADS / len(leads)) * value[lead])

    def met(sentences: Iterable[Sentence]) -> Iterable[Hashable]:
        # Pairs of stop words have no weight, so it is quicker not to sort them out.
        return chain.from_iterable(
            pairwise(s.stems) if units is concepts else s.terms for s in sentences
        )

    for unit in set(filter(weights.__contains__, met(context.history))):
        weights[unit] *= read

    def holding(sentence: Sentence) -> dict[Hashable, float]:
        own = {u: weights[u] for u in held.get(sentence) or units(sentence) if u in weights}
        verdict = context.screening.verdicts.get(sentence)
        if verdict and verdict.kind == "new" and verdict.known >= KNOWN:
            for unit in own.keys() & met(verdict.evidence):
                del own[unit]
        return own

    return {sentence: holding(sentence) for sentence in context.eligible}


def add_own_concepts(holdings: Holdings, budget: Budget, shares: Mapping[Sentence, float]) -> None:
    """Give sentences a concept each. At a share of 1 it is worth, word for word, the best one."""
    if not shares:
        return
    rates = (sum(held.values()) / max(1, budget.cost(s.original)) for s, held in holdings.items())
    best_rate = max(rates, default=0) or 1
    for sentence, share in shares.items():
        if (held := holdings.get(sentence)) is not None:
            held[sentence.text] = share * best_rate * budget.cost(sentence.original)


def change_shares(context: Context, rank: Mapping[Sentence, float]) -> dict[Sentence, float]:
    """For each change of a read fact: how central the fact is, times how small the edit."""

    def share(new: Sentence, old: Sentence) -> float:
        a, b = set(new.stems), set(old.stems)
        central = max(rank[new], 1 / (1 + old.position))
        return CHANGE * central**2 * (2 * len(a & b) / (len(a) + len(b) or 1)) ** 4

    return {s: share(s.original, was) for s, was in context.screening.changed.items()}


def answer_shares(context: Context, narrow: float) -> dict[Sentence, float]:
    """For each match of a query that few sentences match, which centrality would drown out."""
    relevance = context.graph.relevance(context.rows(context.new))
    written = np.array([not sentence.form_of for sentence in context.new])
    if not 0 < (matching := np.mean(relevance > 0, where=written)) < narrow:
        return {}
    shares = ((1 - (matching / narrow) ** 2) * relevance / relevance.max()).round(9).tolist()
    return {s: share for s, share in zip(context.new, shares, strict=True) if share}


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
