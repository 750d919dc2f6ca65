import math
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.scorers.rankboost import walks
from support import context_of, story_task

SLICES = {
    "f1": [1],
    "f2": [2, 3],
    "f3": [4, 5, 6],
    "f4": [7, 8, 9, 10],
    "f5": [11, 12, 13, 14, 15],
}
WORDS = ["dam", "river", "road", "bridge", "crew", "rain", "flood", "mayor"]
texts = st.lists(st.lists(st.sampled_from([*WORDS, "the"]), min_size=1, max_size=6), max_size=6)


def literal_matrix(sentences, vocabulary, steps, power=1):
    """F, entry by entry."""
    row = {term: i for i, term in enumerate(vocabulary)}
    n, frequency = np.zeros((len(row), len(row))), np.zeros(len(row))
    for sentence in sentences:
        for k, u in enumerate(sentence.terms):
            v = sentence.terms[(k + 1) % len(sentence.terms)]
            n[row[u], row[v]] += 1
            n[row[v], row[u]] += 1
            frequency[row[u]] += 1
    transfer = n / np.maximum(n.sum(axis=0), 1)
    return sum(np.linalg.matrix_power(transfer, i - 1) @ np.diag(frequency**power) for i in steps)


def literal_scores(summaries, corpus, steps, normalize, sqrt=False):
    vocabulary = sorted({t for text in (corpus, *summaries) for s in text for t in s.terms})
    theirs = literal_matrix(corpus, vocabulary, steps)
    mine = [literal_matrix(summary, vocabulary, steps, 0.5 if sqrt else 1) for summary in summaries]
    return [(f * theirs).sum() / ((normalize and np.linalg.norm(f)) or 1) for f in mine]


def lines(text):
    return "\n".join(" ".join(words) + "." for words in text)


def score(context, summaries, name, **options):
    return list(sumfw.create("scorer", {"name": name, **options}).score(context, summaries))


@pytest.fixture
def story():
    task = story_task()
    return context_of(task.documents[:2], task.history[:1])


@pytest.mark.parametrize(("name", "normalize"), [*zip(SLICES, cycle([True, False]), strict=False)])
def test_a_feature_equals_the_dense_literal_computation(story, name, normalize):
    summaries = [story.new[:3], story.new[2:20], story.history[:4], ()]
    for sqrt in (False, True):  # In one context, whose cache must keep them apart.
        expected = literal_scores(summaries, story.new, SLICES[name], normalize, sqrt)
        found = score(story, summaries, name, normalize=normalize, sqrt=sqrt)
        assert found == pytest.approx(expected, rel=1e-10)


@settings(max_examples=25)
@given(texts, texts, st.lists(st.integers(1, 9), min_size=1, max_size=4), st.booleans())
def test_any_slice_of_any_text_equals_it_too(corpus, outside, steps, normalize):
    context = context_of(lines(corpus), lines(outside), preprocessor="lines")
    summaries = [context.new[:2], context.history, (*context.history[:1], *context.new[1:])]
    expected = literal_scores(summaries, context.new, set(steps), normalize)
    found = score(context, summaries, "f1", slice=steps, normalize=normalize)
    assert found == pytest.approx(expected)


def test_features_that_share_a_context_agree_in_any_order(story):
    summaries = [story.new[i : i + 3] for i in range(7)]
    for n, name in enumerate(["f3", "f2", "f5", "f5", "f4", "f2"]):
        some = summaries[n : n + 2]
        expected = literal_scores(some, story.new, SLICES[name], False)
        assert score(story, some, name) == pytest.approx(expected)


def test_a_block_too_small_for_the_list_changes_no_score(story, monkeypatch):
    monkeypatch.setattr(walks, "MAX_TERMS", 45)
    summaries = [story.new[i : i + 2] for i in range(20)]
    expected = literal_scores(summaries, story.new, SLICES["f3"], False)
    assert score(story, summaries, "f3") == pytest.approx(expected)
    with pytest.raises(sumfw.UserError, match="over the limit of 45"):
        score(story, [story.new], "f3")


def test_each_column_converges_to_a_multiple_of_the_frequencies():
    text = (
        "dam road crew.\ncrew rain dam crew.\nflood road."  # Connected, with a ring of odd length.
    )
    number = {term: i for i, term in enumerate(["dam", "road", "crew", "rain", "flood"])}
    chain = walks.build_chain(
        walks.close_rings(number, *context_of(text, preprocessor="lines").new)
    )
    frequency = np.array([2, 2, 3, 1, 1])
    limit = np.outer(frequency, frequency) / frequency.sum()
    found = walks.sum_walks(chain, [(2,), (10,), (100,)], np.arange(5))
    near, nearer, nearest = (np.abs(a - limit).max() for a in found)
    assert near > nearer > 1e-9 > nearest


@pytest.mark.parametrize("name", [*SLICES, "concepts", "terms", "position"])
def test_sentence_order_does_not_matter(story, name):
    summary = story.new[:7]
    forward, backward = score(story, [summary, summary[::-1]], name)
    assert forward == pytest.approx(backward, rel=1e-12)
    assert forward > 0


def test_the_product_rewards_repetition_unless_damped():
    context = context_of("dam flood.\ndam flood.\nroad flood.\nroad dam.", preprocessor="lines")
    repeats, varied = context.new[:2], context.new[1:3]
    assert score(context, [repeats, varied], "f1") == [12, 11]
    normalised = score(context, [repeats, varied], "f1", normalize=True)
    assert normalised == pytest.approx([12 / math.sqrt(8), 11 / math.sqrt(6)])
    rooted = score(context, [repeats, varied], "f1", sqrt=True)
    assert rooted == pytest.approx([6 * math.sqrt(2), 5 + 3 * math.sqrt(2)])


@pytest.mark.parametrize("steps", [[], [0], [2, 101]])
def test_a_slice_out_of_range_is_refused(steps):
    with pytest.raises(sumfw.UserError, match="slice must list steps from 1 to 100"):
        sumfw.create("scorer", {"name": "f2", "slice": steps})


def test_concepts_and_terms_count_documents_and_cover_once():
    news = ["dam holds.\ndam holds firm.", "dam holds.", "road shut."]
    context = context_of(news, "dam bursts.", preprocessor="lines")
    summaries = [context.new[:1], context.new[:2], context.new[1:], context.history]
    assert score(context, summaries, "concepts") == [2, 2 + 1, 2 + 1 + 1, 0]
    assert score(context, summaries, "terms") == [4, 4 + 1, 4 + 1 + 2, 2]


def test_with_under_three_documents_sentences_are_counted():
    context = context_of("dam holds.\ndam holds firm.\nroad shut.", preprocessor="lines")
    assert score(context, [[s] for s in context.new], "concepts") == [2, 3, 1]


def test_position_is_weighted_by_length():
    context = context_of("dam holds.\nroad shut.\nrain falls again today.", preprocessor="lines")
    found = score(context, [context.new[::2], []], "position")
    assert found == pytest.approx([(2 / 1 + 4 / 3) / 6, 0])
