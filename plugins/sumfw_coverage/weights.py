"""What each concept is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.concepts import concepts

Units = Callable[[Sentence], Iterable[Hashable]]
Holdings = dict[Sentence, dict[Hashable, float]]
"""For each sentence, the concepts that it holds, with their weights."""

SMALL_EDIT = 2  # Words. A larger edit is more likely a rewording than a new fact,
FIGURE_EDIT = 6  # though a new figure often comes with a new day and a new source.


def weigh(context: Context, rank: Mapping[Sentence, float], lead: float, read: float) -> Holdings:
    """The recurring pairs of stems in each eligible sentence or, failing those, single terms."""
    worth = {s: (lead if s.position == 0 else 1) * rank[s] ** 2 for s in context.candidates}
    ways: list[Units] = [concepts, lambda sentence: sentence.terms]
    for units in ways:
        held = {sentence: dict.fromkeys(units(sentence)) for sentence in worth}
        if weights := _recurring(held, worth):
            break
    for unit in weights.keys() & chain.from_iterable(map(units, context.history)):
        weights[unit] *= read
    return {s: {u: weights[u] for u in held[s] if u in weights} for s in context.eligible}


def weigh_changes(
    context: Context, budget: Budget, rank: Mapping[Sentence, float], holdings: Holdings
) -> None:
    """Add each change of a read fact as a concept of its own.

    A clear change to the most central fact is worth, word for word, as much as the best sentence.
    """
    changed = {s: was for s, was in context.screening.changed.items() if s in holdings}
    if not changed:
        return
    best_rate = max(sum(held.values()) / max(1, budget.cost(s)) for s, held in holdings.items())
    everything = (*context.history, *context.new)
    degrees = context.graph.product(context.rows(everything))(np.ones(len(everything)))
    degree = dict(zip(everything, (degrees / (degrees.max() or 1)).round(9).tolist(), strict=True))
    for sentence, was in changed.items():
        centrality = max(degree[sentence], rank[sentence], 1 / (1 + was.position))
        share = centrality * _clarity(sentence.tokens, was.tokens)
        holdings[sentence][sentence.text] = share * (best_rate or 1) * budget.cost(sentence)


def _recurring(
    held: Mapping[Sentence, Iterable[Hashable]], worth: Mapping[Sentence, float]
) -> dict[Hashable, float]:
    """Sum the best occurrence in each document; with under three documents, every occurrence."""
    by_document = len({id(sentence.document) for sentence in held}) >= 3
    places: dict[int, dict[Hashable, float]] = defaultdict(dict)
    for sentence in sorted(held, key=worth.__getitem__):
        place = id(sentence.document if by_document else sentence)
        places[place].update(dict.fromkeys(held[sentence], worth[sentence]))
    counts = Counter(chain.from_iterable(places.values()))
    weights = {unit: 0.0 for unit, count in counts.items() if count > 1}
    for best in places.values():
        for unit in best.keys() & weights.keys():
            weights[unit] += best[unit]
    return weights


def _clarity(new: Sequence[str], old: Sequence[str]) -> float:
    """1 for a small edit, and less the more was rewritten."""
    added, dropped = set(new) - set(old), set(old) - set(new)
    new_figure = all(any(word[:1].isdigit() for word in words) for words in (added, dropped))
    small = FIGURE_EDIT if new_figure else SMALL_EDIT
    return (small / max(small, len(added), len(dropped))) ** 2
