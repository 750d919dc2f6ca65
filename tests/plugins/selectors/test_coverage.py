import json
import re
import subprocess
import sys
from itertools import chain, combinations

import attrs
import highspy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.selectors.coverage.program import best_cover
from sumfw_plugins.selectors.coverage.weights import weigh
from support import STORY, context_of, shared, story_task


@given(
    st.lists(
        st.tuples(st.sets(st.integers(0, 9), min_size=1), st.integers(1, 9)), min_size=2, max_size=8
    ),
    st.lists(st.integers(1, 20), min_size=10, max_size=10),
    st.integers(1, 20),
)
def test_the_cover_is_the_brute_force_optimum(offers, weights, limit):
    sets, costs = zip(*offers, strict=True)

    def weight(chosen):
        return sum(weights[item] for item in set().union(*(sets[j] for j in chosen)))

    def allowed(chosen):
        return sum(costs[j] for j in chosen) <= limit and not {0, 1} <= set(chosen)

    subsets = chain.from_iterable(combinations(range(len(sets)), k) for k in range(len(sets) + 1))
    weighted = [{item: weights[item] for item in items} for items in sets]
    cover = best_cover(weighted, costs, limit, [[0, 1]], nodes=1000)
    assert cover.optimal
    assert allowed(cover.chosen)
    assert weight(cover.chosen) == max(map(weight, filter(allowed, subsets)))


def test_a_program_may_use_highs_with_its_own_number_of_threads():
    for _ in range(2):
        own = highspy.Highs()
        own.setOptionValue("threads", 2)
        own.maximize(own.addBinary())
        assert own.getModelStatus() == highspy.HighsModelStatus.kOptimal
        assert best_cover([{"a": 1}, {"b": 2}], [1, 1], 1, [], nodes=10) == ([1], True)


def weights_of(new, ranks, read=()):
    context = context_of(new, read, preprocessor="lines")
    holdings = weigh(context, dict(zip(context.new, ranks, strict=True)), lead=3, read=0.7)
    return {unit: weight for held in holdings.values() for unit, weight in held.items()}


def test_a_concept_weighs_its_best_occurrence_in_each_document():
    new = ["old dam\nold dam road", "rain\nold dam mill\nfarm road", "farm road inn\nfarm road end"]
    assert weights_of(new, [0.5, 1, 1, 0.5, 0.2, 1, 0.1], read="farm road") == pytest.approx(
        {("old", "dam"): max(3 * 0.25, 1) + 0.25, ("farm", "road"): 0.7 * (0.04 + 3)}
    )


def test_with_under_three_documents_every_occurrence_counts():
    assert weights_of("old dam\nold dam road", [0.5, 1]) == {("old", "dam"): 3 * 0.25 + 1}


def test_a_sentence_that_is_pasted_into_several_articles_counts_once():
    pasted = "The dam, an earth embankment built in 1931, stands upstream of the town"
    new = [f"{pasted}.\nriver bursts", f"{pasted}.\nriver bursts again", f"{pasted} of Avery.\nsun"]
    context = sumfw.Pipeline(preprocessor="lines").context(
        context_of(new, preprocessor="lines").new
    )
    holdings = weigh(context, dict.fromkeys(context.new, 1), lead=3, read=0.7)
    assert not any(("earth", "embank") in held for held in holdings.values())


def test_where_no_pair_recurs_single_terms_do():
    assert weights_of("old dam\ndam road", [1, 1]) == {"dam": 4}


def test_of_equal_covers_the_better_ranked_is_chosen():
    text = "The dam held firm. The dam needs repairs."
    assert sumfw.summarize(text, query="repairs", sentences=1).text == "The dam needs repairs."


@pytest.mark.parametrize("query", ["volunteers", "bridge", "insurers"])
def test_a_narrow_query_is_answered(query):
    assert query in sumfw.summarize(STORY, query=query, words=60).text.lower()


def test_a_search_that_is_cut_short_still_fills_the_summary():
    summary = sumfw.Pipeline(selector={"name": "coverage", "nodes": 1}).run(story_task())
    assert 90 <= summary.words <= 100


def test_the_solver_prints_nothing():
    command = [sys.executable, "-m", "sumfw", "run", STORY, "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert json.loads(done.stdout)["diagnostics"]["selector"] == {"optimal": True}
    assert not done.stderr


def with_a_changed_figure(task, pipeline):
    """Plant in mid-article the earliest read sentence with a count, the count changed."""
    count = r"(?<![\w,.:-])(?!19\d\d|20\d\d)\d{2,3}(?= [a-z])"
    read = sorted(pipeline.analyse(task.history), key=lambda sentence: sentence.position)
    old = next(s for s in read if s.words <= 45 and re.search(count, s.text))
    planted = re.sub(count, lambda found: str(3 * int(found[0]) + 1), old.text, count=1)
    *others, last = task.documents
    sentences = pipeline.analyse([last])
    at = sentences[len(sentences) // 2].start
    edited = attrs.evolve(last, text=f"{last.text[:at]}{planted}\n\n{last.text[at:]}")
    return attrs.evolve(task, documents=[*others, edited]), planted, old


def changes_that_are_missed(tasks):
    pipeline = sumfw.Pipeline()
    for task in tasks:
        task, planted, old = with_a_changed_figure(task, pipeline)
        found = {pick.text: pick.status for pick in pipeline.run(task).sentences}
        if old.position == 0 and found.get(planted) != "changed":
            yield planted


def test_a_changed_central_figure_reaches_the_summary():
    assert not list(changes_that_are_missed([story_task(), story_task("flood in the valley")]))


def test_a_changed_central_figure_reaches_the_summary_of_real_news():
    tasks = sumfw.read_tasks(shared("corpora/multiling-en-update.jsonl"))
    assert not list(changes_that_are_missed(tasks))
