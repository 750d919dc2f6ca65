"""A proof that a stationary point is the global minimum, which the paper lacks.

There the gradient is -2 lambda f. The hinge is convex, so if M + lambda I is positive
semi-definite, f minimises a convex function that equals the cost all over the sphere.
"""

import numpy as np

from sumfw.toolkit.graph import Floats, inner

from .problem import Problem

MARGIN = 1e-6  # Room for the solver's and the eigenvalue's own errors.
DENSE = 20  # Lanczos needs more dimensions than it has vectors.


def is_global_minimum(problem: Problem, f: Floats) -> bool:
    """True only if it is proved; False says nothing either way."""
    multiplier = problem.alpha3 - inner(f, problem.gradient(f)) / 2 - MARGIN
    # N is semi-definite, and |E'E| is at most 1 + the number of groups with edges.
    groups = sum(len(edges.weight) > 0 for edges in problem.cross)
    if multiplier >= problem.alpha2 * (groups + 1 if groups else 0):
        return True
    return multiplier + _least_eigenvalue(problem) >= 0


def _least_eigenvalue(problem: Problem) -> float:
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    size = len(problem.p)
    if size <= DENSE:
        return float(np.linalg.eigvalsh([problem.quadratic(unit) for unit in np.eye(size)])[0])
    # Shifted away from 0, since ARPACK's tolerance is relative to the eigenvalue.
    shifted = LinearOperator((size, size), lambda x: problem.quadratic(x) + x, dtype=float)
    start = np.random.default_rng(0).random(size)
    try:
        (value,), vectors = eigsh(shifted, 1, which="SA", v0=start, tol=1e-4, maxiter=40)
    except ArpackError:
        return -np.inf
    residual = shifted @ vectors[:, 0] - value * vectors[:, 0]
    return float(value - 1 - np.sqrt(inner(residual, residual)))
