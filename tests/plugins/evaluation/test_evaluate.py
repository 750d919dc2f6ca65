"""`sumfw evaluate` as a user runs it."""

import json
from statistics import fmean

import attrs
import pytest

import sumfw
from helpers.evaluation import REFERENCES, TEXT, report, task, write
from sumfw import rouge
from sumfw._plugins.registry import Offer, registry
from support import ROOT, cli

EXAMPLE = ROOT / "examples" / "tasks.jsonl"


def names(rows):
    return [row["name"] for row in rows]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tasks", task("a"), task("b"))
    write("run.jsonl", {"id": "b", "text": "Crews closed it."}, {"id": "a", "text": "The road."})


def test_a_finished_run_in_any_order_is_scored_as_rouge_scores_it():
    (system,) = report("tasks", "--summaries", "run.jsonl")["systems"]
    a, b = rouge("The road.", REFERENCES), rouge("Crews closed it.", REFERENCES)
    assert system["tasks"] == [{"id": "a", "scores": a}, {"id": "b", "scores": b}]
    assert system["means"]["ROUGE-2"]["f"] == fmean([a["ROUGE-2"]["f"], b["ROUGE-2"]["f"]])
    assert system["signature"] == a.signature
    assert "seconds_per_task" not in system


def test_a_pipeline_scores_as_its_batch_does():
    cli("batch", EXAMPLE, "--config", "pnr2", "--output", "saved")
    ran, saved = report(EXAMPLE, "--config=pnr2", "--summaries=saved", "--no-baselines")["systems"]
    assert ran["tasks"] == saved["tasks"]
    assert saved["p_values"]["ROUGE-1"]["recall"] == 1
    assert ran["seconds_per_task"] > 0


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ("--config lead --summaries run.jsonl --config=pnr2", ["lead", "run", "pnr2"]),
        ("--summaries run.jsonl --config lead --config lead", ["run", "lead", "lead (2)"]),
        ("--summaries run.jsonl --ranker lead --selector top", ["run", "lead + top"]),
        ("--summaries run.jsonl --words 9 --set metric.stem=false", ["run"]),
        ("--summaries run.jsonl --characters 40", ["run"]),
        ("--summaries run.jsonl --set words=9", ["run"]),
        ("--summaries run.jsonl --set ranker=lead", ["run", "lead + coverage"]),
    ],
)
def test_rows_come_in_the_order_given(arguments, wanted):
    assert names(report("tasks", *arguments.split())["systems"]) == wanted


def test_a_limit_in_tokens_adds_no_row():
    result = sumfw.evaluate("tasks", summaries="run.jsonl", tokens=40, tokenizer=len)
    assert names(result.to_dict()["systems"]) == ["run"]


@pytest.mark.parametrize("options", [{}, {"jackknife": True, "combine": "best"}])
def test_each_reference_is_scored_once_against_the_others(options):
    sets = [f"--set=metric.{key}={json.dumps(value)}" for key, value in options.items()]
    people, _ = report("tasks", "--summaries", "run.jsonl", *sets)["baselines"]
    once = options | {"jackknife": False}
    wanted = fmean(
        rouge(each, [other for other in REFERENCES if other != each], **once)["ROUGE-1"]["recall"]
        for each in REFERENCES
    )
    assert people["means"]["ROUGE-1"]["recall"] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("flags", "extract"),
    [([], "Crews closed the old road."), (["--words=3", "--truncate"], "Crews closed the")],
)
def test_the_oracle_finds_the_best_sentence_within_the_limit(flags, extract):
    _, oracle = report("tasks", "--summaries", "run.jsonl", *flags)["baselines"]
    assert oracle["tasks"][0]["scores"] == rouge(extract, REFERENCES)


def test_the_references_row_covers_only_tasks_with_several():
    write("tasks", task("a", references=REFERENCES[:1]), task("b"))
    people, oracle = report("tasks", "--summaries", "run.jsonl")["baselines"]
    assert ([each["id"] for each in people["tasks"]], len(oracle["tasks"])) == (["b"], 2)
    assert "covers 1 of the tasks" in cli("evaluate", "tasks", "--summaries", "run.jsonl").stdout
    assert report("tasks", "--summaries", "run.jsonl", "--no-baselines")["baselines"] == []


def test_a_long_summary_is_warned_of_and_cut_only_on_request():
    write("long", {"id": "a", "text": "Road."}, {"id": "b", "text": TEXT})
    whole, cut = (
        cli("evaluate", "tasks", "--summaries", "long", "--format", "json", *more)
        for more in ([], ["--truncate"])
    )
    assert "long, line 2: 14 words, over the limit of 5" in whole.stderr
    assert not cut.stderr
    for result, text in [(whole, TEXT), (cut, "The dam held all night.")]:
        assert json.loads(result.stdout)["systems"][0]["tasks"][1]["scores"] == rouge(
            text, REFERENCES
        )


@pytest.mark.parametrize(
    ("words", "arguments", "limit"),
    [
        (None, "", None),
        (None, "--words 7", 7),
        (None, "--config short.toml", 6),
        (9, "--config short.toml", 9),
        (9, "--set words=8", 8),
        (9, "--sentences 3", None),
    ],
)
def test_a_finished_run_has_the_limit_that_a_pipeline_has(words, arguments, limit):
    write("tasks", task("a", words=words))
    write("run", {"id": "a", "text": TEXT * 10})
    write("short.toml", "words = 6")
    said = cli("evaluate", "tasks", "--summaries", "run", "--no-baselines", *arguments.split())
    assert said.exit_code == 0
    assert f"over the limit of {limit};" in said.stderr if limit else not said.stderr


