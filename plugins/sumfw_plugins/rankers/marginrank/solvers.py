"""Minimise MarginRank's cost on the unit sphere, and prove that the minimum is global."""

import math
from typing import NamedTuple

import numpy as np

from sumfw.toolkit.graph import Floats, Operator, inner

from .problem import Problem

LAGRANGIAN_ROUNDS = 30
MAX_PENALTY = 1e9  # With a greater penalty weight mu, the cost is lost in rounding error.

CERTIFICATE_MARGIN = 1e-6  # Room for the solver's own error.
CERTIFICATE_PRODUCTS = 300


class Solution(NamedTuple):
    f: Floats
    converged: bool
    products: int


def solve_on_sphere(
    problem: Problem, start: Floats, tolerance: float, max_products: int
) -> Solution:
    """Return the minimum that conjugate gradients along great circles reach from `start`.

    They stop when the gradient along the sphere is shorter than `tolerance`.

    N f and E f are linear in f, so one product with the search direction gives them at every
    point of its circle, and the line search needs no other.
    """
    weighted_prior = problem.alpha3 * problem.p
    f = start / math.sqrt(inner(start, start))
    smooth, gaps = problem.apply_smoothness(f), problem.edges @ f
    direction = previous = np.zeros(len(f))
    previous_square = math.inf
    for products in range(1, max_products + 1):
        weights = problem.weigh_edges(gaps)
        gradient = smooth + problem.edges.apply_transposed(weights * gaps) - weighted_prior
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
        smooth_d, gaps_d = problem.apply_smoothness(d), problem.edges @ d
        # A Newton step along the circle, kept short where the cost is not convex.
        curvature = inner(d, smooth_d) + inner(weights * gaps_d, gaps_d) - multiplier
        angle = min(-slope / length / curvature, 0.5) if curvature > 0 else 0.5
        cos, sin = math.cos(angle), math.sin(angle)
        f, direction = cos * f + sin * d, length * (cos * d - sin * f)
        smooth, gaps = cos * smooth + sin * smooth_d, cos * gaps + sin * gaps_d
    return Solution(f, False, max_products)


def solve_lagrangian(
    problem: Problem, start: Floats, tolerance: float, max_products: int, t: float
) -> Solution:
    """Return the minimum by the paper's augmented Lagrangian (equation 4.11), with L-BFGS inside.

    The variables are g = (f, xi), subject to |f|^2 = 1 and E f - xi <= 0. `norm` and `margins` are
    the Lagrange multipliers of these constraints, and the penalty weight mu grows by the factor t.
    Each slack xi and its constraint are scaled by sqrt(w), as the rows of E are.
    """
    from scipy.optimize import minimize  # It is slow to import, and the default has no use for it.

    size, edges = len(start), problem.edges
    weighted_prior = problem.alpha3 * problem.p

    def evaluate(g: Floats, norm: float, margins: Floats, mu: float) -> tuple[float, Floats]:
        f, xi = g[:size], g[size:]
        quadratic, excess = problem.apply_quadratic(f), inner(f, f) - 1
        active = np.maximum(edges @ f - xi + margins / (2 * mu), 0)
        cost = inner(f, quadratic - 2 * weighted_prior) + problem.beta * inner(xi, xi)
        penalty = norm * excess + mu * excess**2 + mu * inner(active, active)
        by_f = quadratic - weighted_prior + (norm + 2 * mu * excess) * f
        by_f += mu * edges.apply_transposed(active)
        return cost + penalty, 2 * np.concatenate([by_f, problem.beta * xi - mu * active])

    slacks = np.zeros(edges.ends.shape[1])
    g = np.concatenate([start / np.sqrt(inner(start, start)), slacks])
    norm, margins, mu, products = 1.0, np.ones(len(slacks)), 1.0, 0
    for _ in range(LAGRANGIAN_ROUNDS):
        limits = {"gtol": tolerance, "ftol": 0, "maxfun": max_products, "maxiter": max_products}
        found = minimize(evaluate, g, (norm, margins, mu), "L-BFGS-B", True, options=limits)
        moved, g, products = np.abs(found.x - g).max(), found.x, products + found.nfev
        f, xi = g[:size], g[size:]
        excess, violation = inner(f, f) - 1, edges @ f - xi
        if max(moved, abs(excess), violation.max(initial=0)) < 10 * tolerance:
            return Solution(f, found.nfev < max_products, products)
        norm += 2 * mu * excess
        margins = np.maximum(margins + 2 * mu * violation, 0)
        mu = min(t * mu, MAX_PENALTY)
    return Solution(g[:size], False, products)


def is_global_minimum(problem: Problem, f: Floats) -> bool:
    """Return True if the stationary point `f` is proved to be the global minimum.

    False says nothing either way. The paper has no such test. At `f` the gradient is -2 lambda f,
    where lambda is the Lagrange multiplier. The hinge is convex, so if M + lambda I is positive
    semi-definite, `f` minimises a convex function that equals the cost all over the sphere.
    """
    multiplier = problem.alpha3 - inner(f, problem.compute_gradient(f)) / 2 - CERTIFICATE_MARGIN
    # N is semi-definite, and |E'E| is at most 1 + the number of groups with edges.
    groups = sum(len(edges.weight) > 0 for edges in problem.cross)
    if multiplier >= problem.alpha2 * (groups + 1 if groups else 0):
        return True
    # With the candidates' signs flipped, M has no positive entry off its diagonal.
    signs = np.ones(len(f))
    signs[problem.spans[-1]] = -1
    return _is_definite(
        lambda x: signs * problem.apply_quadratic(signs * x) + multiplier * x, len(f)
    )


def _is_definite(z: Operator, size: int) -> bool:
    """Return whether Z, which has no positive entry off its diagonal, is proved positive definite.

    Such a matrix is definite exactly when some positive v has a positive Z v (it is an M-matrix).
    Conjugate gradients on Z v = 1 find that v long before they converge.
    """
    v, residual = np.zeros(size), np.ones(size)
    direction, square = residual, float(size)
    for _ in range(CERTIFICATE_PRODUCTS):
        image = z(direction)
        if (curvature := inner(direction, image)) <= 0:
            return False
        v, residual = v + square / curvature * direction, residual - square / curvature * image
        if residual.max() < 0.9 and v.min() > 0:
            return bool(z(v).min() > 0)
        square, previous = inner(residual, residual), square
        direction = residual + square / previous * direction
    return False
