import json
import math
import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.stats import rankdata

import sumfw
from sumfw_plugins.scorers.rankboost import model
from sumfw_plugins.scorers.rankboost.boosting import apply_stumps, boost
from sumfw_plugins.scorers.rankboost.scorer import BUNDLED
from support import STORY, cli, context_of

VERSION_1 = Path(__file__).with_name("fixtures") / "rankboost-model-1.json"
seeds = pytest.mark.parametrize("seed", range(5))


def margins_of(*lists):
    return [-np.subtract.outer(labels, labels) for labels in lists]


def problem(seed):
    """Three lists, whose labels rise with one feature and fall with another."""
    random = np.random.default_rng(seed)
    x = random.integers(0, 5, (24, 3)).astype(float)
    return x, margins_of(*(x[:, 0] - x[:, 1] + random.normal(size=24)).reshape(3, 8))


def scorer_of(path):
    return sumfw.create("scorer", {"name": "rankboost", "model": path})


def weigh_pairs(x, lists, stumps):
    """The distribution D over pairs after `stumps`, before it is normalised."""
    d, h = block_diag(*lists).clip(min=0), apply_stumps(stumps, x)
    return d / d.sum() * np.exp(h[:, None] - h)


def test_the_worked_example():
    x = np.array([[0, 1], [1, 0], [2, 2], [3, 1]], float)
    lists = np.sign(margins_of([0, 1, 2, 1]))
    (stump,) = boost(x, lists, 1)
    assert (stump.weight, weigh_pairs(x, lists, [stump]).sum()) == pytest.approx((math.log(2), 0.7))


@seeds
def test_each_round_takes_the_best_weak_ranker_by_brute_force(seed):
    x, lists = problem(seed)
    weak = [1.0 * (column > threshold) for column in x.T for threshold in range(5)]
    for rounds in range(5):
        before, after = boost(x, lists, rounds), boost(x, lists, rounds + 1)
        d = weigh_pairs(x, lists, before)
        r, h = max(
            (((d * (h - h[:, None])).sum() / d.sum(), h) for h in weak),
            key=lambda found: abs(found[0]),
        )
        added = apply_stumps(after, x) - apply_stumps(before, x)
        assert added == pytest.approx(math.atanh(r) * h, abs=1e-7)


@seeds
@pytest.mark.parametrize("positive", [False, True])
def test_the_loss_is_at_most_the_product_of_the_normalisers(seed, positive):
    x, lists = problem(seed)
    stumps = boost(x, lists, 30, positive)
    h = apply_stumps(stumps, x)
    loss = weigh_pairs(x, lists, [])[h <= h[:, None]].sum()
    assert loss <= weigh_pairs(x, lists, stumps).sum() < 1


@seeds
def test_the_constraint_keeps_each_total_weight_positive(seed):
    def least_weight(positive):
        return min(stump.weight for stump in boost(*problem(seed), 30, positive))

    assert least_weight(False) < 0 < least_weight(True)


def test_a_perfect_weak_ranker_gets_a_finite_weight():
    (stump,) = boost(np.array([[0.0], [1.0]]), margins_of([0, 1]), 200)
    assert 0 < stump.weight < 11 * 200


def test_boosting_ends_when_nothing_helps():
    assert not boost(np.ones((2, 1)), margins_of([0, 1]), 9)
    assert not boost(np.eye(2), margins_of([1, 1]), 9)


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=2))
def test_equal_scores_share_a_rank(scores):
    expected = (rankdata(scores, axis=0) - 1) / (len(scores) - 1)
    assert model.compute_ranks(np.array(scores, float)) == pytest.approx(expected)


def test_a_version_1_file_opens_and_means_what_it_meant():
    context = context_of("dam.\ndam holds.\ndam holds firm.", preprocessor="lines")
    scores = scorer_of(VERSION_1).score(context, [[s] for s in context.new])
    # The ranks are 0, .5, 1 by terms and 1, .5, 0 by position.
    assert scores == pytest.approx([0.25, 1 + 0.25, 1 + 0.5], abs=1e-5)


def test_a_version_2_file_opens_and_is_written_again_as_it_was():
    context = context_of("dam.\ndam holds.\ndam holds firm.", preprocessor="lines")
    path = VERSION_1.with_name("rankboost-model-2.json")
    scores = scorer_of(path).score(context, [[s] for s in context.new])
    # The anchor `terms` gives 3, 5 and 6, and `position` ranks them 1, .5, 0.
    assert scores == pytest.approx([12 * 3 / 6 + 0.25, 12 * 5 / 6 + 0.25, 12], abs=1e-5)
    assert json.loads(model.dumps(model.load(path), {})) == json.loads(path.read_text())


