"""Cosines of sparse term vectors, which form the n x n matrix only where it is small."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

import sumfw
from sumfw.toolkit.graph import DenseGraph, Floats, Operator, Rows
from sumfw.toolkit.vectors import entry_rows, neighbours, term_counts, unit_rows

SMALL = 300  # Up to this many sentences, a dense matrix is faster than sparse products.


@attrs.frozen
class Tf:
    """The cosine of plain term counts, as in the MarginRank paper.

    A product with the graph costs one pass over the terms of the text.
    """

    def build(
        self, sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None
    ) -> sumfw.Graph:
        return _graph(_counts(sentences, query))


@attrs.frozen
class TfIdf:
    """The cosine of term counts times inverse sentence frequency (TF-ISF).

    A term in m of n sentences weighs ln(1 + n / m), which stays positive when m = n.
    """

    def build(
        self, sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None
    ) -> sumfw.Graph:
        counts = _counts(sentences, query)
        frequency = np.bincount(counts[:-1].indices, minlength=counts.shape[1])
        counts.data *= np.log1p(max(len(sentences), 1) / np.maximum(frequency, 1))[counts.indices]
        return _graph(counts)


def _counts(sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None) -> csr_array:
    return term_counts([*(s.terms for s in sentences), query.terms if query else ()])


def _graph(weights: csr_array) -> sumfw.Graph:
    """The last row of `weights` is the query."""
    vectors = unit_rows(weights)
    if vectors.shape[0] > SMALL:
        return Cosines(vectors, vectors @ vectors[[-1]].toarray()[0])
    cosines = np.minimum((vectors @ vectors.T).toarray(), 1)
    return DenseGraph(cosines[:-1, :-1], cosines[-1, :-1])


@attrs.frozen(eq=False)
class Cosines:
    """W = X X' less its diagonal, for unit rows X."""

    vectors: csr_array
    to_query: Floats

    def relevance(self, rows: Rows) -> Floats:
        return self.to_query[rows]

    def product(self, rows: Rows) -> Operator:
        x = self.vectors[rows]
        # A term of one sentence adds only to the diagonal. Without it, a lone sentence's
        # degree is exactly 0, not rounding noise.
        x.data *= np.bincount(x.indices)[x.indices] > 1
        x.eliminate_zeros()
        diagonal = np.bincount(entry_rows(x), x.data**2, len(rows))
        transposed = x.T
        return lambda vector: x @ (transposed @ vector) - diagonal * vector

    def block(self, rows: Rows, columns: Rows) -> Floats:
        cosines = (self.vectors[rows] @ self.vectors[columns].T).toarray()
        return np.where(rows[:, None] == columns, 0.0, np.minimum(cosines, 1))

    def pairs(self, rows: Rows, columns: Rows, threshold: float) -> sumfw.Pairs:
        left, right, weight, exact = neighbours(
            self.vectors[rows], self.vectors[columns], threshold
        )
        apart = rows[left] != columns[right]
        return sumfw.Pairs(left[apart], right[apart], np.minimum(weight[apart], 1), exact)
