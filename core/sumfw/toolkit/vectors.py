"""Sparse term vectors, and the search for their near neighbours."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._graph import Pairs

__all__ = ["entry_rows", "neighbours", "term_counts", "unit_rows"]

EXACT_WORK = 4_000_000
"""The most multiplications that an exhaustive search may take."""
POSTINGS = 128
"""Past that, how many entries of the inverted index each row may visit,"""
NEIGHBOURS = 8
"""and how many neighbours it may keep."""

_BLOCK = 10_000  # Rows probed at a time, which bounds the memory.


def term_counts(term_lists: Sequence[Sequence[str]]) -> csr_array:
    """A row of counts for each list; the columns are the terms in order of first use."""
    terms = list(chain.from_iterable(term_lists))
    column = dict(zip(dict.fromkeys(terms), count()))
    columns = np.fromiter(map(column.__getitem__, terms), np.int32, len(terms))
    starts = np.cumsum([0, *map(len, term_lists)], dtype=np.int32)
    counts = csr_array((np.ones(len(terms)), columns, starts), (len(term_lists), len(column) + 1))
    counts.sum_duplicates()
    return counts


def unit_rows(matrix: csr_array) -> csr_array:
    """`matrix` with each row that is not zero scaled to length 1."""
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]))
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), matrix.shape)


def entry_rows(matrix: csr_array) -> NDArray[np.intp]:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def neighbours(
    left: csr_array, right: csr_array, threshold: float, nearest: int | None = None
) -> Pairs:
    """The pairs of rows whose product is positive and at least `threshold`.

    With `nearest`, each left row keeps that many at most. Small input is searched exhaustively.
    On large input each left row probes only its rarest terms in an inverted index, which takes
    linear time and finds near copies, but may miss weak pairs; `exact` is then false.
    """
    postings = right.T.tocsr()
    frequency = np.diff(postings.indptr)
    threshold -= 1e-12  # A cosine that equals the threshold must not be lost to rounding.
    if frequency[left.indices].sum(dtype=np.int64) <= EXACT_WORK:
        return _best(_entries(left @ postings, threshold), nearest)

    postings = _keep(postings, np.arange(postings.nnz) >= _ends(postings) - POSTINGS)
    found = []
    for start in range(0, left.shape[0], _BLOCK):
        block = left[start : start + _BLOCK]
        likely = _best(_entries(_rarest(block, frequency) @ postings, 0), 2 * NEIGHBOURS)
        weight = block[likely.left].multiply(right[likely.right]).sum(axis=1)
        strong = weight >= threshold
        found.append(Pairs(likely.left[strong] + start, likely.right[strong], weight[strong]))
    return _best(_joined(found), nearest or NEIGHBOURS)._replace(exact=False)


def _rarest(matrix: csr_array, frequency: NDArray[np.intp]) -> csr_array:
    """Each row's rarest terms, for as long as their postings stay within the cap."""
    rows = entry_rows(matrix)
    cost = np.minimum(frequency[matrix.indices], POSTINGS)
    order = np.lexsort((frequency[matrix.indices], rows))
    spent = np.concatenate([[0], np.cumsum(cost[order])])
    within = np.empty(matrix.nnz, bool)
    within[order] = spent[1:] - spent[matrix.indptr[rows]] <= POSTINGS
    return _keep(matrix, within)


def _ends(matrix: csr_array) -> NDArray[np.intp]:
    return np.asarray(matrix.indptr[entry_rows(matrix) + 1])


def _keep(matrix: csr_array, entries: NDArray[np.bool_]) -> csr_array:
    kept = csr_array(
        (matrix.data * entries, matrix.indices, matrix.indptr), matrix.shape, copy=True
    )
    kept.eliminate_zeros()
    return kept


def _entries(matrix: csr_array, threshold: float) -> Pairs:
    strong = np.flatnonzero(matrix.data >= threshold)
    columns = matrix.indices[strong].astype(np.intp)
    return Pairs(entry_rows(matrix)[strong], columns, matrix.data[strong])


def _best(pairs: Pairs, nearest: int | None) -> Pairs:
    """Each left row's `nearest` heaviest pairs, heaviest first; `pairs` come sorted by row."""
    if nearest is None or not len(pairs.left):
        return pairs
    order = np.argsort(pairs.left - pairs.weight / (2 * pairs.weight.max()), kind="stable")
    counts = np.bincount(pairs.left)
    place = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    best = order[place < nearest]
    return Pairs(pairs.left[best], pairs.right[best], pairs.weight[best])


def _joined(parts: Iterable[Pairs]) -> Pairs:
    left, right, weight, _exact = zip(*parts, strict=True)
    return Pairs(np.concatenate(left), np.concatenate(right), np.concatenate(weight))
