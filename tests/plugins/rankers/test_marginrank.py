import math
from functools import partial
from itertools import islice, product

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

import sumfw
from sumfw_plugins.rankers.marginrank.ranker import MarginRank
from sumfw_plugins.rankers.marginrank.solvers import is_global_minimum, solve_on_sphere
from support import context_of, cosine, shared, story_context, story_task, texts

weights = st.sampled_from([0, 0.015, 0.05, 0.5, 0.95])
deltas = st.sampled_from([0, 0.3, 0.6])
rankers = st.builds(MarginRank, weights, weights, weights, weights, deltas, st.just("position"))


@st.composite
def contexts(draw):
    query = draw(st.sampled_from([None, "dam road"]))
    context = context_of(draw(texts(2)), draw(texts(0)), query=query, preprocessor="lines")
    return context.choose(*context.new[: draw(st.integers(0, len(context.new) - 1))])


def equation_5_12(ranker, context, f):
    """The paper's sums, with the best slacks, and alpha1 f^2 for a sentence with no neighbour."""
    *others, candidates = groups = context.history, context.selected, context.candidates
    sentences = [s for group in groups for s in group]
    f = dict(zip(sentences, f, strict=True))
    cost = 0
    for group in groups:
        degree = {i: sum(cosine(i, j) for j in group if j is not i) for i in group}
        for i, j in product(group, group):
            if i is not j and cosine(i, j):
                gap = f[i] / math.sqrt(degree[i]) - f[j] / math.sqrt(degree[j])
                cost += ranker.alpha1 / 2 * cosine(i, j) * gap**2
        cost += ranker.alpha1 * sum(f[i] ** 2 for i in group if not degree[i])
    for group in others:
        w = {(i, j): cosine(i, j) for i, j in product(group, candidates)}
        w = {pair: value for pair, value in w.items() if value and value >= ranker.delta - 1e-12}
        degree = {s: sum(value for pair, value in w.items() if s in pair) for s in sentences}
        for (i, j), value in w.items():
            gap = f[i] / math.sqrt(degree[i]) - f[j] / math.sqrt(degree[j])
            cost += value * (ranker.beta * max(0, -gap) ** 2 - ranker.alpha2 * gap**2)
    p = {s: cosine(s, context.query) if context.query else 1 / (1 + s.position) for s in sentences}
    length = math.hypot(*p.values())
    return cost + ranker.alpha3 * sum((f[s] - p[s] / length) ** 2 for s in sentences)


def compute_cost(problem, f):
    """The cost as the solvers have it, with the slacks eliminated."""
    hinge, misfit = np.maximum(problem.edges @ f, 0), f - problem.p
    quadratic = f @ problem.apply_quadratic(f)
    return quadratic + problem.beta * hinge @ hinge + problem.alpha3 * misfit @ misfit


@settings(max_examples=25)
@given(rankers, contexts(), st.integers(0, 99))
def test_the_cost_is_the_papers_double_sum(ranker, context, seed):
    problem = ranker.build_problem(context)
    f = np.random.default_rng(seed).normal(size=len(problem.p))
    assert compute_cost(problem, f) == pytest.approx(equation_5_12(ranker, context, f), abs=1e-10)


@settings(max_examples=25)
@given(rankers, contexts(), st.integers(0, 99))
def test_the_gradient_is_the_finite_differences(ranker, context, seed):
    problem = ranker.build_problem(context)
    f = np.random.default_rng(seed).normal(size=len(problem.p))
    steps = 1e-6 * np.eye(len(f))
    differences = [
        (compute_cost(problem, f + step) - compute_cost(problem, f - step)) / 2e-6 for step in steps
    ]
    assert problem.compute_gradient(f) == pytest.approx(differences, abs=1e-6)


@settings(max_examples=25)
@given(rankers, contexts())
def test_no_restart_beats_a_certified_answer(ranker, context):
    problem = ranker.build_problem(context)
    starts = np.random.default_rng(0).normal(size=(5, len(problem.p)))
    found = [solve_on_sphere(problem, start, 1e-8, 2000) for start in starts]
    least = min(compute_cost(problem, solution.f) for solution in found)
    for f, converged, _ in found:
        assert np.linalg.norm(f) == pytest.approx(1)
        if converged and is_global_minimum(problem, f):
            assert compute_cost(problem, f) <= least + 1e-9


@settings(max_examples=25)
@given(rankers, contexts())
def test_the_certificate_agrees_with_the_least_eigenvalue(ranker, context):
    problem = ranker.build_problem(context)
    f = solve_on_sphere(problem, problem.p, 1e-8, 2000).f
    matrix = np.array([problem.apply_quadratic(unit) for unit in np.eye(len(f))])
    least = np.linalg.eigvalsh(matrix)[0] + problem.alpha3 - f @ problem.compute_gradient(f) / 2
    assert is_global_minimum(problem, f) == (least > 0) or 0 < least < 1e-4


