"""Average linkage that asks for a higher cosine where different stories are much alike."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

OUTSIDERS = 20  # The nearest articles of other groups, which show how alike the stories are.
SHARE = 0.2  # Of all outsiders, if that is more: in a large batch some are near by chance.
USUAL = 0.05  # Their mean cosine to an article is under this on a morning of mixed news.
ASSUMED = 2  # Further outsiders, taken to be usual, so that one or two real ones decide little.
SLOPE = 2  # An article's penalty for each unit of cosine above the usual.

_BLOCK = 500

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


def cluster(vectors: csr_array, threshold: float) -> Integers:
    """The group of each row of unit vectors: a number from 0, in order of first use.

    The rows are linked once. Then each group is linked again on its own, with the penalties of
    both rows taken from each cosine.
    """
    size = vectors.shape[0]
    distances = _Distances(vectors)
    groups, parts = _link(distances.condensed, size, threshold), np.zeros(size, np.intp)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        inside = groups == group
        members = np.flatnonzero(inside)
        penalties = np.array([_penalty(distances.to_all(row)[~inside]) for row in members])
        if penalties.any():
            parts[members] = _link(distances.among(members, penalties), len(members), threshold)
    return _numbered(zip(groups.tolist(), parts.tolist(), strict=True))


class _Distances:
    """1 - cosine for each pair of rows, as `linkage` takes it, with no square array made."""

    def __init__(self, vectors: csr_array) -> None:
        size = vectors.shape[0]
        rows = np.arange(size)
        self._starts = rows * (2 * size - rows - 3) // 2 - 1  # The pair i < j is at starts[i] + j.
        self.condensed = np.empty(size * (size - 1) // 2)
        for first in range(0, size, _BLOCK):
            block = (vectors[first : first + _BLOCK] @ vectors[first:].T).toarray()
            for number, cosines in enumerate(block):
                self._to_later(first + number)[:] = 1 - cosines[number + 1 :]
        np.maximum(self.condensed, 0, out=self.condensed)

    def to_all(self, row: np.intp) -> Floats:
        to_earlier = self.condensed[self._starts[:row] + row]
        return np.concatenate([to_earlier, [0], self._to_later(row)])

    def among(self, rows: Integers, penalties: Floats) -> Floats:
        """The condensed distances of ascending `rows`, each raised by the penalties of its pair."""
        return np.concatenate(
            [
                self.condensed[start + rows[n + 1 :]] + penalties[n] + penalties[n + 1 :]
                for n, start in enumerate(self._starts[rows])
            ]
        )

    def _to_later(self, row: int | np.intp) -> Floats:
        start = self._starts[row]
        return self.condensed[start + row + 1 : start + len(self._starts)]


def _penalty(to_outsiders: Floats) -> float:
    """How much to take from an article's cosines, given its distances to the other groups."""
    nearest = max(OUTSIDERS, int(SHARE * len(to_outsiders)))
    if len(to_outsiders) > nearest:
        to_outsiders = np.partition(to_outsiders, nearest)[:nearest]
    excess = float((1 - USUAL - to_outsiders).sum()) / (len(to_outsiders) + ASSUMED)
    return SLOPE * max(excess, 0)


def _link(distances: Floats, size: int, threshold: float) -> Integers:
    from scipy.cluster.hierarchy import fcluster, linkage

    if distances.max(initial=0) <= 1 - threshold:  # As in most groups; scipy is slow to say so.
        return np.zeros(size, np.intp)
    return np.asarray(fcluster(linkage(distances, "average"), 1 - threshold, "distance"), np.intp)


def _numbered(labels: Iterable[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])
