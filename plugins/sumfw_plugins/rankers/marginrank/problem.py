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
from sumfw.toolkit.graph import Floats, Normalised, Rows, inner


@attrs.frozen(eq=False)
class EdgeMatrix:
    """A matrix with two entries a row. On news, scipy's checks would cost more than its product."""

    ends: Rows
    """The columns of the first entries, and those of the second."""
    values: Floats
    width: int

    def __matmul__(self, f: Floats) -> Floats:
        entries = self.values * f[self.ends]
        return np.asarray(entries[0] + entries[1])

    def transposed(self, y: Floats) -> Floats:
        """E' y."""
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
        """E."""
        ends, values = [np.zeros((2, 0), np.intp)], [np.zeros((2, 0))]
        for span, (i, j, w, _) in zip(self.spans[:-1], self.cross, strict=True):
            ends.append(np.array([span.start + i, self.spans[-1].start + j]))
            share_i, share_j = w / np.bincount(i, w)[i], w / np.bincount(j, w)[j]
            values.append(np.array([-np.sqrt(share_i), np.sqrt(share_j)]))
        return EdgeMatrix(np.hstack(ends), np.hstack(values), len(self.p))

    def smoothness(self, f: Floats) -> Floats:
        """alpha1 N f."""
        spread = [g.product(f[span]) for g, span in zip(self.groups, self.spans, strict=True)]
        return self.alpha1 * (f - np.concatenate(spread))

    def quadratic(self, f: Floats) -> Floats:
        """M f, where M = alpha1 N - alpha2 E'E."""
        suppression = self.edges.transposed(self.edges @ f)
        return self.smoothness(f) - self.alpha2 * suppression

    def edge_weights(self, gaps: Floats) -> Floats:
        """What each (Ef)^2 is multiplied by: -alpha2, plus beta where the candidate is ahead."""
        return np.where(gaps > 0, self.beta - self.alpha2, -self.alpha2)

    def cost(self, f: Floats) -> float:
        gaps, misfit = self.edges @ f, f - self.p
        suppression = inner(self.edge_weights(gaps), gaps**2)
        return inner(f, self.smoothness(f)) + suppression + self.alpha3 * inner(misfit, misfit)

    def gradient(self, f: Floats) -> Floats:
        gaps = self.edges @ f
        suppression = self.edges.transposed(self.edge_weights(gaps) * gaps)
        return np.asarray(2 * (self.smoothness(f) + suppression + self.alpha3 * (f - self.p)))
