"""Equation 5.12 of the paper, with the slack variables eliminated.

    minimise  f'(alpha1 N - alpha2 E'E)f + beta |max(Ef, 0)|^2 + alpha3 |f - p|^2   on |f| = 1

N = I - S is block-diagonal by group. E has a row for each edge between a read or selected
sentence i and a candidate j, with sqrt(w / D_j) at j and -sqrt(w / D_i) at i.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import attrs
import numpy as np

import sumfw
from sumfw.toolkit.graph import Floats, Normalised, Rows


@attrs.frozen(eq=False)
class EdgeMatrix:
    """A sparse matrix with two entries a row. At the size of news, scipy's overhead is too high."""

    ends: Rows
    """The column of each row's first entry, at [0], and of its second, at [1]."""
    values: Floats
    width: int

    def __matmul__(self, f: Floats) -> Floats:
        entries = self.values * f[self.ends]
        return np.asarray(entries[0] + entries[1])

    def apply_transposed(self, y: Floats) -> Floats:
        """Return E' y."""
        return np.asarray(np.bincount(self.ends.ravel(), (self.values * y).ravel(), self.width))


@attrs.frozen(eq=False)
class Problem:
    groups: Sequence[Normalised]
    """S for each group, in the order of f. The candidates come last."""
    cross: Sequence[sumfw.Pairs]
    """For each other group, its edges to the candidates, as positions within the two groups."""
    p: Floats
    alpha1: float
    alpha2: float
    alpha3: float
    beta: float

    @cached_property
    def spans(self) -> list[slice]:
        sizes = [len(group.degree) for group in self.groups]
        return [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]

    @cached_property
    def edges(self) -> EdgeMatrix:
        """The matrix E."""
        ends, values = [np.zeros((2, 0), np.intp)], [np.zeros((2, 0))]
        for span, (i, j, w, _) in zip(self.spans[:-1], self.cross, strict=True):
            ends.append(np.array([span.start + i, self.spans[-1].start + j]))
            share_i, share_j = w / np.bincount(i, w)[i], w / np.bincount(j, w)[j]
            values.append(np.array([-np.sqrt(share_i), np.sqrt(share_j)]))
        return EdgeMatrix(np.hstack(ends), np.hstack(values), len(self.p))

    def apply_smoothness(self, f: Floats) -> Floats:
        """Return alpha1 N f."""
        spread = [g.product(f[span]) for g, span in zip(self.groups, self.spans, strict=True)]
        return self.alpha1 * (f - np.concatenate(spread))

    def apply_quadratic(self, f: Floats) -> Floats:
        """Return M f, where M = alpha1 N - alpha2 E'E."""
        suppression = self.edges.apply_transposed(self.edges @ f)
        return self.apply_smoothness(f) - self.alpha2 * suppression

    def weigh_edges(self, gaps: Floats) -> Floats:
        """Return the factor of each (Ef)^2: -alpha2, plus beta where the candidate is ahead."""
        return np.where(gaps > 0, self.beta - self.alpha2, -self.alpha2)

    def compute_gradient(self, f: Floats) -> Floats:
        gaps = self.edges @ f
        suppression = self.edges.apply_transposed(self.weigh_edges(gaps) * gaps)
        return np.asarray(2 * (self.apply_smoothness(f) + suppression + self.alpha3 * (f - self.p)))


class CrossEdges:
    """The edges along which read and selected sentences suppress new ones.

    An edge is a similarity of at least `delta`. Each sentence's edges are searched for only once.
    """

    def __init__(self, context: sumfw.Context, delta: float, size: int) -> None:
        self._graph, self._delta = context.graph, delta
        self._new = context.rows(context.new)
        self._searched = np.zeros(size, bool)
        self._source = self._target = np.zeros(0, np.intp)
        self._weight = np.zeros(0)
        self.exact = True
        # A changed fact must not be suppressed for resembling its old self.
        unchanged = [s for s in context.new if s not in context.screening.changed]
        self._search(context.rows(context.history), context.rows(unchanged))

    def find_between(self, rows: Rows, candidates: Rows) -> sumfw.Pairs:
        """Return the edges from `rows` to `candidates`, as positions in those two arrays."""
        self._search(rows[~self._searched[rows]], self._new)
        i, j = self._locate(self._source, rows), self._locate(self._target, candidates)
        present = (i >= 0) & (j >= 0)
        return sumfw.Pairs(i[present], j[present], self._weight[present], self.exact)

    def _search(self, sources: Rows, targets: Rows) -> None:
        self._searched[sources] = True
        if len(sources) and len(targets):
            j, i, weight, exact = self._graph.pairs(targets, sources, self._delta)
            self._source = np.concatenate([self._source, sources[i]])
            self._target = np.concatenate([self._target, targets[j]])
            self._weight = np.concatenate([self._weight, weight])
            self.exact &= exact

    def _locate(self, ends: Rows, rows: Rows) -> Rows:
        """Return the position of each of `ends` among `rows`, or -1."""
        positions = np.full(len(self._searched), -1)
        positions[rows] = np.arange(len(rows))
        return positions[ends]
