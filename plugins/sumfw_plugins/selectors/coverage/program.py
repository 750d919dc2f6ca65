"""Budgeted maximum coverage as an integer program, solved by HiGHS.

maximise sum_i w_i c_i   where  c_i <= the sum of s_j over the sets j that hold i,
0 <= c_i <= 1,  each s_j is 0 or 1,  sum_j cost_j s_j <= limit,  one set at most a conflict,
and s_j <= the sum of s_k over the sets k of which j needs one
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import highspy
import numpy as np

# These programs are small and their relaxations tight, so HiGHS's aids cost more than they save.
_OPTIONS = {
    "output_flag": False,
    "threads": 1,  # More are no faster here, and take the cores from `--jobs`.
    "mip_rel_gap": 0.0,
    "presolve": "off",
    "mip_detect_symmetry": False,
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pscost_minreliable": 0,
}
_TIE_BREAK = 1e-5  # Of equal covers, prefer the one of earlier sets.


class Cover(NamedTuple):
    chosen: list[int]
    optimal: bool


def best_cover(
    sets: Sequence[Mapping[Hashable, float]],
    costs: Sequence[int],
    limit: int,
    conflicts: Iterable[Sequence[int]],
    nodes: int,
    needs: Iterable[tuple[int, Sequence[int]]] = (),
) -> Cover:
    """The positions of the sets whose union weighs most. Each set maps its items to weights."""
    size = len(sets)
    own, shared = _merged(sets)
    gains = np.array([*own, *shared.values()])
    gains *= 100 / gains.max()
    gains[:size] += _TIE_BREAK * np.arange(size, 0, -1) / size

    rows: list[tuple[Sequence[int], Sequence[int], int]] = [(range(size), costs, limit)]
    rows += [(group, [1] * len(group), 1) for group in conflicts]
    rows += [([j, *ks], [1] + [-1] * len(ks), 0) for j, ks in needs]
    rows += [([size + i, *js], [1] + [-1] * len(js), 0) for i, js in enumerate(shared)]
    columns, values, bounds = zip(*rows, strict=True)

    solver = highspy.Highs()
    for name, value in {**_OPTIONS, "mip_max_nodes": nodes}.items():
        solver.setOptionValue(name, value)
    solver.addVars(len(gains), np.zeros(len(gains)), np.ones(len(gains)))
    solver.changeColsCost(len(gains), np.arange(len(gains)), -gains)
    solver.changeColsIntegrality(size, np.arange(size), np.ones(size, np.uint8))
    starts = [0, *accumulate(map(len, columns))]
    solver.addRows(
        len(rows),
        np.full(len(rows), -np.inf),
        np.array(bounds, float),
        starts[-1],
        np.array(starts[:-1]),
        np.fromiter(chain.from_iterable(columns), np.int32),
        np.fromiter(chain.from_iterable(values), float),
    )
    # HiGHS holds a thread to the first `threads` it saw, which the caller may set for itself.
    solver.resetGlobalScheduler(True)
    solver.run()
    solver.resetGlobalScheduler(True)
    solution = solver.getSolution()
    taken = solution.col_value[:size] if solution.value_valid else []
    optimal = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return Cover([j for j, value in enumerate(taken) if value > 0.5], optimal)


def _merged(
    sets: Sequence[Mapping[Hashable, float]],
) -> tuple[list[float], dict[tuple[int, ...], float]]:
    """The weight that each set alone holds, and the weight that each group of sets shares."""
    holders = defaultdict(list)
    for j, items in enumerate(sets):
        for item in items:
            holders[item].append(j)
    own = [0.0] * len(sets)
    shared: dict[tuple[int, ...], float] = defaultdict(float)
    for item, js in holders.items():
        if len(js) == 1:
            own[js[0]] += sets[js[0]][item]
        else:
            shared[tuple(js)] += sets[js[0]][item]
    return own, shared
