"""Genetic search."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice
from random import Random
from typing import Literal, NamedTuple

import attrs
import numpy as np

import sumfw
from sumfw import Budget, Context, Ranker, Scorer, Selector, Sentence
from sumfw.toolkit.graph import Floats

from .pool import Choice, Pool, Search, is_update

PATIENCE = 200  # After this many known summaries in a row, there are next to no others.


@attrs.frozen
class Genetic(Search):
    """Breed summaries, and return the one that the scorer likes best.

    A parent is drawn with fitness = population size - rank + 1. A child takes one random
    sentence, and then its two parents' sentences in random order while they fit. Parents and
    children are scored in one list, and the best of them survive. No summary is met twice. With a
    query or a history, the first is that of the selector `coverage`.

    >>> news = ["The dam held.", "The old dam held.", "Both valley roads are shut."]
    >>> sumfw.summarize(news, selector=Genetic(), scorer="terms", sentences=2).text
    'The old dam held.\\nBoth valley roads are shut.'

    It costs one ranking, and scores about twice `summaries`; it stops early when a small input
    has no more. The pipeline's `seed` fixes every draw.

    The paper gives the fitness and the number of summaries, but not the operators, and it draws
    on every sentence; here the ranker names the candidates.

    From section V.C of the paper on ranking summaries.
    """

    summaries: int = sumfw.option(1500, "How many distinct summaries to explore.", minimum=1)
    population: int = sumfw.option(50, "How many survive each generation.", minimum=1)
    start: Literal["coverage", "ranker", "random"] = sumfw.option(
        "coverage",
        "The first generation: `random`, or favouring the `ranker`'s best sentences; with a query"
        " or a history, `coverage` adds that selector's summary to those.",
    )

    def select(
        self, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
    ) -> tuple[Sentence, ...]:
        scores = ranker.rank(context)
        seeded = self.start == "coverage" and is_update(context)
        seed = _by_coverage(context, budget, _Ranked(scores), scorer) if seeded else ()
        pool = self.pool(context, budget, scores, seed)
        breeder = _Breeder(pool, Random(context.seed))
        founders = breeder.founders(self.start != "random")
        if seed:
            founders = chain([pool.fill(pool.choice(seed))], founders)
        alive: list[Choice] = []
        while True:
            births = breeder.children(alive) if alive else founders
            wanted = min(self.population, self.summaries - len(breeder.seen))
            if not (young := list(islice(breeder.unseen(births), wanted))):
                break
            alive = _best_first(context, scorer, pool, alive + young)[: self.population]
        context.report("selector", candidates=len(pool), summaries=len(breeder.seen))
        return pool.summary(alive[0])


class _Ranked(NamedTuple):
    """A ranker that has its answer already."""

    scores: Sequence[float] | Floats

    def rank(self, context: Context) -> Sequence[float] | Floats:
        return self.scores


def _by_coverage(
    context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
) -> Sequence[Sentence]:
    """The default selector's summary, without its notes and diagnostics."""
    quiet = attrs.evolve(context, notes={}, diagnostics={})
    return _coverage().select(quiet, budget, ranker, scorer)


@cache
def _coverage() -> Selector:
    selector: Selector = sumfw.create("selector", "coverage")
    return selector


class _Breeder:
    """The random operators, and the summaries that they have given."""

    def __init__(self, pool: Pool, random: Random) -> None:
        self.pool = pool
        self.random = random
        self.seen: set[Choice] = set()
        self.misses = 0
        self.strangers = self._deck()

    def unseen(self, births: Iterator[Choice]) -> Iterator[Choice]:
        """The new ones among `births`, until patience runs out."""
        while self.misses < PATIENCE + 2 * len(self.pool):
            choice = next(births)
            self.misses = self.misses + 1 if choice in self.seen else 0
            if not self.misses:
                self.seen.add(choice)
                yield choice

    def founders(self, by_rank: bool) -> Iterator[Choice]:
        """Random summaries; `by_rank`, the ranker's own and then draws with odds of 1 / rank."""
        ranked = self.pool.ranked
        if by_rank:
            yield self.pool.fill(ranked)
        while True:
            waits = [
                self.random.expovariate(1 / rank if by_rank else 1)
                for rank in range(1, len(ranked) + 1)
            ]
            yield self.pool.fill(i for _, i in sorted(zip(waits, ranked, strict=True)))

    def children(self, best_first: Sequence[Choice]) -> Iterator[Choice]:
        fitness = list(accumulate(range(len(best_first), 0, -1)))
        while True:
            mother, father = self.random.choices(best_first, cum_weights=fitness, k=2)
            # The more often a child turns out to be known, the further the next one strays.
            strays = self.random.choices(self.pool.ranked, k=min(self.misses // 4, len(mother)))
            inherited = self._shuffled(sorted({*mother, *father}))
            child = self.pool.fill([*islice(self.strangers, 1), *strays, *inherited])
            yield self.pool.fill([*child, *self._shuffled(self.pool.additions(child))])

    def _deck(self) -> Iterator[int]:
        """Random sentences, dealt so that each gets its turn."""
        while self.pool.ranked:
            yield from self._shuffled(self.pool.ranked)

    def _shuffled(self, items: Sequence[int]) -> list[int]:
        draw = self.random.random
        return sorted(items, key=lambda _: draw())


def _best_first(
    context: Context, scorer: Scorer, pool: Pool, choices: list[Choice]
) -> list[Choice]:
    """Ties go to the summary with the earlier sentences."""
    choices = sorted(choices)
    if len(choices) == 1:
        return choices
    scores = np.asarray(scorer.score(context, [pool.summary(choice) for choice in choices]))
    return [choices[i] for i in np.argsort(-scores, kind="stable").tolist()]
