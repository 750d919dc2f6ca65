"""RankBoost (Freund, Iyer, Schapire and Singer, 2003), with thresholds as weak rankers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sumfw.toolkit.graph import Floats, Rows

_SUREST = 1 - 1e-9  # A weak ranker that is never wrong would have an infinite weight.
_DIGITS = 12  # Beyond these, r differs by rounding alone, which must not choose a weak ranker.


class Stump(NamedTuple):
    """The weak ranker h(x) = [x[feature] > threshold], and its weight alpha."""

    feature: int
    threshold: float
    weight: float


class Preferences(NamedTuple):
    """Pairs of instances, and the distribution D over them."""

    worse: Rows
    better: Rows
    weight: Floats

    def share_right(self, scores: Floats) -> float:
        """The weight of the pairs that `scores` order strictly rightly; a tie is wrong."""
        return float(self.weight[scores[self.better] > scores[self.worse]].sum())


class Round(NamedTuple):
    stump: Stump
    r: float
    z: float
    """The normaliser. The training loss is at most the product of these."""


def quantiles(scores: Floats) -> Floats:
    """Each score's rank in its list, from 0 for the worst to 1 for the best; ties share a rank."""
    if len(scores) < 2:
        return np.full(len(scores), 0.5)
    ordered = np.sort(scores)
    ranks = (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right") - 1) / 2
    return ranks / (len(scores) - 1)


def preferences(lists: Iterable[Floats]) -> Preferences:
    """The pairs within each list, weighted by max(0, margin).

    A list is given as its margins: [i, j] is by how much instance j is better than instance i.
    Instances are numbered through all the lists.
    """
    parts, start = [], 0
    for margins in lists:
        worse, better = np.nonzero(margins > 0)
        parts.append((start + worse, start + better, margins[worse, better]))
        start += len(margins)
    worse, better, weight = map(np.concatenate, zip(*parts, strict=True))
    return Preferences(worse, better, weight / (weight.sum() or 1))


def boost(x: Floats, pairs: Preferences, positive: bool = False) -> Iterator[Round]:
    """The rounds on instances `x`, one a row, for as long as a weak ranker helps.

    With `positive`, the total weight of each weak ranker stays positive.
    """
    if not len(pairs.weight):
        return
    levels = [np.unique(column, return_inverse=True) for column in x.T]
    weak = [(j, value) for j, (values, _) in enumerate(levels) for value in values.tolist()]
    totals, d = np.zeros(len(weak)), pairs.weight
    while True:
        potential = np.bincount(pairs.better, d, len(x)) - np.bincount(pairs.worse, d, len(x))
        # Potentials sum to zero, so the sum above a threshold is minus the sum up to it.
        r = -np.concatenate([np.bincount(level, potential).cumsum() for _, level in levels])
        r = r.round(_DIGITS)
        alpha = np.arctanh(r.clip(-_SUREST, _SUREST))
        merit = np.abs(r) * (totals + alpha > 0 if positive else 1)
        if not merit[best := merit.argmax()]:
            return
        totals[best] += alpha[best]
        feature, threshold = weak[best]
        stump = Stump(feature, threshold, float(alpha[best]))
        h = combined([stump], x)
        d = d * np.exp(h[pairs.worse] - h[pairs.better])
        z = float(d.sum())
        d /= z
        yield Round(stump, float(r[best]), z)


def combined(stumps: Sequence[Stump], x: Floats) -> Floats:
    """H(x), the sum of alpha h(x), for each row of `x`."""
    features, thresholds, weights = np.reshape(stumps, (-1, 3)).T
    return np.asarray(((x[:, features.astype(np.intp)] > thresholds) * weights).sum(axis=1))


def merged(stumps: Iterable[Stump]) -> list[Stump]:
    """One stump for each weak ranker, with its total weight."""
    weights: dict[tuple[int, float], list[float]] = {}
    for feature, threshold, weight in stumps:
        weights.setdefault((feature, threshold), []).append(weight)
    return [Stump(*weak, math.fsum(parts)) for weak, parts in sorted(weights.items())]