def test_a_model_from_before_sqrt_gives_the_scores_recorded_from_its_release():
    text = "dam dam dam flood.\ndam flood road.\nroad crew rain river.\nflood river dam road crew."
    context = context_of(text, preprocessor="lines")
    scorer = scorer_of(VERSION_1.with_name("rankboost-paper-0.1.0.json"))
    recorded = [-1.315998281, -1.913473292, -1.121639198, 0.0, -0.624128299, 0.937169164]
    found = scorer.score(context, list(combinations(context.new, 2)))
    assert found == pytest.approx(recorded, abs=1e-9)


def test_where_stumps_tie_the_ranks_decide():
    raw = np.column_stack([np.arange(9.0), np.zeros((9, 2))])
    *_, last, lower, higher = model.load(VERSION_1).apply(raw)
    assert higher > lower == pytest.approx(higher, abs=1e-5)
    assert last < lower


def test_a_model_survives_its_file_and_a_pickle(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(model.dumps(old := model.load(VERSION_1), {}))
    assert vars(model.load(path)) == vars(old)
    pickled = pickle.dumps(scorer_of(path))
    path.unlink()  # As on a worker that does not share the disk.
    context = context_of("dam.\ndam holds.", preprocessor="lines")
    summaries = [[s] for s in context.new]
    expected = scorer_of(VERSION_1).score(context, summaries)
    assert list(pickle.loads(pickled).score(context, summaries)) == list(expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_model_saved_by_an_editor_opens(tmp_path, encoding):
    path = tmp_path / "model.json"
    path.write_text(VERSION_1.read_text(), encoding, newline="\r\n")
    assert model.load(path).stumps == model.load(VERSION_1).stumps


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"features"', '"featu', "not JSON"),
        ("sumfw-rankboost", "other", "not a model"),
        ('"version": 1', '"version": 3', "version 3 is newer"),
        ('"version": 1', '"version": 2, "anchor": {"feature": 3, "weight": 1}', "`anchor` needs"),
        ('"version": 1', '"version": 2, "anchor": {"feature": 0}', "`anchor` needs"),
        ('"version": 1', '"version": "1"', "`version` must be"),
        ('"features"', '"others"', "`features` must be"),
        ('"features"', '"features": [], "others"', "no feature has a weight"),
        ("[1.0, 0.5]", "[1.0]", "features[0]"),
        ("[1.0, 0.5]", "[1.0, NaN]", "features[0]"),
        ("[1.0, 0.5]", '[1.0, "0.5"]', "features[0]"),
        ('"position"', '"readability"', "needs the scorer 'readability'"),
        ('"normalize"', '"normalise"', "did you mean 'normalize'"),
        ('"position"', '"rankboost", "model": "model.json"', "among its own features"),
    ],
)
def test_a_bad_model_is_named_with_its_cause(tmp_path, monkeypatch, old, new, cause):
    monkeypatch.chdir(tmp_path)
    Path("model.json").write_text(VERSION_1.read_text().replace(old, new))
    result = cli("run", STORY, "--scorer", "rankboost", "--set", "scorer.model=model.json")
    assert result.exit_code == 2
    assert "model.json" in result.stderr
    assert cause in result.stderr


def test_a_missing_file_or_a_pickle_is_refused_at_once(tmp_path):
    with pytest.raises(sumfw.UserError, match="No such file"):
        scorer_of(tmp_path / "model.json")
    (tmp_path / "model.pkl").write_bytes(pickle.dumps({"format": "sumfw-rankboost"}))
    with pytest.raises(sumfw.UserError, match="not JSON"):
        scorer_of(tmp_path / "model.pkl")


def test_making_the_default_scorer_opens_no_model(monkeypatch):
    monkeypatch.setattr(model, "load", None)
    assert sumfw.Pipeline().config["scorer"] == {"name": "rankboost"}


def test_a_feature_that_breaks_its_contract_is_blamed():
    class Short:
        def score(self, context, summaries):
            return [1.0]

    blend = model.Model([Short()], model.load(VERSION_1).stumps[:1])
    with pytest.raises(sumfw.PluginError, match=r"Short.* gave 1 scores where \d+ were due"):
        sumfw.summarize(STORY, selector="greedy", scorer=blend)


@pytest.mark.parametrize("config", [None, "rankboost-200", "rankboost-400"])
def test_the_bundled_models_work_at_once(config):
    pipeline = sumfw.Pipeline(config, selector={"name": "genetic", "summaries": 60})
    summary = pipeline.summarize(STORY)
    assert pipeline.budget.limit - 15 < summary.words <= pipeline.budget.limit
    assert sumfw.Pipeline(summary.pipeline).summarize(STORY).text == summary.text


def test_the_model_paper_never_prefers_a_lower_rank_and_reads_counts_by_their_roots():
    paper = model.load(BUNDLED["paper"])
    assert min(stump.weight for stump in paper.stumps) > 0
    assert [feature.sqrt for feature in paper.features] == [True] * 5
