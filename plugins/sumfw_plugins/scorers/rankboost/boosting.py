"""RankBoost (Freund, Iyer, Schapire and Singer, 2003), with thresholds as weak rankers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sumfw.toolkit.graph import Floats, Rows

_MAX_R = 1 - 1e-9  # |r| is clipped, or a perfect weak ranker would get an infinite weight.
_DIGITS = 12  # r is rounded, so that floating-point noise never decides between weak rankers.


class Stump(NamedTuple):
    """The weak ranker h(x) = [x[feature] > threshold], and its weight alpha."""

    feature: int
    threshold: float
    weight: float


def boost(x: Floats, lists: Iterable[Floats], rounds: int, positive: bool = False) -> list[Stump]:
    """Return each weak ranker that a round chose, with its total weight.

    The rows of `x` are the instances of all `lists` in turn. A list is given as its margins: [i, j]
    is by how much instance j is better than instance i. With `positive`, each total stays positive.
    """
    worse, better, d = _find_pairs(lists)
    levels = [np.unique(column, return_inverse=True) for column in x.T]
    weak = [(j, value) for j, (values, _) in enumerate(levels) for value in values.tolist()]
    totals = np.zeros(len(weak))
    for _ in range(rounds):
        potential = np.bincount(better, d, len(x)) - np.bincount(worse, d, len(x))
        # Potentials sum to zero, so the sum above a threshold is minus the sum up to it.
        r = -np.concatenate([np.bincount(level, potential).cumsum() for _, level in levels])
        r = r.round(_DIGITS)
        alpha = np.arctanh(r.clip(-_MAX_R, _MAX_R))
        merit = np.abs(r) * (totals + alpha > 0 if positive else 1)
        if not merit[best := merit.argmax()]:
            break
        totals[best] += alpha[best]
        feature, threshold = weak[best]
        h = alpha[best] * (x[:, feature] > threshold)
        d = d * np.exp(h[worse] - h[better])
        d /= d.sum()
    return [Stump(*weak[k], round(total, 9)) for k, total in enumerate(totals.tolist()) if total]


def apply_stumps(stumps: Sequence[Stump], x: Floats) -> Floats:
    """Return H(x), the sum of alpha h(x), for each row of `x`."""
    features, thresholds, weights = np.reshape(stumps, (-1, 3)).T
    return np.asarray(((x[:, features.astype(np.intp)] > thresholds) * weights).sum(axis=1))


def _find_pairs(lists: Iterable[Floats]) -> tuple[Rows, Rows, Floats]:
    """Return the worse and the better instance of each pair, and the first distribution D."""
    parts, start = [], 0
    for margins in lists:
        worse, better = np.nonzero(margins > 0)
        parts.append((start + worse, start + better, margins[worse, better]))
        start += len(margins)
    worse, better, weight = map(np.concatenate, zip(*parts, strict=True))
    return worse, better, weight / (weight.sum() or 1)
