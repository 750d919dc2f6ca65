"""The selector, which covers as much weight as fits, and its objective as a scorer."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count

import attrs
from numpy.typing import ArrayLike

import sumfw
from sumfw import Budget, Context, Ranker, Scorer, Sentence
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.ranking import best_first, is_mostly_known, rescaled

from . import beam, weights
from .program import Cover, Program, branch_and_bound, build_program
from .weights import Holdings, Weights

LOWEST_RANK = 0.05


@attrs.frozen
class Coverage:
    """Choose the sentences that cover the greatest weight of concepts within the limit.

    A concept is a pair of adjacent stems that recurs, and it counts once however many chosen
    sentences hold it. Its weight comes from the sentences that hold it: most from those that rank
    high, stand early and are surprising given the history. A changed fact gets a bonus, and so
    does an answer to a narrow query.

    >>> news = ["The dam held. Rain fell.", "The old dam held.", "Crews say the dam held."]
    >>> sumfw.summarize(news, selector=Coverage(), words=3).text
    'The dam held.'

    It costs one ranking and an integer program over the best `candidates`. The diagnostics say
    whether the choice among those was proved `optimal` within `nodes`.

    The paper weighs a concept by its number of documents; here the ranker and the history count.

    After Gillick and Favre, 2009.
    """

    lead: float = sumfw.option(
        3.0, "The factor for a document's first sentence; it fades with the position.", minimum=0
    )
    read: float = sumfw.option(0.7, "The factor for a concept that was read.", minimum=0)
    narrow: float = sumfw.option(
        0.25, "Favour a query's matches if they are under this share of all.", minimum=0, maximum=1
    )
    candidates: int = sumfw.option(150, "How many sentences enter the program.", minimum=1)
    nodes: int = sumfw.option(1000, "When branch and bound stops.", minimum=1, maximum=10**9)

    def select(
        self, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
    ) -> list[Sentence]:
        scores = ranker.rank(context)
        values, holdings = self.weigh(context, budget, scores)
        ranked = [sentence for sentence in best_first(context, scores) if sentence in holdings]
        chosen = self._cover(context, budget, {sentence: holdings[sentence] for sentence in ranked})
        for sentence in chosen:
            context.notes[sentence] = _explain(sentence, holdings[sentence])
        rest = sorted(ranked, key=lambda sentence: -values[sentence.original])
        # The last few words stay empty rather than go to a scrap or a near copy, unless all fits.
        leans = context.screening.leans
        worthy = (s for s in rest if s.original not in leans and not is_mostly_known(s, context))
        chosen = context.fill(budget, worthy, chosen)
        has_room = budget.left(chosen) >= max(map(budget.cost, chosen), default=0)
        filled = context.fill(budget, rest, chosen)
        return filled if has_room or not context.choose(*filled).eligible else chosen

    def weigh(
        self, context: Context, budget: Budget, scores: ArrayLike
    ) -> tuple[dict[Sentence, float], Holdings]:
        """Return each sentence's value and its weighted concepts, given the ranker's `scores`."""
        rank = dict(zip(context.candidates, rescaled(scores, LOWEST_RANK).tolist(), strict=True))
        values = weights.score_sentences(context, rank, self.lead)
        holdings = weights.weigh_concepts(context, values, self.read)
        shares = Counter(weights.favour_changes(context, rank))
        if context.query:
            shares.update(weights.favour_answers(context, self.narrow))
        weights.add_bonuses(holdings, budget, shares)
        return values, holdings

    def _cover(self, context: Context, budget: Budget, holdings: Holdings) -> list[Sentence]:
        """Return the best cover; of equal ones, that of the sentences first in `holdings`."""
        promise = {
            sentence: weight / math.sqrt(max(1, cost))
            for sentence, held in holdings.items()
            if (weight := sum(held.values())) > 0
            and (cost := budget.cost(sentence)) <= budget.capacity
        }
        best = set(sorted(promise, key=lambda sentence: -promise[sentence])[: self.candidates])
        if not best:
            return []
        leans = context.screening.leans
        needed = {leans.get(sentence.original) for sentence in best}
        needed |= {leans.get(sentence) for sentence in needed if sentence}
        pool = dict(zip((s for s in holdings if s in best or s.original in needed), count()))
        forms = defaultdict(list)
        for sentence, j in pool.items():
            forms[sentence.original].append(j)
        groups = ([pool[s] for s in group if s in pool] for group in context.screening.conflicts)
        program = build_program(
            sets=[holdings[sentence] for sentence in pool],
            costs=[budget.cost(sentence) for sentence in pool],
            limit=budget.capacity,
            conflicts=[group for group in groups if len(group) > 1],
            needs=[(j, forms[leans[s.original]]) for s, j in pool.items() if s.original in leans],
        )
        cover = solve(program, self.nodes)
        context.report("selector", optimal=cover.optimal)
        return [sentence for sentence, j in pool.items() if j in cover.chosen]


def solve(program: Program, nodes: int) -> Cover:
    """Return the beam search's cover if it is proved the best, and else improve on it.

    On news the search is over ten times as fast as branch and bound, and proves nine covers in ten.
    Alone it would not do: where many sentences need another, it can miss most of the weight.
    """
    cover = beam.search(program)
    return cover if cover.optimal else branch_and_bound(program, cover.chosen, nodes)


def _explain(sentence: Sentence, held: Weights) -> str:
    spelling = dict(zip(sentence.stems, sentence.tokens, strict=True))
    heaviest = sorted((u for u in held if u != sentence.text), key=lambda u: -held[u])[:4]
    phrases = (unit if isinstance(unit, tuple) else (unit,) for unit in heaviest)
    named = ", ".join(" ".join(spelling[str(stem)] for stem in phrase) for phrase in phrases)
    return f"covers what recurs: {named}" if named else "says what no other sentence does"


@attrs.frozen
class Objective:
    """The weight of the concepts that a summary covers, as the selector `coverage` weighs them.

    It is what that selector maximises under its default options and a limit in words.

    >>> news = ["The dam held. Rain fell.", "The old dam held.", "Crews say the dam held."]
    >>> sumfw.summarize(news, selector="genetic", scorer=Objective(), words=3).text
    'The dam held.'

    It costs one ranking, one pass over the text and the history, and then one over each summary.
    """

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> list[float]:
        key = self, context.history, context.candidates, context.rank().tobytes()
        find_held = context.cached(key, lambda: _index_concepts(context))
        scores = []
        for summary in summaries:
            held: Weights = {}
            for sentence in summary:
                held.update(find_held(sentence))
            scores.append(math.fsum(held.values()))
        return scores


def _index_concepts(context: Context) -> Callable[[Sentence], Weights]:
    """Return the function from any sentence, even one from outside, to its weighted concepts."""
    _, holdings = Coverage().weigh(context, Budget(1), context.rank())
    everything = {unit: weight for held in holdings.values() for unit, weight in held.items()}

    @cache
    def find_held(sentence: Sentence) -> Weights:
        known = holdings.get(sentence.original, everything)  # A form keeps some of its original's.
        units = *concepts(sentence), *sentence.terms, sentence.original.text
        return {unit: known[unit] for unit in units if unit in known}

    return find_held
