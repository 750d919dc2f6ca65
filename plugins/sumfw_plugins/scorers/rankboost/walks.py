"""The matrices of the features f1 to f5, and their inner products, in bounded memory.

N[u, v] = how often terms u and v are adjacent, each sentence closed into a ring
Lambda  = N with columns scaled to sum to 1
A(1)    = diag(term frequency),  A(i) = Lambda A(i - 1),  F = the sum of A(i) over a slice

Each occurrence of a term has two neighbours, so A(2) = N / 2, and every A(i) is symmetric.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sumfw import Sentence, UserError
from sumfw.toolkit.graph import Floats, Rows, inner

Slice = tuple[int, ...]
Summary = tuple[Sentence, ...]
Match = tuple[float, float]
"""<F_summary, F_text> and |F_summary|."""

MAX_TERMS = 3000
"""The most distinct terms in one summary, and in the block of F_text that is held."""
_DENSE = 80  # Up to this many terms, a dense Lambda is the faster.
_COLUMNS = 32  # The columns of F_text to compute at a time, so that they stay in the CPU's cache.


class Chain(NamedTuple):
    """A text as a Markov chain on its own terms."""

    terms: Rows
    """The number of the term that each row and column stands for."""
    frequency: Floats
    transition: Floats | csr_array
    """Lambda."""


def close_rings(number: Mapping[str, int], *sentences: Sentence) -> Rows:
    """Return a row for each occurrence of a term: its number, and those of its two neighbours."""
    numbered = ([number[term] for term in sentence.terms] for sentence in sentences)
    rings = (zip(t, t[-1:] + t[:-1], t[1:] + t[:1], strict=True) for t in numbered)
    return np.fromiter(chain.from_iterable(rings), np.dtype((np.intp, 3)))


def build_chain(rings: Rows) -> Chain:
    """Return the chain of a text, given its `close_rings`."""
    rings = rings[rings[:, 0].argsort(kind="stable")]
    padded = np.concatenate([[-1], rings[:, 0], [-1]])
    starts = np.flatnonzero(padded[1:] != padded[:-1])  # Of each term's rows, and then their end.
    terms, counts = rings[starts[:-1], 0], starts[1:] - starts[:-1]
    n, neighbours = len(terms), terms.searchsorted(rings[:, 1:].ravel())
    shares = 0.5 / counts[neighbours]
    if n > _DENSE:
        return Chain(terms, 1.0 * counts, csr_array((shares, neighbours, 2 * starts), (n, n)))
    cells = n * np.arange(n).repeat(2 * counts) + neighbours
    return Chain(terms, 1.0 * counts, np.bincount(cells, shares, n * n).reshape(n, n))


def sum_walks(chain: Chain, slices: Iterable[Slice], columns: Rows) -> Iterator[Floats]:
    """Yield F[:, columns] for each slice in turn. The steps must rise through all the slices."""
    a, i = np.zeros((len(chain.terms), len(columns))), 1
    a[columns, np.arange(len(columns))] = chain.frequency[columns]
    for slice in slices:
        for step in slice:
            while i < step:
                a, i = chain.transition @ a, i + 1
            if step == slice[0]:
                f = a
            else:
                f += a
        yield f


class Walker:
    """Matches summaries with a text for several slices, since a long walk includes the short ones.

    It holds F_text only among the terms that summaries have used so far.
    """

    def __init__(self, text: Iterable[Sentence], slices: Sequence[Slice], sqrt: bool) -> None:
        number: dict[str, int] = defaultdict(count().__next__)  # The text's terms come first.
        self._text, self._sqrt = build_chain(close_rings(number, *text)), sqrt
        self._rings_of = cache(partial(close_rings, number))
        self._side = min(len(self._text.terms), MAX_TERMS) + 1
        self._blocks = {slice: np.zeros((self._side, self._side)) for slice in slices}
        self._held = np.empty(0, np.intp)
        self._slot = np.zeros(len(self._text.terms) + 1, np.intp)
        """Each held term's row in the blocks. Row 0 stays zero, for terms that the text lacks."""
        self._known: dict[Summary, dict[Slice, Match]] = defaultdict(dict)
        self._asked: list[Slice] = []

    def match(self, summaries: Sequence[Summary], slice: Slice) -> list[Match]:
        # A blend asks for its slices in turn, so those asked for since this one will come again.
        since = self._asked.index(slice) + 1 if slice in self._asked else 0
        self._asked = [*self._asked[since:], slice]
        self._compute([summary for summary in summaries if slice not in self._known[summary]])
        return [self._known[summary][slice] for summary in summaries]

    def _compute(self, summaries: Sequence[Summary]) -> None:
        """Store the matches of `summaries`, halving the list until its terms fit the blocks."""
        terms = np.unique(self._join_rings(dict.fromkeys(chain(*summaries)))[:, 0])
        if len(terms) <= MAX_TERMS:
            self._hold(terms[terms < len(self._text.terms)])
            for summary in summaries:
                self._known[summary].update(self._match_one(summary, sorted(self._asked)))
        elif half := len(summaries) // 2:
            self._compute(summaries[:half])
            self._compute(summaries[half:])
        else:
            raise UserError(
                f"a summary with {len(terms):,} distinct terms is over the limit of {MAX_TERMS:,}"
                " for the scorers f2 to f5; lower the limit, or use --scorer concepts"
            )

    def _match_one(self, summary: Summary, slices: list[Slice]) -> Iterator[tuple[Slice, Match]]:
        own = build_chain(self._join_rings(summary))
        if self._sqrt:
            own = own._replace(frequency=np.sqrt(own.frequency))
        slots = self._slot.take(own.terms, mode="clip")  # The last slot is always 0.
        cells = (self._side * slots[:, None] + slots).ravel()
        for slice, f in zip(slices, sum_walks(own, slices, np.arange(len(slots))), strict=True):
            ours, theirs = f.ravel(), self._blocks[slice].take(cells, mode="wrap")
            yield slice, (inner(ours, theirs), math.sqrt(inner(ours, ours)))

    def _hold(self, terms: Rows) -> None:
        """Compute F_text among `terms` and those already held, which go if room is short."""
        if len(self._held) + np.count_nonzero(self._slot[terms] == 0) > MAX_TERMS:
            self._slot[:], self._held = 0, self._held[:0]
        lacking = terms[self._slot[terms] == 0]
        for start in range(0, len(lacking), _COLUMNS):
            columns = lacking[start : start + _COLUMNS]
            first, end = len(self._held) + 1, len(self._held) + 1 + len(columns)
            self._slot[columns], self._held = range(first, end), np.append(self._held, columns)
            walked = sum_walks(self._text, self._blocks, columns)
            for block, f in zip(self._blocks.values(), walked, strict=True):
                block[1:end, first:end] = block.T[1:end, first:end] = f[self._held]

    def _join_rings(self, sentences: Iterable[Sentence]) -> Rows:
        return np.concatenate([np.empty((0, 3), np.intp), *map(self._rings_of, sentences)])
