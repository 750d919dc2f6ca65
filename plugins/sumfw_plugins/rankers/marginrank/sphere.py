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
        weights = problem.edge_weights(gaps)
        gradient = smooth + problem.edges.transposed(weights * gaps) - pull
        multiplier = inner(gradient, f)
        gradient -= multiplier * f
        square = inner(gradient, gradient)
        if square <= tolerance**2:
            return Solution(f, True, products)

        # Polak-Ribiere, restarted whenever it would not descend.
        momentum = max(0.0, (square - inner(gradient, previous)) / previous_square)
        direction = momentum * direction - gradient
        direction -= inner(direction, f) * f
        if (slope := inner(direction, gradient)) >= 0:
            direction, slope = -gradient, -square
        previous, previous_square = gradient, square

        length = math.sqrt(inner(direction, direction))
        d = direction / length
        smooth_d, gaps_d = problem.smoothness(d), problem.edges @ d
        # A Newton step along the circle, kept short where the cost is not convex.
        curvature = inner(d, smooth_d) + inner(weights * gaps_d, gaps_d) - multiplier
        angle = min(-slope / length / curvature, 0.5) if curvature > 0 else 0.5
        cos, sin = math.cos(angle), math.sin(angle)
        f, direction = cos * f + sin * d, length * (cos * d - sin * f)
        smooth, gaps = cos * smooth + sin * smooth_d, cos * gaps + sin * gaps_d
    return Solution(f, False, max_products)
