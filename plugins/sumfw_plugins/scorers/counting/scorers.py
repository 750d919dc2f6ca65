"""Scorers that add up what a summary covers, or average a value over its words."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

import attrs

import sumfw
from sumfw import Sentence
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.ranking import rescaled

Summaries = Sequence[Sequence[Sentence]]
Weights = Mapping[Hashable, float]


class _Cover:
    """Scores a summary by the summed weight of its distinct units."""

    def list_units(self, sentence: Sentence) -> Iterable[Hashable]:
        return sentence.terms

    def weigh_units(self, context: sumfw.Context) -> Weights:
        """Return how many documents hold each unit; with under three, how many sentences do."""
        documents = defaultdict(list)
        for sentence in context.new:
            documents[id(sentence.document)].append(sentence)
        places = documents.values() if len(documents) >= 3 else ([s] for s in context.new)
        held = (set().union(*map(self.list_units, place)) for place in places)
        return Counter(chain.from_iterable(held))

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        def make_lookup() -> Callable[[Sentence], Weights]:
            weights = self.weigh_units(context)
            return cache(lambda s: {unit: weights.get(unit, 0) for unit in self.list_units(s)})

        weights_in = context.cached((self, context.history, context.new), make_lookup)
        scores = []
        for summary in summaries:
            held: dict[Hashable, float] = {}
            for sentence in summary:
                held |= weights_in(sentence)
            scores.append(sum(held.values()))
        return scores


def _average_over_words(summaries: Summaries, value: Callable[[Sentence], float]) -> list[float]:
    """Return each summary's mean of `value`, weighted by sentence length; 0 if it is empty."""
    return [
        sum([s.words * value(s) for s in summary]) / (sum([s.words for s in summary]) or 1)
        for summary in summaries
    ]


@attrs.frozen
class Concepts(_Cover):
    """The summed document frequency of the distinct concepts that a summary covers.

    A concept is a pair of adjacent stems, unless both are stop words. With under three
    documents, sentences are counted in place of documents.

    >>> news = ["Rain fell. The dam held.", "The dam held firm.", "Crews left."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Concepts(), sentences=1).text
    'The dam held firm.'

    It costs one pass over the text, and then one over each summary.

    After Gillick and Favre, 2009.
    """

    def list_units(self, sentence: Sentence) -> Iterable[Hashable]:
        return concepts(sentence)


@attrs.frozen
class Terms(_Cover):
    """The summed document frequency of the distinct terms that a summary covers.

    With under three documents, sentences are counted in place of documents.

    >>> news = ["Rain fell. The dam held.", "Crews held the dam.", "The dam is old."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Terms(), sentences=1).text
    'Crews held the dam.'

    It costs one pass over the text, and then one over each summary.
    """


@attrs.frozen
class Position:
    """The mean, over a summary's words, of 1 / (1 + their sentence's position in its document).

    >>> news = ["The dam is safe. The rain is over.", "The roads are shut. The crews are gone."]
    >>> sumfw.summarize(news, selector="greedy", scorer=Position(), sentences=2).text
    'The dam is safe.\\nThe roads are shut.'

    It costs one step for each sentence of a summary.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        return _average_over_words(summaries, lambda sentence: 1 / (1 + sentence.position))


@attrs.frozen
class Rank:
    """The mean, over a summary's words, of the ranker's score for their sentence.

    The scores are scaled to run from 0 to 1. A sentence from outside the new text scores 0.

    >>> news = "The dam is safe. The rain is over."
    >>> sumfw.summarize(news, ranker="lead", selector="greedy", scorer=Rank(), sentences=1).text
    'The dam is safe.'

    It costs one ranking.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        rank = dict(zip(context.candidates, rescaled(context.rank()).tolist(), strict=True))
        return _average_over_words(summaries, lambda sentence: rank.get(sentence.original, 0))


@attrs.frozen
class Unread(Concepts):
    """Like `concepts`, but a concept that the history holds counts for nothing.

    >>> greedy = {"name": "greedy", "focus": False}
    >>> pipeline = sumfw.Pipeline(selector=greedy, scorer=Unread(), sentences=1, filters=[])
    >>> pipeline.summarize("The old dam held. Roads shut.", read="The old dam held.").text
    'Roads shut.'

    It costs one pass over the text and the history, and then one over each summary.
    """

    def weigh_units(self, context: sumfw.Context) -> Weights:
        read = set().union(*map(concepts, context.history))
        return {unit: n for unit, n in super().weigh_units(context).items() if unit not in read}


@attrs.frozen
class Surprise(_Cover):
    """How much more common a summary's distinct terms are in the new text than in the history.

    A term that n new sentences hold, where the history would lead one to expect m, adds
    log(n / (1 + m)) if that is positive. So a term must occur in two sentences to count.

    >>> greedy = {"name": "greedy", "focus": False}
    >>> pipeline = sumfw.Pipeline(selector=greedy, scorer=Surprise(), sentences=1, filters=[])
    >>> pipeline.summarize("The dam held. A bridge fell. The bridge is old.", read="A dam.").text
    'A bridge fell.'

    It costs one pass over the text and the history, and then one over each summary.
    """

    def weigh_units(self, context: sumfw.Context) -> Weights:
        now, before = (
            Counter(chain.from_iterable(set(sentence.terms) for sentence in sentences))
            for sentences in (context.new, context.history)
        )
        scale = len(context.new) / (len(context.history) or 1)
        return {term: max(0, math.log(n / (1 + scale * before[term]))) for term, n in now.items()}


@attrs.frozen
class Novelty:
    """The mean, over a summary's words, of how much of their sentence the judge finds unknown.

    It reads the verdicts of the filter `unread`. A sentence with no verdict is all unknown.

    It costs one step for each sentence of a summary.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        def get_unknown_share(sentence: Sentence) -> float:
            verdict = context.screening.verdicts.get(sentence.original)
            return 1 - verdict.known if verdict else 1

        return _average_over_words(summaries, get_unknown_share)


@attrs.frozen
class Query:
    """The mean, over a summary's words, of their sentence's similarity to the query.

    With no query every summary scores 0, and so does a sentence from outside the new text.

    >>> news = "The dam is safe. The roads are shut."
    >>> sumfw.summarize(news, query="roads", selector="greedy", scorer=Query(), sentences=1).text
    'The roads are shut.'

    It costs one pass over the text, and then one step for each sentence of a summary.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        def compare_with_query() -> dict[Sentence, float]:
            relevance = context.graph.relevance(context.rows(context.new))
            return dict(zip(context.new, relevance.tolist(), strict=True))

        match = context.cached((self, context.new), compare_with_query) if context.query else {}
        return _average_over_words(summaries, lambda sentence: match.get(sentence.original, 0))


@attrs.frozen
class Variety:
    """The share of a summary's terms that are distinct: 1 if it repeats none.

    It costs one pass over each summary.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        used = ([term for s in summary for term in s.terms] for summary in summaries)
        return [len(set(terms)) / len(terms) if terms else 0 for terms in used]


@attrs.frozen
class Clarity:
    """The mean, over a summary's words, of how well their sentence reads alone.

    It reads the findings of the filter `wellformed`. A sentence with no finding counts as 1.

    It costs one step for each sentence of a summary.
    """

    def score(self, context: sumfw.Context, summaries: Summaries) -> list[float]:
        clarity = context.screening.clarity
        return _average_over_words(summaries, lambda sentence: clarity.get(sentence.original, 1))
