"""The selector's objective, as a scorer."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache

import attrs

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.concepts import concepts

from .selector import Coverage

Held = Mapping[Hashable, float]


@attrs.frozen
class Objective:
    """The weight of the concepts that a summary covers, as the selector `coverage` weighs them.

    It is what that selector maximises under its default options and a limit in words.

    >>> import sumfw
    >>> news = ["The dam held. Rain fell.", "The old dam held.", "Crews say the dam held."]
    >>> sumfw.summarize(news, selector="genetic", scorer=Objective(), words=3).text
    'The dam held.'

    It costs one ranking, one pass over the text and the history, and then one over each summary.
    """

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> list[float]:
        key = self, context.history, context.candidates, context.rank().tobytes()
        held_by = context.cached(key, lambda: _holder(context))
        scores = []
        for summary in summaries:
            held: dict[Hashable, float] = {}
            for sentence in summary:
                held.update(held_by(sentence))
            scores.append(math.fsum(held.values()))
        return scores


def _holder(context: Context) -> Callable[[Sentence], Held]:
    """The function from any sentence to the concepts that it holds, with their weights."""
    _, holdings = Coverage().weighed(context, Budget(1), context.rank())
    weights = {unit: weight for held in holdings.values() for unit, weight in held.items()}

    @cache
    def held_by(sentence: Sentence) -> Held:
        """A rewriter's form holds what it keeps of its original."""
        known = holdings.get(sentence.original, weights)
        units = *concepts(sentence), *sentence.terms, sentence.original.text
        return {unit: known[unit] for unit in units if unit in known}

    return held_by
