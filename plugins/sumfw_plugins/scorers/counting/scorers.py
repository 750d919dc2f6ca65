"""Scorers that count what a summary covers, and where it comes from."""

import attrs

from sumfw import Context
from sumfw.toolkit.concepts import concepts

from .counts import Summaries, Weights, covered, frequencies, mean_over_words, terms


@attrs.frozen
class Concepts:
    """The summed document frequency of the distinct concepts that a summary covers.

    A concept is a pair of adjacent stems, unless both are stop words. With under three
    documents, sentences are counted in place of documents.

    >>> import sumfw
    >>> news = ["Rain fell. The dam held.", "The dam held firm.", "Crews left."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Concepts(), sentences=1).text
    'The dam held firm.'

    It costs one pass over the text, and then one over each summary.

    After Gillick and Favre, 2009.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        return covered(context, summaries, concepts, _concept_frequencies)


@attrs.frozen
class Terms:
    """The summed document frequency of the distinct terms that a summary covers.

    With under three documents, sentences are counted in place of documents.

    >>> import sumfw
    >>> news = ["Rain fell. The dam held.", "Crews held the dam.", "The dam is old."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Terms(), sentences=1).text
    'Crews held the dam.'

    It costs one pass over the text, and then one over each summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        return covered(context, summaries, terms, _term_frequencies)


@attrs.frozen
class Position:
    """The mean, over a summary's words, of 1 / (1 + their sentence's position in its document).

    >>> import sumfw
    >>> news = ["The dam is safe. The rain is over.", "The roads are shut. The crews are gone."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Position(), sentences=2).text
    'The dam is safe.\\nThe roads are shut.'

    It costs one step for each sentence of a summary.
    """

    def score(self, context: Context, summaries: Summaries) -> list[float]:
        return mean_over_words(summaries, lambda sentence: 1 / (1 + sentence.position))


def _concept_frequencies(context: Context) -> Weights:
    return frequencies(context.new, concepts)


def _term_frequencies(context: Context) -> Weights:
    return frequencies(context.new, terms)
