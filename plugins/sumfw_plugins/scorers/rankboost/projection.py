"""Project the matrices of summaries on those of their corpus, in bounded memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from operator import mul
from typing import NamedTuple

import numpy as np

from sumfw import Sentence, UserError
from sumfw.toolkit.graph import Floats, Rows, inner

from .walks import Slice, chain_of, matrices, ring

MAX_TERMS = 3000
"""The most distinct terms in one summary, and in the block of F_corpus that is held."""

_COLUMNS = 32  # Walked at a time through the corpus, so that they stay in the cache.

Summary = tuple[Sentence, ...]


class Projection(NamedTuple):
    product: float
    """<F_summary, F_corpus>"""
    length: float
    """|F_summary|"""


class Diagonal:
    """The slice {1}, where F is diagonal and needs no matrix."""

    def __init__(self, corpus: Iterable[Sentence], sqrt: bool) -> None:
        self._sqrt = sqrt
        self._frequency = Counter(chain.from_iterable(sentence.terms for sentence in corpus))
        self._known: dict[Summary, Projection] = {}

    def project(self, summaries: Sequence[Summary]) -> list[Projection]:
        for summary in set(summaries).difference(self._known):
            counts = Counter(chain.from_iterable(sentence.terms for sentence in summary))
            own = list(map(math.sqrt if self._sqrt else float, counts.values()))
            product = math.fsum(map(mul, own, map(self._frequency.__getitem__, counts)))
            self._known[summary] = Projection(product, math.hypot(*own))
        return [self._known[summary] for summary in summaries]


class Walker:
    """All the slices in use at once, since the walk to a later one passes through the others."""

    def __init__(self, corpus: Iterable[Sentence], slices: Sequence[Slice], sqrt: bool) -> None:
        self._slices = slices
        self._sqrt = sqrt
        self._number: dict[str, int] = defaultdict(count().__next__)
        self._rings: dict[Sentence, Rows] = {}
        self._block = _Block(self._ring_of(corpus), slices)
        self._known: dict[Summary, dict[int, Projection]] = defaultdict(dict)
        self._wanted: set[int] = set()
        self._latest: int | None = None

    def project(self, summaries: Sequence[Summary], slice: Slice) -> list[Projection]:
        which = self._slices.index(slice)
        missing = dict.fromkeys(s for s in summaries if which not in self._known[s])
        if missing and which == self._latest:  # Only one slice is in use, not a blend.
            self._wanted.clear()
        self._wanted.add(which)
        self._latest = which
        self._learn(list(missing))
        return [self._known[summary][which] for summary in summaries]

    def _learn(self, summaries: Sequence[Summary]) -> None:
        sentences = dict.fromkeys(chain.from_iterable(summaries))
        terms = np.unique(self._joined(sentences)[:, 0])
        if len(terms) <= MAX_TERMS:
            self._block.hold(terms)
            for summary in summaries:
                self._known[summary] |= self._projections(summary)
        elif half := len(summaries) // 2:
            self._learn(summaries[:half])
            self._learn(summaries[half:])
        else:
            raise UserError(
                f"a summary with {len(terms):,} distinct terms is over the limit of {MAX_TERMS:,}"
                " for the scorers f2 to f5; lower the limit, or use --scorer concepts"
            )

    def _projections(self, summary: Summary) -> dict[int, Projection]:
        if not len(rings := self._joined(summary)):
            return dict.fromkeys(self._wanted, Projection(0.0, 0.0))
        own = chain_of(rings)
        if self._sqrt:
            own = own._replace(frequency=np.sqrt(own.frequency))
        wanted = sorted(self._wanted)
        mine = matrices(own, [self._slices[i] for i in wanted], np.arange(len(own.terms)))
        return {
            i: Projection(inner(f.ravel(), g), math.sqrt(inner(f.ravel(), f.ravel())))
            for i, f, g in zip(wanted, mine, self._block.among(own.terms, wanted), strict=True)
        }

    def _joined(self, sentences: Iterable[Sentence]) -> Rows:
        rings = [np.empty((0, 3), np.intp)]
        for sentence in sentences:
            if sentence not in self._rings:
                self._rings[sentence] = self._ring_of([sentence])
            rings.append(self._rings[sentence])
        return np.concatenate(rings)

    def _ring_of(self, sentences: Iterable[Sentence]) -> Rows:
        rings = (ring([self._number[term] for term in s.terms]) for s in sentences)
        return np.fromiter(chain.from_iterable(rings), np.dtype((np.intp, 3)))


class _Block:
    """F_corpus among the terms that summaries have used, found a few columns at a time."""

    def __init__(self, rings: Rows, slices: Sequence[Slice]) -> None:
        self._slices = slices
        self._corpus = chain_of(rings) if len(rings) else None
        self._vocabulary = 0
        if self._corpus:
            self._vocabulary = len(self._corpus.terms)
        # Slot 0 stays zero. It stands for every term that the corpus lacks: those numbered last.
        self._side = min(self._vocabulary, MAX_TERMS) + 1
        self._entries = np.zeros((len(slices), self._side, self._side))
        self._slot = np.zeros(self._vocabulary + 1, np.intp)
        self._held = np.empty(0, np.intp)

    def hold(self, terms: Rows) -> None:
        """Compute the missing entries among `terms`, and drop all others if room is short."""
        if not self._corpus:
            return
        terms = terms[terms < self._vocabulary]
        if len(self._held) + np.count_nonzero(self._slot[terms] == 0) >= self._side:
            self._slot[:], self._held = 0, self._held[:0]
        lacking = terms[self._slot[terms] == 0]
        for start in range(0, len(lacking), _COLUMNS):
            columns = lacking[start : start + _COLUMNS]
            first, self._held = len(self._held) + 1, np.concatenate([self._held, columns])
            end = len(self._held) + 1
            self._slot[columns] = np.arange(first, end)
            walked = matrices(self._corpus, self._slices, columns)
            for entries, f in zip(self._entries, walked, strict=True):
                entries[1:end, first:end] = f[self._held]
                entries[first:end, 1:end] = f[self._held].T

    def among(self, terms: Rows, wanted: Iterable[int]) -> Iterator[Floats]:
        """F_corpus[terms, terms], unfolded, for each wanted slice in turn."""
        slots = self._slot.take(terms, mode="clip")
        places = (slots[:, None] * self._side + slots).ravel()
        return (self._entries[i].take(places, mode="wrap") for i in wanted)
