"""Greedy and genetic search for the summary that a scorer likes best."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from random import Random
from types import SimpleNamespace
from typing import Literal

import attrs
import numpy as np
from numpy.typing import ArrayLike

import sumfw
from sumfw import Budget, Context, Ranker, Scorer, Sentence
from sumfw.toolkit.ranking import best_first

from .pool import Choice, Pool, take_best

PATIENCE = 200  # The search ends after about this many summaries in a row that it has seen.


@attrs.frozen
class Search:
    """The options that bound a search."""

    candidates: int = sumfw.option(
        200, "How many of the ranker's best sentences to draw on, or more if needed.", minimum=1
    )
    focus: bool = sumfw.option(
        True, "With a query or a history, draw only on the few best; a scorer may ignore both."
    )

    def build_pool(
        self, context: Context, budget: Budget, scores: ArrayLike, seed: Sequence[Sentence] = ()
    ) -> Pool:
        """Return the best sentences by the ranker's `scores`, and those of the summary `seed`."""
        focused = self.focus and (context.query or context.history)
        ranked = best_first(context, scores)
        if focused and context.query:  # A central sentence may outrank the query's matches.
            unrelated = context.graph.relevance(context.rows(ranked)) <= 0
            ranked = [ranked[i] for i in unrelated.argsort(kind="stable").tolist()]
        members = take_best(context, budget, ranked, 0 if focused else self.candidates) | {*seed}
        best = [sentence for sentence in ranked if sentence in members]
        standing = [s for s in best if s in seed and s.original not in context.screening.leans]
        return Pool(context, budget, best, kept=(standing or best)[:1] if focused else [])


@attrs.frozen
class Greedy(Search):
    """Add the sentence that gives the best-scoring summary, for as long as one fits.

    >>> news = ["The dam held.", "The old dam held.", "Both valley roads are shut."]
    >>> sumfw.summarize(news, selector=Greedy(), scorer="terms", sentences=2).text
    'The old dam held.\\nBoth valley roads are shut.'

    It costs one ranking, and scores up to `candidates` summaries for each sentence that it adds.

    The paper draws on every sentence and has no ranker; here the ranker names the candidates.

    After McDonald, 2007.
    """

    def select(
        self, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
    ) -> tuple[Sentence, ...]:
        pool = self.build_pool(context, budget, ranker.rank(context))
        chosen, scored = pool.fill([]), 0
        while larger := [tuple(sorted((*chosen, i))) for i in pool.list_additions(chosen)]:
            scores = scorer.score(context, [pool.get_sentences(choice) for choice in larger])
            chosen = larger[np.argmax(scores)]
            scored += len(larger)
        context.report("selector", candidates=len(pool.sentences), summaries=scored)
        return pool.get_sentences(chosen)


@attrs.frozen
class Genetic(Search):
    """Breed summaries, and return the one that the scorer likes best.

    A parent is drawn with fitness = population size - rank + 1. A child takes one random
    sentence, and then its two parents' sentences in random order while they fit. Parents and
    children are scored in one list, and the best of them survive. No summary is bred twice. With a
    query or a history, the first generation includes the summary of the selector `coverage`.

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
        scores, seed = ranker.rank(context), ()
        if self.start == "coverage" and (context.query or context.history):
            quiet = attrs.evolve(context, notes={}, diagnostics={})
            ranked = SimpleNamespace(rank=lambda _: scores)  # It saves ranking twice.
            seed = sumfw.create("selector", "coverage").select(quiet, budget, ranked, scorer)
        pool = self.build_pool(context, budget, scores, seed)
        breeder = _Breeder(pool, Random(context.seed))
        offspring = breeder.draw_founders(by_rank=self.start != "random")
        if seed:
            offspring = chain([pool.fill(sorted(pool.position[s] for s in seed))], offspring)
        alive: list[Choice] = []
        while True:
            wanted = min(self.population, self.summaries - len(breeder.seen))
            if not (newcomers := list(islice(breeder.skip_seen(offspring), wanted))):
                break
            alive = _sort_best_first(context, scorer, pool, alive + newcomers)[: self.population]
            offspring = breeder.breed(alive)
        context.report("selector", candidates=len(pool.sentences), summaries=len(breeder.seen))
        return pool.get_sentences(alive[0])


class _Breeder:
    """The random operators of the search, and the summaries that they have made so far."""

    def __init__(self, pool: Pool, random: Random) -> None:
        self.pool = pool
        self.random = random
        self.seen: set[Choice] = set()
        self.repeats = 0
        self.mutations = self._deal_sentences()

    def skip_seen(self, offspring: Iterator[Choice]) -> Iterator[Choice]:
        """Yield the summaries that are new, until too many in a row are not."""
        while self.repeats < PATIENCE + 2 * len(self.pool.sentences):
            choice = next(offspring)
            self.repeats = self.repeats + 1 if choice in self.seen else 0
            if not self.repeats:
                self.seen.add(choice)
                yield choice

    def draw_founders(self, by_rank: bool) -> Iterator[Choice]:
        """Yield random summaries for the first generation.

        With `by_rank`, the ranker's own comes first, and a sentence's odds are 1 / its rank.
        """
        ranked = self.pool.ranked
        if by_rank:
            yield self.pool.fill(ranked)
        odds = [1 / rank if by_rank else 1 for rank in range(1, len(ranked) + 1)]
        while True:
            waits = map(self.random.expovariate, odds)
            yield self.pool.fill(i for _, i in sorted(zip(waits, ranked, strict=True)))

    def breed(self, best_first: Sequence[Choice]) -> Iterator[Choice]:
        fitness = list(accumulate(range(len(best_first), 0, -1)))
        while True:
            mother, father = self.random.choices(best_first, cum_weights=fitness, k=2)
            # The more children in a row were seen before, the more random sentences are added.
            extra = self.random.choices(self.pool.ranked, k=min(self.repeats // 4, len(mother)))
            inherited = self._shuffle(sorted({*mother, *father}))
            child = self.pool.fill([*islice(self.mutations, 1), *extra, *inherited])
            yield self.pool.fill([*child, *self._shuffle(self.pool.list_additions(child))])

    def _deal_sentences(self) -> Iterator[int]:
        """Yield random sentences without end, each once before any comes again."""
        while self.pool.ranked:
            yield from self._shuffle(self.pool.ranked)

    def _shuffle(self, items: Sequence[int]) -> list[int]:
        draw = self.random.random
        return sorted(items, key=lambda _: draw())


def _sort_best_first(
    context: Context, scorer: Scorer, pool: Pool, choices: list[Choice]
) -> list[Choice]:
    """Return `choices` by falling score. Ties go to the summary with the earlier sentences."""
    choices = sorted(choices)
    if len(choices) == 1:
        return choices
    scores = np.asarray(scorer.score(context, [pool.get_sentences(choice) for choice in choices]))
    return [choices[i] for i in np.argsort(-scores, kind="stable").tolist()]
