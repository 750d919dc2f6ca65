import math
from itertools import combinations

import attrs
import pytest
from hypothesis import given, settings

import sumfw
from sumfw import Budget
from sumfw_plugins.scorers.rankboost.training import UPDATE_FEATURES
from support import context_of, cosine, story_context, story_task, texts


@attrs.define
class Longest:
    calls: int = 0

    def rank(self, context):
        self.calls += 1
        return [sentence.words for sentence in context.candidates]


def score(name, context, *summaries):
    return sumfw.create("scorer", name).score(context, summaries)


def test_rank_is_the_mean_of_the_configured_rankers_scores_and_asks_it_once():
    ranker = Longest()
    context = context_of("dam\nroad crew\nrain town farm", preprocessor="lines", ranker=ranker)
    one, two, three = context.new
    assert score("rank", context, [one, three], []) == [(1 * 0 + 3 * 1) / 4, 0]
    assert score("rank", context, [two]) == [0.5]
    assert ranker.calls == 1


def test_a_scorer_hears_the_ranker_of_the_pipeline_that_selects():
    context = context_of("dam\nroad crew\nrain town farm", preprocessor="lines")
    pipeline = sumfw.Pipeline(selector="greedy", scorer="rank", sentences=1)
    found = [pipeline.replace(ranker=each).select(context).text for each in ("lead", Longest())]
    assert found == ["dam", "rain town farm"]


def test_unread_and_surprise_give_nothing_for_what_was_read():
    context = context_of("dam holds\nroad shut\nroad shut", "dam holds", preprocessor="lines")
    known, fresh = [context.new[0]], [context.new[1]]
    assert score("unread", context, known, fresh) == [0, 2]
    assert score("surprise", context, known, fresh) == pytest.approx([0, 2 * math.log(2)])


def test_novelty_query_and_clarity_each_prefer_their_own_kind_of_sentence():
    context = story_context("bridge repairs", filters=["wellformed", "unread"])
    found = context.screening
    merits = {
        "novelty": lambda sentence: -found.verdicts[sentence].known,
        "query": lambda sentence: cosine(sentence, context.query),
        "clarity": found.clarity.get,
    }
    for name, merit in merits.items():
        worst, *_, best = sorted(context.eligible, key=merit)
        low, mixed, high = score(name, context, [worst], [worst, best], [best])
        assert 0 <= low < mixed < high <= 1


def test_variety_falls_when_terms_repeat():
    context = context_of("dam road\nthe dam crew\nrain", preprocessor="lines")
    assert score("variety", context, context.new[:2], context.new[1:], []) == [3 / 4, 1, 0]


@settings(max_examples=15)
@given(texts(2), texts(1))
def test_the_selector_coverage_finds_the_brute_force_optimum_of_the_scorer(new, read):
    context, budget = context_of(new, read, preprocessor="lines", query="dam"), Budget(5)
    allowed = [
        each
        for size in range(6)
        for each in combinations(context.new, size)
        if budget.left(each) >= 0 and not any(context.rivals(s) & set(each) for s in each)
    ]
    pipeline = sumfw.Pipeline()
    chosen = pipeline.selector.select(context, budget, pipeline.ranker, None)
    best = max(score("coverage", context, *allowed))
    assert score("coverage", context, chosen) == pytest.approx([best], rel=1e-5)


@pytest.mark.parametrize("name", UPDATE_FEATURES)
def test_each_can_lead_a_search_alone_even_among_rewritten_sentences(name):
    selector = {"name": "genetic", "summaries": 80}
    pipeline = sumfw.Pipeline(selector=selector, scorer=name, rewriters=["trim"])
    assert 70 < pipeline.run(story_task("flood damage")).words <= 100
