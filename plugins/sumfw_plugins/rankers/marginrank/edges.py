"""The edges along which read and selected sentences suppress new ones."""

import numpy as np

import sumfw
from sumfw.toolkit.graph import Rows


class CrossEdges:
    """Similarities of at least `delta` to the new sentences. Each row is searched only once."""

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

    def between(self, rows: Rows, candidates: Rows) -> sumfw.Pairs:
        """The edges from `rows` to `candidates`, as positions in the two."""
        self._search(rows[~self._searched[rows]], self._new)
        i, j = self._positions(rows)[self._source], self._positions(candidates)[self._target]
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

    def _positions(self, rows: Rows) -> Rows:
        positions = np.full(len(self._searched), -1)
        positions[rows] = np.arange(len(rows))
        return positions
