"""The two ways to score a summary here: add up what it covers, or average over its words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

from sumfw import Context, Sentence

Summaries = Sequence[Sequence[Sentence]]
Units = Callable[[Sentence], Iterable[Hashable]]
Weights = Mapping[Hashable, float]


def terms(sentence: Sentence) -> Iterable[str]:
    return sentence.terms


def frequencies(corpus: Sequence[Sentence], units: Units) -> Counter[Hashable]:
    """How many documents hold each unit or, with under three documents, how many sentences."""
    documents = defaultdict(list)
    for sentence in corpus:
        documents[id(sentence.document)].append(sentence)
    places = documents.values() if len(documents) >= 3 else ([sentence] for sentence in corpus)
    return Counter(chain.from_iterable(set().union(*map(units, place)) for place in places))


def covered(
    context: Context, summaries: Summaries, units: Units, weigh: Callable[[Context], Weights]
) -> list[float]:
    """The summed weight of each summary's distinct units. `weigh` is called once for a text."""

    def weigher() -> Callable[[Sentence], Weights]:
        weights = weigh(context)
        return cache(lambda sentence: {unit: weights.get(unit, 0) for unit in units(sentence)})

    weights_in = context.cached((weigh, context.history, context.new), weigher)
    scores = []
    for summary in summaries:
        held: dict[Hashable, float] = {}
        for sentence in summary:
            held |= weights_in(sentence)
        scores.append(sum(held.values()))
    return scores


def mean_over_words(summaries: Summaries, value: Callable[[Sentence], float]) -> list[float]:
    """The mean of the sentences' values, weighted by their lengths; 0 for an empty summary."""
    return [
        sum([s.words * value(s) for s in summary]) / (sum([s.words for s in summary]) or 1)
        for summary in summaries
    ]
