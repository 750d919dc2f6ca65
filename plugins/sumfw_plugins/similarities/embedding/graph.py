"""The graph of positive cosines among dense vectors, in memory that is linear in their number."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

import sumfw
from sumfw.toolkit.graph import Floats, Operator, Rows

Vectors = NDArray[np.float32]

EDGES = 4_000_000
"""The most edges to keep. Up to 2,000 sentences, that is all of them."""
NEIGHBOURS = 32
"""The fewest edges that a sentence keeps, however large the input."""

_BLOCK = 8_000_000  # Cosines held at a time.
_GRID = 2**11


class NeighbourGraph:
    """W[i, j] = max(0, cosine), where one of the two is among the other's nearest neighbours."""

    def __init__(self, vectors: Vectors, query: Vectors) -> None:
        """Connect unit `vectors`, of which there is at least one. `query` has one row, or none."""
        x, size = _round(vectors), len(vectors)
        count, step = min(size, max(NEIGHBOURS, EDGES // size)), max(1, _BLOCK // size)
        blocks = [_find_nearest(x, start, start + step, count) for start in range(0, size, step)]
        weights = vstack([edges for edges, _ in blocks], format="csr")
        self.weights = weights.maximum(weights.T)
        self.dropped = np.concatenate([dropped for _, dropped in blocks])
        """For each row, a bound on the weights that it did not keep; 0 if it kept them all."""
        to_query = _compute_cosines(_round(query), x)[0] if len(query) else np.zeros(size)
        self.to_query: Floats = np.clip(to_query, 0, 1, dtype=np.float64)

    def relevance(self, rows: Rows) -> Floats:
        return self.to_query[rows]

    def product(self, rows: Rows) -> Operator:
        weights = self.weights[rows][:, rows]
        return lambda vector: np.asarray(weights @ vector)

    def block(self, rows: Rows, columns: Rows) -> Floats:
        return np.asarray(self.weights[rows][:, columns].toarray())

    def pairs(self, rows: Rows, columns: Rows, threshold: float) -> sumfw.Pairs:
        edges = self.weights[rows][:, columns].tocoo()
        strong = edges.data >= threshold
        left, right = (index[strong].astype(np.intp) for index in edges.coords)
        # An edge is missing only if both of its ends dropped it.
        missing = min(self.dropped[rows].max(initial=0), self.dropped[columns].max(initial=0))
        exact = bool(not missing or missing < threshold)
        return sumfw.Pairs(left, right, edges.data[strong], exact)


def _round(vectors: Vectors) -> Vectors:
    """Return vectors of small whole numbers, whose products float32 holds exactly.

    So a cosine has the same bits however many threads BLAS has. It is within 0.001 of the true one.
    """
    return np.asarray(np.rint(vectors * _GRID, dtype=np.float32))


def _compute_cosines(a: Vectors, b: Vectors) -> Vectors:
    lengths = np.outer(*(np.maximum(np.einsum("ij,ij->i", x, x), 1) for x in (a, b)))
    products: Vectors = a @ b.T
    products /= np.sqrt(lengths, out=lengths)
    return products


def _find_nearest(x: Vectors, start: int, stop: int, count: int) -> tuple[csr_array, Floats]:
    """Return the `count` heaviest edges of rows `start` to `stop`, and a bound on the others."""
    cosines = _compute_cosines(x[start:stop], x)
    np.fill_diagonal(cosines[:, start:], 0)
    columns = np.argpartition(cosines, -count)[:, -count:].astype(np.int32)
    weights = np.clip(np.take_along_axis(cosines, columns, 1), 0, 1, dtype=np.float64)
    dropped = weights.min(axis=1)
    starts = np.arange(0, weights.size + 1, count, dtype=np.int32)
    edges = csr_array((weights.ravel(), columns.ravel(), starts), cosines.shape)
    edges.eliminate_zeros()
    edges.sort_indices()
    return edges, dropped
