"""Sparse term vectors, and the search for their near neighbours."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._graph import Pairs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from .._graph import Floats, Rows

__all__ = ["Sparse", "neighbours"]

EXACT_WORK = 4_000_000
"""The most multiplications that an exhaustive search may take."""
POSTINGS = 128
"""In a larger search, the entries of the inverted index that each row may visit."""
NEIGHBOURS = 8
"""In a larger search, the neighbours that each row may keep."""

_HELD = 500_000  # The multiplications whose results may be in memory at once.
_CELLS = 2_000_000  # Up to this many pairs of rows, a dense array of products is the quicker.
_BLOCK = 2_000  # Rows searched at a time, which bounds the memory.
_STRETCH = 64  # Columns that share one maximum, when a row's best pairs are sought.


class Sparse(NamedTuple):
    """Rows in the layout of scipy's `csr_array`, with the few operations that a summary needs.

    It uses numpy alone, since importing scipy takes longer than a short run does.
    """

    data: Floats
    indices: Rows
    indptr: Rows
    shape: tuple[int, int]

    @classmethod
    def counting(cls, term_lists: Sequence[Sequence[str]]) -> Sparse:
        """Return a row of counts for each list; the columns are the terms in order of first use."""
        column: dict[str, int] = defaultdict(count().__next__)
        columns = np.fromiter(map(column.__getitem__, chain.from_iterable(term_lists)), np.intp)
        height, width = len(term_lists), len(column) + 1
        starts = np.arange(height + 1) * width
        sizes = np.fromiter(map(len, term_lists), np.intp)
        cells, counts = np.unique(starts[:-1].repeat(sizes) + columns, return_counts=True)
        return cls(counts.astype(float), cells % width, cells.searchsorted(starts), (height, width))

    @classmethod
    def of(cls, matrix: csr_array | Sparse) -> Sparse:
        """Return the rows of a scipy matrix, whatever its layout and type."""
        rows = matrix if isinstance(matrix, Sparse) else matrix.tocsr()
        return cls(np.asarray(rows.data, float), rows.indices, rows.indptr, rows.shape)

    def to_scipy(self) -> csr_array:
        from scipy.sparse import csr_array

        indices, indptr = self.indices.astype(np.int32), self.indptr.astype(np.int32)
        return csr_array((self.data, indices, indptr), self.shape)

    @property
    def rows(self) -> Rows:
        """The row of each entry."""
        return np.arange(self.shape[0]).repeat(self.indptr[1:] - self.indptr[:-1])

    def holding(self, data: Floats) -> Sparse:
        """Return the same entries with other values."""
        return self._replace(data=data)

    def unit(self) -> Sparse:
        """Return each row that is not zero, scaled to length 1."""
        rows = self.rows
        return self.holding(self.data / np.sqrt(np.bincount(rows, self.data**2))[rows])

    def keep(self, entries: NDArray[np.bool_]) -> Sparse:
        kept = np.flatnonzero(entries)
        indptr = kept.searchsorted(self.indptr)
        return Sparse(self.data[kept], self.indices[kept], indptr, self.shape)

    def take(self, rows: Rows) -> Sparse:
        starts, sizes = self.indptr[rows], self.indptr[rows + 1] - self.indptr[rows]
        indptr = np.concatenate([[0], sizes.cumsum()])
        entries = np.arange(indptr[-1]) + (starts - indptr[:-1]).repeat(sizes)
        return Sparse(self.data[entries], self.indices[entries], indptr, (len(rows), self.shape[1]))

    def transposed(self) -> Sparse:
        order = self.indices.astype(np.min_scalar_type(self.shape[1])).argsort(kind="stable")
        indptr = np.bincount(self.indices + 1, minlength=self.shape[1] + 1).cumsum()
        return Sparse(self.data[order], self.rows[order], indptr, (self.shape[1], self.shape[0]))

    def times(self, other: Sparse) -> Floats:
        """Return the matrix product, as a dense array."""
        sizes = np.diff(other.indptr)[self.indices]
        if sizes.sum() > _HELD:
            return np.asarray((self.to_scipy() @ other.to_scipy()).toarray())
        met, shape = other.take(self.indices), (self.shape[0], other.shape[1])
        cells = (self.rows * shape[1]).repeat(sizes) + met.indices
        sums = np.bincount(cells, self.data.repeat(sizes) * met.data, shape[0] * shape[1])
        return np.asarray(sums, float).reshape(shape)


def neighbours(
    left: csr_array | Sparse,
    right: csr_array | Sparse,
    threshold: float,
    nearest: int | None = None,
) -> Pairs:
    """Return the pairs of rows whose product is positive and at least `threshold`.

    With `nearest`, each left row keeps that many at most. Small input is searched exhaustively,
    and ties go to the later right row. On large input each left row probes only its rarest terms in
    an inverted index, which takes linear time and finds near copies, but may miss weak pairs;
    `exact` is then false.
    """
    left, right = Sparse.of(left), Sparse.of(right)
    postings = right.transposed()
    threshold = max(threshold - 1e-12, 1e-300)  # Rounding must not lose a pair at the threshold.
    search: Callable[[Sparse], Pairs]
    if exact := bool(np.diff(postings.indptr)[left.indices].sum() <= EXACT_WORK):
        search = partial(_search_all, postings=postings, threshold=threshold, nearest=nearest)
    else:
        search, nearest = _build_index(right, postings, threshold), nearest or NEIGHBOURS
    parts = []
    for rows in np.split(np.arange(left.shape[0]), range(_BLOCK, left.shape[0], _BLOCK)):
        i, j, weight, _ = _keep_best(search(left.take(rows)), nearest)
        parts.append((rows[i], j, weight))
    i, j, weight = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(i, j, weight, exact)


def _search_all(left: Sparse, postings: Sparse, threshold: float, nearest: int | None) -> Pairs:
    """Return the pairs from `threshold` up. `nearest` may drop weak ones, and reverses them."""
    order = slice(None, None, -1 if nearest else 1)
    if left.shape[0] * (width := postings.shape[1] or 1) > _CELLS:
        met = Sparse.of((left.to_scipy() @ postings.to_scipy()).sorted_indices())
        met = met.keep(met.data >= threshold)
        return Pairs(met.rows[order], met.indices[order].astype(np.intp), met.data[order])
    products, bar = left.times(postings), np.array(threshold)
    if nearest and width > nearest * _STRETCH:
        # A row's k-th best is at least the k-th best maximum of its stretches, which are few.
        tops = np.maximum.reduceat(products, np.arange(0, width, _STRETCH), axis=1)
        bar = np.maximum(np.sort(tops)[:, [-nearest]], threshold)
    i, j = np.divmod(np.flatnonzero(products >= bar)[order], width)
    return Pairs(i, j, products[i, j])


def _build_index(right: Sparse, postings: Sparse, threshold: float) -> Callable[[Sparse], Pairs]:
    """Return a search for the pairs from `threshold` up that share a left row's rarest terms."""
    frequency, whole = np.diff(postings.indptr), right.to_scipy()
    is_latest = np.arange(len(postings.data)) >= postings.indptr[postings.rows + 1] - POSTINGS
    latest = postings.keep(is_latest).to_scipy()

    def probe(left: Sparse) -> Pairs:
        met = Sparse.of(_keep_rarest(left, frequency).to_scipy() @ latest)
        rough = Pairs(met.rows, met.indices.astype(np.intp), met.data)
        i, j, _, _ = _keep_best(rough, 2 * NEIGHBOURS)
        weight = left.to_scipy()[i].multiply(whole[j]).sum(axis=1)
        strong = weight >= threshold
        return Pairs(i[strong], j[strong], weight[strong])

    return probe


def _keep_rarest(matrix: Sparse, frequency: Rows) -> Sparse:
    """Return each row's rarest terms, for as long as their postings stay within the cap."""
    rows = matrix.rows
    cost = np.minimum(frequency[matrix.indices], POSTINGS)
    order = np.lexsort((frequency[matrix.indices], rows))
    spent = np.concatenate([[0], np.cumsum(cost[order])])
    within = np.empty(len(rows), bool)
    within[order] = spent[1:] - spent[matrix.indptr[rows]] <= POSTINGS
    return matrix.keep(within)


def _keep_best(pairs: Pairs, nearest: int | None) -> Pairs:
    """Return each left row's `nearest` heaviest pairs, heaviest first; ties keep their order."""
    if nearest is None or not len(pairs.left):
        return pairs
    order = np.argsort(pairs.left - pairs.weight / (2 * pairs.weight.max()), kind="stable")
    counts = np.bincount(pairs.left)
    place = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    best = order[place < nearest]
    return Pairs(pairs.left[best], pairs.right[best], pairs.weight[best])
