"""Scorers that count what a summary covers, and where it comes from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain

import attrs

from sumfw import Context, Sentence
from sumfw.toolkit.concepts import concepts

Summaries = Sequence[Sequence[Sentence]]
Units = Callable[[Sentence], Iterable[Hashable]]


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

    def score(self, context: Context, summaries: Summaries) -> list[int]:
        return _covered(context, summaries, concepts)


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

    def score(self, context: Context, summaries: Summaries) -> list[int]:
        return _covered(context, summaries, _terms)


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
        return [
            sum([s.words / (1 + s.position) for s in summary])
            / (sum([s.words for s in summary]) or 1)
            for summary in summaries
        ]


def _terms(sentence: Sentence) -> Iterable[str]:
    return sentence.terms


def _covered(context: Context, summaries: Summaries, units: Units) -> list[int]:
    weights_in = context.cached((units, context.new), lambda: _weigher(context.new, units))
    scores = []
    for summary in summaries:
        covered: dict[Hashable, int] = {}
        for sentence in summary:
            covered |= weights_in(sentence)
        scores.append(sum(covered.values()))
    return scores


def _weigher(corpus: Sequence[Sentence], units: Units) -> Callable[[Sentence], dict[Hashable, int]]:
    """The function from a sentence to its units, each with its frequency in `corpus`."""
    documents = defaultdict(list)
    for sentence in corpus:
        documents[id(sentence.document)].append(sentence)
    places = documents.values() if len(documents) >= 3 else ([sentence] for sentence in corpus)
    frequency = Counter(chain.from_iterable(set().union(*map(units, place)) for place in places))
    return cache(lambda sentence: {unit: frequency[unit] for unit in units(sentence)})
