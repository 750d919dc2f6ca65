"""The selector: it weighs concepts by the ranker, and covers as much weight as fits."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count

import attrs
from numpy.typing import ArrayLike

import sumfw
from sumfw import Budget, Context, Ranker, Scorer, Sentence
from sumfw.toolkit.ranking import best_first, rescaled

from . import beam
from .program import Cover, Program, program
from .values import values
from .weights import Holdings, add_own_concepts, answer_shares, change_shares, weigh

LOWEST_RANK = 0.05


@attrs.frozen
class Coverage:
    """Choose the sentences that cover the greatest weight of concepts within the limit.

    A concept is a pair of adjacent stems that recurs, and it counts once however many chosen
    sentences hold it. Its weight comes from the sentences that hold it: most from those that rank
    high, stand early, read like a lead and are surprising given the history. A small edit to a read
    fact is a concept of its own, and so is an answer to a narrow query.

    >>> news = ["The dam held. Rain fell.", "The old dam held.", "Crews say the dam held."]
    >>> sumfw.summarize(news, selector=Coverage(), words=3).text
    'The dam held.'

    It costs one ranking and an integer program over the best `candidates`. A beam search solves
    that, and hands it to HiGHS if it cannot prove its answer. The diagnostics say whether the
    choice among those was proved `optimal` within `nodes`.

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
        value, holdings = self.weighed(context, budget, scores)
        ranked = best_first(context, scores)
        chosen = self._cover(context, budget, {s: holdings[s] for s in ranked if s in holdings})
        for sentence in chosen:
            context.notes[sentence] = _note(sentence, holdings)
        return context.fill(budget, sorted(ranked, key=lambda s: -_news(s, value, context)), chosen)

    def weighed(
        self, context: Context, budget: Budget, scores: ArrayLike
    ) -> tuple[dict[Sentence, float], Holdings]:
        """Each sentence's value, and the concepts that it holds, given the ranker's `scores`."""
        rank = dict(zip(context.candidates, rescaled(scores, LOWEST_RANK).tolist(), strict=True))
        value = values(context, rank, self.lead)
        holdings = weigh(context, value, self.read)
        shares = Counter(change_shares(context, rank))
        if context.query:
            shares.update(answer_shares(context, self.narrow))
        add_own_concepts(holdings, budget, shares)
        return value, holdings

    def _cover(self, context: Context, budget: Budget, holdings: Holdings) -> list[Sentence]:
        """The best cover; of equal ones, that of the sentences which come first in `holdings`."""
        promise = {
            sentence: weight / math.sqrt(max(1, budget.cost(sentence)))
            for sentence, held in holdings.items()
            if (weight := sum(held.values())) > 0 and budget.cost(sentence) <= budget.limit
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
        problem = program(
            sets=[holdings[sentence] for sentence in pool],
            costs=[budget.cost(sentence) for sentence in pool],
            limit=budget.limit,
            conflicts=[group for group in groups if len(group) > 1],
            needs=[(j, forms[leans[s.original]]) for s, j in pool.items() if s.original in leans],
        )
        cover = best_cover(problem, self.nodes)
        context.report("selector", optimal=cover.optimal)
        return [sentence for sentence, j in pool.items() if j in cover.chosen]


def _news(sentence: Sentence, value: Mapping[Sentence, float], context: Context) -> float:
    verdict = context.screening.verdicts.get(sentence)
    return value[sentence.original] * (1 - verdict.known if verdict else 1) ** 2


def best_cover(problem: Program, nodes: int) -> Cover:
    cover = beam.search(problem)
    if cover.optimal:
        return cover
    from . import highs

    return highs.solve(problem, cover.chosen, nodes)


def _note(sentence: Sentence, holdings: Holdings) -> str:
    held, spelling = holdings[sentence], dict(zip(sentence.stems, sentence.tokens, strict=True))
    heaviest = sorted((u for u in held if u != sentence.text), key=lambda u: -held[u])[:4]
    phrases = (unit if isinstance(unit, tuple) else (unit,) for unit in heaviest)
    named = ", ".join(" ".join(spelling[str(stem)] for stem in phrase) for phrase in phrases)
    return f"covers what recurs: {named}" if named else "says what no other sentence does"
