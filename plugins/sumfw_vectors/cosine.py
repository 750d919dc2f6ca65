"""Cosines of sparse term vectors, without ever forming the n x n matrix."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

import sumfw
from sumfw.toolkit.graph import Floats, Operator, Rows
from sumfw.toolkit.vectors import entry_rows, neighbours, term_counts, unit_rows


@attrs.frozen
class Tf:
    """The cosine of plain term counts, as in the MarginRank paper.

    A product with the graph costs one pass over the terms of the text.
    """

    def build(self, sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None) -> "Cosines":
        return Cosines.of(_counts(sentences, query))


@attrs.frozen
class TfIdf:
    """The cosine of term counts times inverse sentence frequency (TF-ISF).

    A term in m of n sentences weighs ln(1 + n / m), which stays positive when m = n.
    """

    def build(self, sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None) -> "Cosines":
        counts = _counts(sentences, query)
        frequency = np.bincount(counts[:-1].indices, minlength=counts.shape[1])
        counts.data *= np.log1p(max(len(sentences), 1) / np.maximum(frequency, 1))[counts.indices]
        return Cosines.of(counts)


def _counts(sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None) -> csr_array:
    return term_counts([*(s.terms for s in sentences), query.terms if query else ()])


@attrs.frozen(eq=False)
class Cosines:
    """W = X X' less its diagonal, for unit rows X. The last row is the query."""

    vectors: csr_array
    to_query: Floats

    @classmethod
    def of(cls, weights: csr_array) -> "Cosines":
        vectors = unit_rows(weights)
        return cls(vectors, vectors @ vectors[[-1]].toarray()[0])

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
