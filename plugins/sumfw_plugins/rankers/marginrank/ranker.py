"""The `marginrank` ranker: it turns a context into a problem, and solves it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Literal

import attrs
import numpy as np

import sumfw
from sumfw import Context, Sentence
from sumfw.toolkit.graph import Floats, Rows, inner, normalised, prior
from sumfw.toolkit.ranking import is_mostly_known, terms_by_document

from .problem import CrossEdges, Problem
from .solvers import is_global_minimum, solve_lagrangian, solve_on_sphere

# A read sentence's prior is this multiple of the root mean square of the new sentences' priors.
# With much less, the history would barely suppress, and a solution could seldom be certified.
READ = 0.7
_LEAST = 1e-9  # The prior is scaled to length 1, so it must not be all zeros.


@attrs.frozen
class MarginRank:
    """Rank new sentences by centrality and relevance, suppressed by what was read.

    The scores f minimise the paper's equation 5.12 on the unit sphere: alike sentences of one
    group score alike, f stays near the prior, and a candidate that resembles a read or selected
    sentence is pushed below it. The diagnostics say whether every solve `converged`, and was
    `certified` as the global minimum.

    >>> new = "The dam held on Monday. Crews now repair the flooded road. The road is flooded."
    >>> summary = sumfw.summarize(new, ranker=MarginRank(), query="flooded road", sentences=1)
    >>> summary.diagnostics["ranker"]["certified"]
    True

    A solve takes some tens of products with the graph, each linear in the size of the text.

    Unlike in the paper, a sentence with no neighbour in its group still pays alpha1 f^2 (or a
    cookie banner would rank first), a sentence that changes a read fact is not suppressed by the
    history, and there is a prior for when there is no query.

    From the MarginRank paper, sections 4 and 5.
    """

    alpha1: float = sumfw.option(0.95, "The weight of smoothness within a group.", minimum=0)
    alpha2: float = sumfw.option(0.015, "The push below similar read sentences.", minimum=0)
    alpha3: float = sumfw.option(0.05, "The weight of the prior.", minimum=0)
    beta: float = sumfw.option(0.03, "The cost of outranking a similar read sentence.", minimum=0)
    delta: float = sumfw.option(0.3, "The least similarity that suppresses.", minimum=0, maximum=1)
    prior: Literal["news", "position", "uniform", "centroid"] = sumfw.option(
        "news", "The prior when there is no query; `news` also weighs a query's by clarity."
    )
    solver: Literal["fast", "lagrangian"] = sumfw.option(
        "fast", "`lagrangian` is the paper's solver: slower, with the same answer."
    )
    tolerance: float = sumfw.option(1e-7, "The gradient's length at a solution.", minimum=1e-12)
    max_products: int = sumfw.option(2000, "When a descent gives up.", minimum=1)
    step: float = sumfw.option(
        2.0, "The paper's t, by which `lagrangian` raises its penalty.", minimum=1, maximum=100
    )

    def rank(self, context: Context) -> Floats:
        if not context.candidates:
            return np.zeros(0)
        state, problem = self._get_rounds(context), self.build_problem(context)
        rows = np.concatenate(_list_groups(context))
        start = state.f[rows] if state.f[rows].any() else _guess_solution(problem)
        solve = solve_on_sphere if self.solver == "fast" else partial(solve_lagrangian, t=self.step)
        f, converged, products = solve(problem, start, self.tolerance, self.max_products)
        state.f[rows] = f

        state.products += products
        state.converged &= converged
        state.certified = state.certified and converged and is_global_minimum(problem, f)
        context.report(
            "ranker",
            converged=state.converged,
            certified=state.certified,
            products=state.products,
            exact_edges=state.edges.exact,
        )
        if not converged:
            sumfw.warn("marginrank did not converge; raise ranker.max_products for exact scores")
        return f[problem.spans[-1]]

    def build_problem(self, context: Context) -> Problem:
        """Return equation 5.12 for the history, the selected sentences and the candidates."""
        state = self._get_rounds(context)
        *others, candidates = groups = _list_groups(context)
        p = state.prior[np.concatenate(groups)]
        return Problem(
            groups=[normalised(context.graph, rows) for rows in groups],
            cross=[state.edges.find_between(rows, candidates) for rows in others],
            p=p / np.sqrt(inner(p, p)),
            alpha1=self.alpha1,
            alpha2=self.alpha2,
            alpha3=self.alpha3,
            beta=self.beta,
        )

    def _get_rounds(self, context: Context) -> "_Rounds":
        key = self, len(context.history) + len(context.new)
        return context.cached(key, lambda: _Rounds(self, context))


class _Rounds:
    """What is kept between the rankings of one summary. Arrays are indexed by the graph's rows."""

    def __init__(self, ranker: MarginRank, context: Context) -> None:
        sentences = (*context.history, *context.new)
        rows = context.rows(sentences)
        self.prior, self.f = np.zeros((2, rows.max() + 1))
        if ranker.prior == "news":
            self.prior[rows] = _compute_news_prior(context)
        else:
            self.prior[rows] = prior(context, sentences, ranker.prior)
        self.edges = CrossEdges(context, ranker.delta, len(self.f))
        self.products, self.converged, self.certified = 0, True, True


def _list_groups(context: Context) -> list[Rows]:
    """Return the rows of the history (A), the selected (B') and the candidates (B*), if any."""
    groups = context.history, context.selected, context.candidates
    return [context.rows(group) for group in groups if group]


def _guess_solution(problem: Problem) -> Floats:
    """Return a starting point: the prior, moved far along sqrt(D), where smoothness is free."""
    guess = problem.p.copy()
    for group, span in zip(problem.groups, problem.spans, strict=True):
        if (volume := group.degree.sum()) > 0:
            smoothest = np.sqrt(np.maximum(group.degree, 0) / volume)
            guess[span] += 20 * inner(smoothest, guess[span]) * smoothest
    return guess


def _compute_news_prior(context: Context) -> Floats:
    """Return the prior of the history and then of the new sentences.

    A new one has clarity x relevance to the query. With no query it has
    clarity^2 x its document's topical weight / sqrt(1 + position). A near copy of a read sentence
    keeps only the share that is unknown.
    """
    clarity = np.maximum([context.screening.clarity.get(s, 1) for s in context.new], _LEAST)
    p = prior(context, context.new)
    if not context.query:
        p = np.sqrt(p) * clarity * _weigh_by_topic(context.new)
    p = p * clarity
    read = np.full(len(context.history), READ * np.sqrt(inner(p, p) / len(p)))
    verdicts = context.screening.verdicts
    known = [verdicts[s].known if is_mostly_known(s, context) else 0 for s in context.new]
    return np.append(read, p * np.maximum(1 - np.array(known), _LEAST))


def _weigh_by_topic(sentences: Sequence[Sentence]) -> list[float]:
    """Return each sentence's topical weight, which is above 0 and at most 1.

    It is the cosine between the term counts of its document and of all documents, divided by the
    greatest such cosine, to the power 1.5.
    """
    documents = terms_by_document(sentences)
    whole = Counter(chain.from_iterable(documents.values()))
    cosines = {
        document: (1 + sum(map(whole.__getitem__, terms))) / math.hypot(1, *Counter(terms).values())
        for document, terms in documents.items()
    }
    greatest = max(cosines.values())
    return [(cosines[id(sentence.document)] / greatest) ** 1.5 for sentence in sentences]
