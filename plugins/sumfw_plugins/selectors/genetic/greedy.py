"""Greedy search."""

import attrs
import numpy as np

from sumfw import Budget, Context, Ranker, Scorer, Sentence

from .pool import Search


@attrs.frozen
class Greedy(Search):
    """Add the sentence that gives the best-scoring summary, for as long as one fits.

    >>> import sumfw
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
        pool = self.pool(context, budget, ranker.rank(context))
        chosen, scored = pool.kept, 0
        while larger := [tuple(sorted((*chosen, i))) for i in pool.additions(chosen)]:
            scores = scorer.score(context, [pool.summary(choice) for choice in larger])
            chosen = larger[np.argmax(scores)]
            scored += len(larger)
        context.report("selector", candidates=len(pool), summaries=scored)
        return pool.summary(chosen)
