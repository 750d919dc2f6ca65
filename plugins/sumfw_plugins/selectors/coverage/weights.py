"""What each concept weighs, and which sentences hold it.

    value(sentence) = rank x (1 + (lead - 1) / (1 + position)) x exp(2 x surprise)
    weight(concept) = the sum over documents of the best value of a sentence that holds it

docs/quality.md has what each factor and each exception is worth.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.ranking import is_mostly_known, terms_by_document

Scores = Mapping[Sentence, float]
Weights = dict[Hashable, float]
Holdings = dict[Sentence, Weights]
"""For each sentence, the concepts that it holds, with their weights."""

SURPRISE = 2
FEW_TERMS = 2  # Added to a sentence's terms, so that a short one cannot be very surprising.
FEW_DOCUMENTS = 3  # Among fewer documents than this, news has little chance to recur.
FEW_LEADS = 3  # Among more articles than this, what only one lead says counts less.
CHANGE = 2  # A small edit to a central fact must outweigh the best of the rest.


def score_sentences(context: Context, rank: Scores, lead: float) -> dict[Sentence, float]:
    """Score each sentence. A concept's weight is summed from these scores.

    A rewriter's forms are left out: they hold concepts, but are no evidence that these recur.
    """
    written = [sentence for sentence in context.candidates if not sentence.form_of]
    values = {s: rank[s] * (1 + (lead - 1) / (1 + s.position)) for s in written}
    if context.history:
        ratios = _compare_rates(written, context.history)
        for sentence in written:
            terms = dict.fromkeys(sentence.terms)
            surprise = sum(map(ratios.get, terms, repeat(0))) / (len(terms) + FEW_TERMS)
            values[sentence] *= math.exp(SURPRISE * surprise)
    return values


def _compare_rates(new: Sequence[Sentence], read: Sequence[Sentence]) -> dict[str, float]:
    """Return log(n / (1 + e)) for each term of n > 1 new documents, where the read predict e."""
    documents = terms_by_document(new).values(), terms_by_document(read).values()
    now, before = (Counter(chain.from_iterable(map(set, each))) for each in documents)
    scale = len(documents[0]) / len(documents[1])
    return {term: math.log(n / (1 + scale * before[term])) for term, n in now.items() if n > 1}


def weigh_concepts(context: Context, values: Scores, read: float) -> Holdings:
    """Return the concepts of each eligible sentence. If no pair recurs, single terms stand in."""
    units: Callable[[Sentence], Iterable[Hashable]]
    for units in (concepts, lambda sentence: sentence.terms):
        held = {sentence: units(sentence) for sentence in values}
        if weights := _sum_recurring(held, values):
            break
    # An article may say only once what has happened, and does so in its lead.
    leads = [s for s in values if s.position == 0 and (s.document.date or s.document.title)]
    for lead in leads:
        for unit in held[lead]:
            weights.setdefault(unit, min(1, FEW_LEADS / len(leads)) * values[lead])

    # Pairs of stop words have no weight, so it is quicker not to sort them out.
    met = (pairwise(s.stems) if units is concepts else s.terms for s in context.history)
    unread = weights.copy()
    for unit in weights.keys() & chain.from_iterable(met):
        weights[unit] *= read
        del unread[unit]

    def hold(sentence: Sentence) -> Weights:
        """A sentence that is news only in a detail gets no credit for what was read."""
        counted = unread if is_mostly_known(sentence, context) else weights
        return {u: counted[u] for u in held.get(sentence) or units(sentence) if u in counted}

    return {sentence: hold(sentence) for sentence in context.eligible}


def _sum_recurring(held: Mapping[Sentence, Iterable[Hashable]], values: Scores) -> Weights:
    """Return the weights of the concepts in two documents or, among few, in two sentences."""
    by_document = len({id(sentence.document) for sentence in held}) >= FEW_DOCUMENTS
    places: dict[int, Weights] = defaultdict(dict)
    for sentence in sorted(held, key=values.__getitem__):
        place = id(sentence.document if by_document else sentence)
        places[place].update(zip(held[sentence], repeat(values[sentence])))
    counts = Counter(chain.from_iterable(places.values()))
    weights = {unit: 0.0 for unit, count in counts.items() if count > 1}
    for best in places.values():
        for unit in best.keys() & weights.keys():
            weights[unit] += best[unit]
    return weights


def add_bonuses(holdings: Holdings, budget: Budget, shares: Scores) -> None:
    """Add a bonus to each sentence. A share of 1 equals the best weight per word among them all."""
    if not shares:
        return
    rates = (sum(held.values()) / max(1, budget.cost(s.original)) for s, held in holdings.items())
    best_rate = max(rates, default=0) or 1
    for sentence, share in shares.items():
        if (held := holdings.get(sentence)) is not None:
            held[sentence.text] = share * best_rate * budget.cost(sentence.original)


def favour_changes(context: Context, rank: Scores) -> dict[Sentence, float]:
    """Return a bonus share for each changed fact, which is news though it does not recur.

    It is large only for a small edit to a central fact: one that ranks high, or was in a lead.
    """

    def share(new: Sentence, old: Sentence) -> float:
        a, b = set(new.stems), set(old.stems)
        central = max(rank[new], 1 / (1 + old.position))
        return CHANGE * central**2 * (2 * len(a & b) / (len(a) + len(b) or 1)) ** 4

    return {s: share(s.original, was) for s, was in context.screening.changed.items()}


def favour_answers(context: Context, narrow: float) -> dict[Sentence, float]:
    """Return a bonus share for each match of a narrow query, which what recurs would drown out."""
    relevance = context.graph.relevance(context.rows(context.new))
    written = np.array([not sentence.form_of for sentence in context.new])
    if not 0 < (matching := np.mean(relevance > 0, where=written)) < narrow:
        return {}
    shares = ((1 - (matching / narrow) ** 2) * relevance / relevance.max()).round(9).tolist()
    return {s: share for s, share in zip(context.new, shares, strict=True) if share}