def test_a_local_minimum_is_not_certified():
    problem = MarginRank(alpha2=0.9, beta=0, alpha3=0.01).build_problem(story_context("flood"))
    starts = np.random.default_rng(0).normal(size=(12, len(problem.p)))
    found = sorted(
        (solve_on_sphere(problem, s, 1e-8, 9000).f for s in starts),
        key=partial(compute_cost, problem),
    )
    assert compute_cost(problem, found[-1]) > compute_cost(problem, found[0]) + 1e-6
    assert is_global_minimum(problem, found[0])
    assert not is_global_minimum(problem, found[-1])


def assert_solvers_agree(context):
    fast = MarginRank().rank(context)
    assert context.diagnostics["ranker"]["certified"]
    assert MarginRank(solver="lagrangian").rank(context) == pytest.approx(fast, abs=1e-4)
    assert context.diagnostics["ranker"]["converged"]


@pytest.mark.parametrize("query", [None, "flood damage to the bridge"])
@pytest.mark.parametrize("chosen", [0, 2])
def test_the_solvers_agree(query, chosen):
    context = story_context(query)
    assert_solvers_agree(context.choose(*context.new[:chosen]))


def test_the_lagrangians_step_changes_its_work_and_not_its_answer():
    products = set()
    for step in (1, 2, 100):
        context = story_context()
        scores = MarginRank(solver="lagrangian", step=step).rank(context)
        products.add(context.diagnostics["ranker"]["products"])
        assert scores == pytest.approx(MarginRank().rank(context), abs=1e-4)
    assert len(products) == 3


def test_the_solvers_agree_on_real_news():
    for task in islice(sumfw.read_tasks(shared("corpora/multiling-en-update.jsonl")), 3):
        assert_solvers_agree(context_of(task.documents, task.history, query=task.query))


@pytest.mark.parametrize("query", [None, "flood damage to the bridge"])
def test_without_suppression_it_ranks_as_manifold_ranking(query):
    context = story_context(query)
    manifold = sumfw.create("ranker", "manifoldrank").rank(context)
    assert spearmanr(MarginRank(alpha2=0, beta=0).rank(context), manifold).statistic > 0.97


def test_a_cookie_banner_does_not_rank_high():
    first, *others = story_task().documents
    page = attrs.evolve(first, text=f"Cookies personalise advertising.\n\n{first.text}")
    context = context_of([page, *others])
    assert context.new[0].text.startswith("Cookies")
    scores = MarginRank().rank(context)
    assert scores[0] < np.median(scores)


def test_a_sentence_like_a_read_one_is_suppressed():
    new = "The dam cracked near the town.\nThe road cracked near the town."
    settings = {"preprocessor": "lines", "query": "cracked town"}
    for read, order in [("The old dam is near.", [0, 1]), ("The old road is near.", [1, 0])]:
        assert MarginRank().rank(context_of(new, read, **settings)).argsort().tolist() == order


@pytest.mark.parametrize("strategy", ["separate", "incorporate"])
def test_warm_rounds_score_as_cold_ones(strategy):
    selector = {"name": "updatesum", "strategy": strategy}

    class Cold:
        def rank(self, context):
            return MarginRank(prior="position").rank(attrs.evolve(context, cache={}))

    warm, cold = (
        sumfw.Pipeline(ranker=ranker, selector=selector, filters=[]).run(story_task("flood"))
        for ranker in (MarginRank(prior="position"), Cold())
    )
    assert warm.text == cold.text
    assert warm.diagnostics["ranker"]["certified"]


def test_a_solve_that_stops_early_says_so(caplog):
    summary = sumfw.Pipeline(ranker=MarginRank(max_products=2)).run(story_task())
    assert summary.diagnostics["ranker"].items() >= {("converged", False), ("certified", False)}
    assert "did not converge" in caplog.text


def test_the_three_priors_differ():
    context = story_context()
    ranked = {tuple(MarginRank(prior=p).rank(context)) for p in ("position", "uniform", "centroid")}
    assert len(ranked) == 3


def test_the_news_prior_favours_what_is_clear_early_and_on_the_topic():
    context = context_of(["dam road\ndam road", "dam road", "cup"], preprocessor="lines")
    screening = sumfw.Screening(clarity={context.new[2]: 0.5})
    first, later, unclear, stray = (
        MarginRank().build_problem(attrs.evolve(context, screening=screening)).p
    )
    assert first > max(later, unclear, stray)
