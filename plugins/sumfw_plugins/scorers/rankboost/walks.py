"""The matrices of a text: walks between terms that stand side by side.

N[u, v] = how often u and v are adjacent, each sentence closed into a ring
Lambda  = N with columns scaled to sum to 1
A(1)    = diag(term frequency),  A(i) = Lambda A(i - 1),  F = the sum of A(i) over a slice

Each occurrence of a term has two neighbours, so A(2) = N / 2, and every A(i) is symmetric.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sumfw.toolkit.graph import Floats, Rows

Slice = tuple[int, ...]

_DENSE = 80  # Up to this many terms, a dense product beats a sparse one.


class Chain(NamedTuple):
    """A text as a Markov chain on its own terms."""

    terms: Rows
    """The number of the term that each row and column stands for."""
    frequency: Floats
    transfer: Floats | csr_array
    """Lambda."""


def ring(terms: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each term of a sentence, with the one before it and the one after."""
    return zip(terms, terms[-1:] + terms[:-1], terms[1:] + terms[:1], strict=True)


def chain_of(rings: Rows) -> Chain:
    """The chain of a text, from the rows that `ring` gives for all its sentences."""
    rings = rings[rings[:, 0].argsort(kind="stable")]
    starts = np.flatnonzero(np.concatenate([[True], rings[1:, 0] != rings[:-1, 0], [True]]))
    terms, counts = rings[starts[:-1], 0], starts[1:] - starts[:-1]
    n, neighbours = len(terms), terms.searchsorted(rings[:, 1:].ravel())
    shares = 0.5 / counts[neighbours]
    if n <= _DENSE:
        places = np.arange(0, n * n, n).repeat(2 * counts) + neighbours
        transfer = np.bincount(places, shares, n * n).reshape(n, n)
    else:
        transfer = csr_array((shares, neighbours, 2 * starts), (n, n))
    return Chain(terms, counts.astype(np.float64), transfer)


def matrices(chain: Chain, slices: Sequence[Slice], columns: Rows) -> Iterator[Floats]:
    """F[:, columns] for each slice in turn. The steps must rise through all the slices."""
    a, i = np.zeros((len(chain.terms), len(columns))), 1
    a[columns, np.arange(len(columns))] = chain.frequency[columns]
    for slice in slices:
        for step in slice:
            while i < step:
                a, i = chain.transfer @ a, i + 1
            if step == slice[0]:
                f = a
            else:
                f += a
        yield f
