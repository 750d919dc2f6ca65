"""How strongly each sentence speaks for the concepts that it holds."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain, repeat

from sumfw import Context, Sentence
from sumfw.toolkit.ranking import bearings, terms_by_document

SURPRISE = 2
FEW_TERMS = 2  # Added to a sentence's terms, so that a short one cannot be very surprising.


def values(context: Context, rank: Mapping[Sentence, float], lead: float) -> dict[Sentence, float]:
    """rank^2 x place x clarity x its document's bearing on the topic x exp(2 x surprise).

    A rewriter's forms are left out: they hold concepts, but are no evidence that these recur.
    """
    written = [sentence for sentence in context.candidates if not sentence.form_of]
    new, read = terms_by_document(written), terms_by_document(context.history)
    bearing, ratios = bearings(new), _log_ratios(new.values(), read.values())

    def value(sentence: Sentence) -> float:
        terms = dict.fromkeys(sentence.terms)
        surprise = sum(map(ratios.get, terms, repeat(0))) / (len(terms) + FEW_TERMS)
        return (
            rank[sentence] ** 2
            * (1 + (lead - 1) / (1 + sentence.position))
            * context.screening.clarity.get(sentence, 1)
            * bearing[id(sentence.document)]
            * math.exp(SURPRISE * surprise)
        )

    return {sentence: value(sentence) for sentence in written}


def _log_ratios(new: Collection[list[str]], read: Collection[list[str]]) -> dict[str, float]:
    """For each term of several new documents: their number, over the number that the read ones
    would lead one to expect, plus one."""
    if not read:
        return {}
    now, before = (Counter(chain.from_iterable(map(set, each))) for each in (new, read))
    scale = len(new) / len(read)
    return {term: math.log(n / (1 + scale * before[term])) for term, n in now.items() if n > 1}
