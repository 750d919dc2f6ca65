"""Scorers that heed the history, the query, the ranker or the filters."""

import math
from collections import Counter
from itertools import chain

import attrs

from sumfw import Context, Sentence
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.ranking import rescaled

from .counts import Summaries, Weights, covered, frequencies, mean_over_words, terms


@attrs.frozen
class Rank:
    """The mean, over a summary's words, of the ranker's score for their sentence.

    The scores are scaled to run from 0 to 1. A sentence from outside the new text scores 0.

    >>> import sumfw
    >>> news = "The dam is safe. The rain is over."
    >>> sumfw.summarize(news, ranker="lead", selector="greedy", scorer=Rank(), sentences=1).text
    'The dam is safe.'

    It costs one ranking.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        rank = dict(zip(context.candidates, rescaled(context.rank()).tolist(), strict=True))
        return mean_over_words(summaries, lambda sentence: rank.get(sentence.original, 0))


@attrs.frozen
class Unread:
    """Like `concepts`, but a concept that the history holds counts for nothing.

    >>> import sumfw
    >>> news, read = "The old dam held firm. The road is shut.", "Crews say the old dam held firm."
    >>> pipeline = sumfw.Pipeline(filters=[])
    >>> context = pipeline.context(*(pipeline.analyse([sumfw.Document(t)]) for t in (news, read)))
    >>> Unread().score(context, [[sentence] for sentence in context.new])
    [0, 3]

    It costs one pass over the text and the history, and then one over each summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        return covered(context, summaries, concepts, _unread_frequencies)


@attrs.frozen
class Surprise:
    """How much more common a summary's distinct terms are in the new text than in the history.

    A term that n new sentences hold, where the history would lead one to expect m, adds
    log(n / (1 + m)) if that is positive. So it must recur to count.

    >>> import sumfw
    >>> news, read = "The dam held. A bridge fell. The bridge is old.", "The dam is old."
    >>> pipeline = sumfw.Pipeline(filters=[])
    >>> context = pipeline.context(*(pipeline.analyse([sumfw.Document(t)]) for t in (news, read)))
    >>> [round(score, 2) for score in Surprise().score(context, [[s] for s in context.new])]
    [0, 0.69, 0.69]

    It costs one pass over the text and the history, and then one over each summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        return covered(context, summaries, terms, _log_ratios)


@attrs.frozen
class Novelty:
    """The mean, over a summary's words, of how much of their sentence the judge finds unknown.

    It reads the verdicts of the filter `unread`. A sentence with no verdict is all unknown.

    It costs one step for each sentence of a summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        def unknown(sentence: Sentence) -> float:
            verdict = context.screening.verdicts.get(sentence.original)
            return 1 - verdict.known if verdict else 1

        return mean_over_words(summaries, unknown)


@attrs.frozen
class Query:
    """The mean, over a summary's words, of their sentence's similarity to the query.

    With no query every summary scores 0, and so does a sentence from outside the new text.

    >>> import sumfw
    >>> news = "The dam is safe. The roads are shut."
    >>> sumfw.summarize(news, query="roads", selector="greedy", scorer=Query(), sentences=1).text
    'The roads are shut.'

    It costs one pass over the text, and then one step for each sentence of a summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        def similarities() -> dict[Sentence, float]:
            relevance = context.graph.relevance(context.rows(context.new))
            return dict(zip(context.new, relevance.tolist(), strict=True))

        match = context.cached((self, context.new), similarities) if context.query else {}
        return mean_over_words(summaries, lambda sentence: match.get(sentence.original, 0))


@attrs.frozen
class Variety:
    """The share of a summary's terms that are distinct: 1 if it repeats none.

    It costs one pass over each summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        told = ([*chain.from_iterable(map(terms, summary))] for summary in summaries)
        return [len(set(each)) / len(each) if each else 0 for each in told]


@attrs.frozen
class Clarity:
    """The mean, over a summary's words, of how well their sentence reads alone.

    It reads the findings of the filter `wellformed`. A sentence with no finding counts as 1.

    It costs one step for each sentence of a summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        clarity = context.screening.clarity
        return mean_over_words(summaries, lambda sentence: clarity.get(sentence.original, 1))


def _unread_frequencies(context: Context) -> Weights:
    frequency = frequencies(context.new, concepts)
    for concept in chain.from_iterable(map(concepts, context.history)):
        del frequency[concept]
    return frequency


def _log_ratios(context: Context) -> Weights:
    now, before = (
        Counter(chain.from_iterable(set(sentence.terms) for sentence in sentences))
        for sentences in (context.new, context.history)
    )
    scale = len(context.new) / (len(context.history) or 1)
    return {term: max(0, math.log(n / (1 + scale * before[term]))) for term, n in now.items()}
