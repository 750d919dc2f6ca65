"""The fast solver: conjugate gradients along great circles of the unit sphere."""

import math
from typing import NamedTuple

import numpy as np

from sumfw.toolkit.graph import Floats, inner

from .problem import Problem


class Solution(NamedTuple):
    f: Floats
    converged: bool
    products: int


def solve(problem: Problem, start: Floats, tolerance: float, max_products: int) -> Solution:
    """Descend from `start` until the gradient along the sphere is shorter than `tolerance`.

    N f and E f are linear in f, so one product with the search direction gives them at every
    point of its circle, and the line search needs no other.
    """
    pull = problem.alpha3 * problem.p
    f = start / math.sqrt(inner(start, start))
    smooth, gaps = problem.smoothness(f), problem.edges @ f
    direction = previous = np.zeros(len(f))
    previous_square = math.inf
    for products in range(1, max_products + 1):
        gradient = smooth + problem.edges_transposed @ (problem.edge_weights(gaps) * gaps) - pull
        gradient -= inner(gradient, f) * f
        square = inner(gradient, gradient)
        if square <= tolerance**2:
            return Solution(f, True, products)

        # Polak-Ribiere, restarted whenever it would not descend.
        momentum = max(0.0, (square - inner(gradient, previous)) / previous_square)
        direction = momentum * direction - gradient
        direction -= inner(direction, f) * f
        if inner(direction, gradient) >= 0:
            direction = -gradient
        previous, previous_square = gradient, square

        length = math.sqrt(inner(direction, direction))
        d = direction / length
        smooth_d, gaps_d = problem.smoothness(d), problem.edges @ d
        angle = _best_angle(
            problem,
            slope=inner(gradient, d),
            bend=inner(d, smooth_d) - inner(f, smooth) + inner(f, pull),
            gaps=gaps,
            gaps_d=gaps_d,
        )
        cos, sin = math.cos(angle), math.sin(angle)
        f, direction = cos * f + sin * d, length * (cos * d - sin * f)
        smooth, gaps = cos * smooth + sin * smooth_d, cos * gaps + sin * gaps_d
    return Solution(f, False, max_products)


def _best_angle(problem: Problem, slope: float, bend: float, gaps: Floats, gaps_d: Floats) -> float:
    """A Newton step along the circle, kept short where the cost is not convex."""
    curvature = bend + inner(problem.edge_weights(gaps), gaps_d**2 - gaps**2)
    return min(-slope / curvature, 0.5) if curvature > 0 else 0.5