def test_a_limit_in_characters_holds_for_a_finished_run():
    run = "tasks", "--summaries", "run.jsonl", "--characters", 14
    assert "16 characters, over the limit of 14" in cli("evaluate", *run).stderr
    (system,) = report(*run, "--truncate")["systems"]
    assert system["tasks"][1]["scores"] == rouge("Crews closed", REFERENCES)


def test_empty_summaries_get_one_warning():
    write("run", {"id": "a", "text": ""}, {"id": "b", "text": "\n"})
    (warning,) = cli("evaluate", "tasks", "--summaries", "run").stderr.splitlines()
    assert "run, line 1: an empty summary (and 1 more" in warning


def test_documents_without_text_serve_finished_runs_only():
    write("tasks", task("a", documents=[{"text": ""}]), task("b", documents=[{"text": "."}]))
    assert names(report("tasks", "--summaries", "run.jsonl")["baselines"]) == ["references"]
    assert "tasks, line 1: no text in `documents`" in cli("evaluate", "tasks").stderr


def test_a_table_says_that_it_mixes_languages():
    write("mixed", task("a"), task("b", language="fr"))
    for tasks in ("tasks", "mixed"):
        table = cli("evaluate", tasks, "--summaries", "run.jsonl").stdout
        assert ("differ in language" in table) == (tasks == "mixed")


def test_the_language_of_a_task_or_a_flag_chooses_the_profile():
    write("tasks", task("a", language="ru", references=["Мост открыт"]))
    write("run", {"id": "a", "text": "Мост открыт"})
    for flags, recall in [([], 1), (["--language", "en"], 0)]:
        (system,) = report("tasks", "--summaries", "run", *flags)["systems"]
        assert system["means"]["ROUGE-1"]["recall"] == recall


def test_swept_keys_move_in_step():
    sweeps = "--sweep", "ranker.alpha2=0,0.02", "--sweep", "ranker.beta=0, 0.03"
    systems = report("tasks", *sweeps, "--sweep", 'filters=[],["unread","wellformed"]')["systems"]
    configs = [each["pipeline"] for each in systems]
    found = [(c["ranker"]["alpha2"], c["ranker"]["beta"], len(c["filters"])) for c in configs]
    assert found == [(0, 0, 0), (0.02, 0.03, 2)]


@pytest.mark.extras
@pytest.mark.parametrize("sweep", ["words=5,10", "ranker=lead,lexrank"])
def test_a_plot_names_its_axes_and_lines_and_is_repeatable(sweep, tmp_path):
    for path in ("1.svg", "2.svg"):
        report("tasks", "--summaries", "run.jsonl", "--sweep", sweep, "--plot", path)
    picture = (tmp_path / "1.svg").read_text()
    assert all(f"<!-- {label} -->" in picture for label in ("ROUGE-2 recall", "run", "sumfw"))
    assert picture == (tmp_path / "2.svg").read_text()


EVERY_MODE = "tasks", "--config", "lead", "--config", "pnr2", "--no-time"


def test_processes_give_the_same_results():
    assert report(*EVERY_MODE, "--jobs", 2) == report(*EVERY_MODE)


@pytest.mark.extras
def test_a_cluster_gives_the_same_results():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert report(*EVERY_MODE, "--scheduler", cluster.scheduler_address) == report(*EVERY_MODE)


@attrs.frozen
class Length:
    scale: float

    def measure(self, summary, task):
        scores = {"length": {"words": len(summary.split()) * self.scale}}
        return scores | ({"rare": {"share": 0.5}} if task.id == "b" else {})


class Broken:
    def measure(self, summary, task):
        return {"broken": {"value": float("nan")}}


class Silent:
    def measure(self, summary, task):
        return {}


@pytest.fixture
def third_party(monkeypatch):
    for name, metric in {"length": Length, "broken": Broken, "silent": Silent}.items():
        monkeypatch.setitem(registry().offers["metric"], name, [Offer(metric, "'test'")])


@pytest.mark.usefixtures("third_party")
@pytest.mark.parametrize(
    "metrics",
    [
        "--metric length --metric novelty --set metric.scale=2",
        "--metric novelty --metric length --set metric.length.scale=2",
    ],
)
def test_any_metric_works_without_references(metrics):
    write("tasks", task("a", references=[]), task("b", references=[]))
    (system,) = report("tasks", "--summaries", "run.jsonl", *metrics.split())["systems"]
    assert system["means"] == {
        "length": {"words": 5},
        "novelty": {"new": 1, "read": 0, "repeated": 0, "retold": 0},
        "rare": {"share": 0.5},
    }
    assert "length|scale:2.0" in system["signature"].split()


@pytest.mark.usefixtures("third_party")
@pytest.mark.parametrize(("metric", "code"), [("broken", 1), ("silent", 2)])
def test_a_metric_that_gives_no_number_is_named(metric, code):
    result = cli("evaluate", "tasks", "--summaries", "run.jsonl", "--metric", metric)
    assert (result.exit_code, result.stdout) == (code, "")
    assert metric in result.stderr


@pytest.mark.usefixtures("third_party")
def test_a_negative_interval_is_readable():
    arguments = "--summaries", "run.jsonl", "--metric", "length", "--set", "metric.scale=-1"
    assert "[-3.000, -2.000]" in cli("evaluate", "tasks", *arguments).stdout
