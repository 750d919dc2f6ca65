"""A whole third-party plugin: one ranker, and the hook that names it."""

import math
from collections import Counter

import attrs

import sumfw


@attrs.frozen
class Burst:
    """Favour sentences whose terms are far more frequent in the new text than in what was read.

    A term's burst is its share of the divergence of the new text from the read, p log(p / q).
    A sentence scores the mean burst of its terms, of which those already selected count as 0.
    """

    smoothing: float = sumfw.option(1.0, "Added to the count of each read term.", minimum=0.001)

    def rank(self, context: sumfw.Context) -> list[float]:
        burst = context.cached(self, lambda: self._bursts(context))
        said = {term for sentence in context.selected for term in sentence.terms}
        return [
            math.fsum(burst[term] for term in set(s.terms) - said) / (1 + len(s.terms))
            for s in context.candidates
        ]

    def _bursts(self, context: sumfw.Context) -> dict[str, float]:
        new = Counter(term for sentence in context.new for term in sentence.terms)
        read = Counter(term for sentence in context.history for term in sentence.terms)
        new_total, read_total = new.total(), read.total() + self.smoothing * len(new | read)
        p = {term: count / new_total for term, count in new.items()}
        q = {term: (read[term] + self.smoothing) / read_total for term in new}
        return {term: p[term] * math.log(p[term] / q[term]) for term in new}


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, type]:
    return {"burst": Burst}
