import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
import sumfw.testing
from sumfw_plugins.judges.nli import entailment
from sumfw_plugins.judges.nli.judge import ENGLISH_MODEL, Nli
from support import STORY, cli, context_of, texts

READ = "Police ordered the evacuation of the villages below the dam after inspectors found a leak."
REWORDED = "Police made people leave their homes in villages near the dam."
OTHER_NEWS = "Police arrested armed looters in empty villages near the dam."
RETOLD = "After inspectors found a leak, the villages were evacuated."
ADDS = f"{READ[:-1]} near the spillway gate."
CHANGED = READ.replace("a leak", "no leak")
UNRELATED = "Rovers won the cup on Saturday."


def cases(*new, language="en"):
    context = context_of("\n".join(["It rained.", *new]), READ, preprocessor="lines")
    return [sumfw.Case(sentence, context.history, language) for sentence in context.new[1:]]


def kinds(judge, *new):
    return [verdict.kind for verdict in sumfw.create("judge", judge).judge(cases(*new))]


@pytest.fixture
def library(monkeypatch):
    """A stand-in for the library, whose model gives one answer to every question."""
    state = SimpleNamespace(labels=["neutral", "ENTAILMENT"], log_odds=9.0, asked=[], loads=0)

    class Model:
        def __init__(self, _name, local_files_only=False):
            self.config = SimpleNamespace(id2label=dict(enumerate(state.labels)))
            state.loads += 1

        def predict(self, pairs, **_options):
            state.asked += pairs
            row = [state.log_odds * (label.lower() == "entailment") for label in state.labels]
            return np.array([row] * len(pairs))

    bars = SimpleNamespace(is_progress_bar_enabled=bool, disable_progress_bar=bool)
    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(CrossEncoder=Model))
    monkeypatch.setitem(sys.modules, "transformers.utils", SimpleNamespace(logging=bars))
    entailment.load.cache_clear()
    yield state
    entailment.load.cache_clear()


@pytest.mark.parametrize(("log_odds", "kind"), [(9, "retold"), (-9, "new")])
def test_the_model_settles_what_words_leave_in_doubt(library, log_odds, kind):
    library.log_odds = log_odds
    assert kinds("words", REWORDED) == ["new"]
    assert kinds("nli", REWORDED) == [kind]
    assert library.asked == [(READ, REWORDED)]


def test_it_is_asked_about_nothing_else(library):
    found = kinds("nli", CHANGED, READ, RETOLD, ADDS, UNRELATED)
    assert found == ["changed", "repeat", "retold", "new", "new"]
    assert library.asked == []


def test_the_shortlist_is_the_first_doubtful_cases(library):
    found = kinds({"name": "nli", "shortlist": 2}, UNRELATED, REWORDED, READ, REWORDED, REWORDED)
    assert found == ["new", "retold", "repeat", "retold", "new"]


@pytest.mark.parametrize(
    "labels", [["entailment", "not_entailment"], ["contradiction", "neutral", "entailment"]]
)
def test_the_labels_may_come_in_any_order(library, labels):
    library.labels = labels
    assert kinds("nli", REWORDED) == ["retold"]


def run_with(*options):
    first, second = sorted(STORY.iterdir())[:2]
    return cli("run", second, "--read", first, "--judge", "nli", *options)


@pytest.mark.parametrize("labels", [["LABEL_0"], ["negative", "positive"], ["entailment"]])
def test_a_model_for_another_job_is_refused(library, labels):
    library.labels = labels
    result = run_with()
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"the labels of {ENGLISH_MODEL!r} are {', '.join(labels)}" in result.stderr


def test_without_the_extra_the_error_gives_the_command(library, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    result = run_with()
    assert result.exit_code == 2
    assert 'pip install "sumfw[embeddings]"' in result.stderr


def test_the_model_is_loaded_once(library):
    assert run_with().exit_code == run_with("--set", "judge.shortlist=1").exit_code == 0
    assert library.loads == 1


def test_only_the_default_model_is_kept_from_other_languages(library, caplog):
    dutch = cases(REWORDED, language="nl")
    assert Nli().judge(dutch) == sumfw.create("judge", "words").judge(dutch)
    assert "reads only English" in caplog.text
    assert library.loads == 0
    Nli("org/multilingual").judge(dutch)
    assert library.loads == 1


@pytest.mark.parametrize("check", sumfw.testing.checks("judge"), ids=str)
def test_conforms(library, check):
    check(Nli())


def test_a_surer_model_never_makes_a_sentence_less_known(library):
    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(texts(1), texts(1), st.integers(-15, 15), st.integers(0, 15))
    def check(new, read, log_odds, more):
        context = context_of(new, read, preprocessor="lines")
        asked = [sumfw.Case(sentence, context.history) for sentence in context.new]
        library.log_odds = log_odds
        before = Nli().judge(asked)
        library.log_odds += more
        for a, b in zip(before, Nli().judge(asked), strict=True):
            assert 0 <= a.known <= b.known <= 1
            assert a.kind == b.kind or (a.kind, b.kind) == ("new", "retold")

    check()


@pytest.mark.extras
class TestDeberta:
    def test_it_tells_a_rewording_from_news_in_like_words(self):
        assert kinds("nli", REWORDED, OTHER_NEWS) == ["retold", "new"]

    def test_log_odds_are_those_of_the_library_s_probabilities(self):
        pairs = [(READ, REWORDED), (READ, UNRELATED)]
        loaded = entailment.load(ENGLISH_MODEL)
        chance = loaded.model.predict(pairs, apply_softmax=True)[:, 1]
        assert loaded.log_odds(pairs) == pytest.approx(np.log(chance / (1 - chance)), abs=0.5)

    @pytest.mark.parametrize("check", sumfw.testing.checks("judge"), ids=str)
    def test_conforms(self, check):
        check(Nli())

    def test_a_folder_judges_as_the_name_does(self, tmp_path):
        entailment.load(ENGLISH_MODEL).model.save(str(tmp_path))
        asked = cases(REWORDED, OTHER_NEWS)
        assert Nli(str(tmp_path)).judge(asked) == Nli().judge(asked)
