"""`sumfw evaluate` as a user runs it."""

import json
from statistics import fmean

import attrs
import pytest

import sumfw
from sumfw._registry import Offer, registry
from sumfw_rouge import rouge
from support import ROOT, cli

EXAMPLE = ROOT / "examples" / "tasks.jsonl"
TEXT = "The dam held all night. Crews closed the old road. Schools open on Monday."
REFERENCES = ["Crews closed the old road.", "The old road is closed.", "Crews closed a road."]


def write(path, *records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def task(id, **fields):
    return {"id": id, "words": 5, "documents": [{"text": TEXT}], "references": REFERENCES, **fields}


def report(*arguments):
    result = cli("evaluate", *arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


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
    ran, saved = report(EXAMPLE, "--config", "pnr2", "--summaries", "saved")["systems"]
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
    ],
)
def test_rows_come_in_the_order_given(arguments, wanted):
    assert names(report("tasks", *arguments.split())["systems"]) == wanted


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


@pytest.mark.parametrize("flag", ["--cut", "--truncate"])
def test_a_long_summary_is_warned_of_and_cut_only_on_request(flag):
    write("long", {"id": "a", "text": "Road."}, {"id": "b", "text": TEXT})
    whole, cut = (
        cli("evaluate", "tasks", "--summaries", "long", "--format", "json", *more)
        for more in ([], [flag])
    )
    assert "long, line 2: 14 words, over the limit of 5" in whole.stderr
    assert not cut.stderr
    for result, text in [(whole, TEXT), (cut, "The dam held all night.")]:
        assert json.loads(result.stdout)["systems"][0]["tasks"][1]["scores"] == rouge(
            text, REFERENCES
        )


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


EVERY_MODE = EXAMPLE, "--config", "lead", "--config", "pnr2", "--no-time"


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
    scale: float = 1.0

    def measure(self, summary, task):
        scores = {"length": {"words": len(summary.split()) * self.scale}}
        return scores | ({"rare": {"share": 0.5}} if task.id == "b" else {})


class Broken:
    def measure(self, summary, task):
        return {"broken": {"value": float("nan")}}


@pytest.fixture
def third_party(monkeypatch):
    for name, metric in {"length": Length, "broken": Broken}.items():
        monkeypatch.setitem(registry().offers["metric"], name, [Offer(metric, "'test'")])


@pytest.mark.usefixtures("third_party")
def test_any_metric_works_without_references():
    write("tasks", task("a", references=[]), task("b", references=[]))
    metrics = "--metric", "length", "--metric", "novelty", "--set", "metric.scale=2"
    (system,) = report("tasks", "--summaries", "run.jsonl", *metrics)["systems"]
    assert system["means"] == {
        "length": {"words": 5},
        "novelty": {"new": 1, "read": 0, "repeated": 0},
        "rare": {"share": 0.5},
    }
    assert system["signature"] == f"length|scale:2.0 novelty|lang:en|sumfw:{sumfw.__version__}"


@pytest.mark.usefixtures("third_party")
def test_a_broken_metric_is_blamed():
    result = cli("evaluate", "tasks", "--summaries", "run.jsonl", "--metric", "broken")
    assert result.exit_code == 1
    assert "metric 'broken'" in result.stderr


A, B = {"id": "a", "text": "x"}, {"id": "b", "text": "x"}


@pytest.mark.parametrize(
    ("tasks", "run", "message"),
    [
        ([task("a"), task("b", references=[])], [A, B], "tasks, line 2: task 'b' has no `refer"),
        ([task("a", references=["x", " "])], [A], "tasks, line 1: references[1]"),
        ([task("a"), "{"], [A], "tasks, line 2: not valid JSON"),
        ([task("a"), task("a")], [A], "tasks, line 2: the id 'a' is already used at tasks, line 1"),
        ([task("a"), task("b")], [A], "tasks, line 2: run has no summary with the id 'b'"),
        ([task("a")], [A, B], "run, line 2: unknown id 'b'"),
        ([task("a"), task("b")], [A | {"id": "c"}, B], "run, line 1: unknown id 'c'"),
        ([task("a")], [A, A], "run, line 2: the id 'a' is already used"),
        ([task("a")], [A, "[1"], "run, line 2: not valid JSON"),
        ([task("a")], [{"id": "a", "text": ["x"]}], "run, line 1: a summary needs `text`"),
        ([task("a")], [{"text": "x"}], "run, line 1: a summary needs an `id`"),
        ([task("a")], [{"id": "a", "error": "boom"}], "run, line 1: task 'a' failed in this run"),
    ],
)
def test_a_fault_in_a_file_names_its_line(tasks, run, message):
    write("tasks", *tasks)
    write("run", *run)
    result = cli("evaluate", "tasks", "--summaries", "run")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sweep words", "KEY=A,B,C"),
        ("--sweep words=1,2 --sweep seed=1", "words has 2, seed has 1"),
        ("--sweep words=1 --sweep words=2", "twice"),
        ("--sweep ranker.alfa2=1", "did you mean 'alpha2'"),
        ("--plot a.png", "add --sweep"),
        ("--sweep words=1 --plot a.doc", ".png"),
        ("--output tasks", "overwrite"),
        ("--output absent/a.csv", "no such folder"),
        ("--summaries absent", "absent"),
        ("--measure ROUGE-9", "unknown measure"),
        ("--statistic recal", "did you mean 'recall'"),
        ("--metric rouge --metric novelty --set metric.stemm=1", "did you mean 'stem'"),
    ],
)
def test_a_fault_in_the_arguments_is_named(arguments, message):
    result = cli("evaluate", "tasks", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
