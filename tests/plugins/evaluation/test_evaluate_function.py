"""`sumfw.evaluate`, and the retold share that it reports unasked."""

import csv
import io
from pathlib import Path

import attrs
import numpy as np
import pytest

import sumfw
from helpers.evaluation import REFERENCES, TEXT, report, task, write
from sumfw._plugins.registry import Offer, registry
from support import cli

TASK = sumfw.Task([sumfw.Document(TEXT)], references=REFERENCES, words=5)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tasks", task("a"), task("b", history=[{"text": "Crews closed the old road."}]))
    write("run.jsonl", {"id": "a", "text": "The road."}, {"id": "b", "text": "Crews closed it."})


def systems(*arguments, **options):
    return sumfw.evaluate(*arguments, timed=False, **options).to_dict()["systems"]


@pytest.mark.parametrize("given", [Path, sumfw.read_tasks, lambda path: [*sumfw.read_tasks(path)]])
def test_it_gives_the_commands_json_and_prints_nothing(given, capsys):
    result = sumfw.evaluate(given("tasks"), configs=["default", "pnr2"], timed=False)
    assert capsys.readouterr() == ("", "")
    assert result.to_dict() == report("tasks", "--config=default", "--config=pnr2", "--no-time")


def test_it_takes_what_the_command_takes():
    result = sumfw.evaluate(
        "tasks",
        ["run.jsonl", "marginrank-s"],
        metrics=[{"name": "rouge", "stem": False}, "novelty"],
        sweeps={"ranker.alpha2": np.array([0.01, 0.02]), "truncate": [True, False]},
        measures="rouge2",
        statistics="f",
        baselines=False,
        timed=False,
        words=9,
    )
    arguments = (
        "tasks --summaries run.jsonl --config marginrank-s --metric rouge --metric novelty"
        " --set metric.stem=false --sweep ranker.alpha2=0.01,0.02 --sweep truncate=true,false"
        " --measure rouge2 --statistic f --no-baselines --no-time --words 9"
    )
    assert result.to_dict() == report(*arguments.split())
    assert f"{result}\n" == cli("evaluate", *arguments.split()).stdout


def test_a_config_is_a_file_a_table_or_a_pipeline():
    Path("mine.toml").write_text('ranker = "lead"\nselector = "top"')
    table = {"ranker": "lead", "selector": "top"}
    rows = systems("tasks", [Path("mine.toml"), table, sumfw.Pipeline(table)], seed=3)
    assert [row["name"] for row in rows] == ["mine", "lead + top", "lead + top (2)"]
    assert rows[0]["pipeline"] == rows[1]["pipeline"] == rows[2]["pipeline"]
    assert rows[2]["pipeline"]["seed"] == 3


def test_a_sweep_takes_lists_and_tables():
    sweeps = {"filters": [[], ["unread"]], "ranker": [{"name": "lead"}, "pnr2"]}
    configs = [row["pipeline"] for row in systems("tasks", sweeps=sweeps)]
    assert [(len(c["filters"]), c["ranker"]["name"]) for c in configs] == [(0, "lead"), (1, "pnr2")]


def test_finished_summaries_may_be_in_memory_and_tasks_are_numbered():
    made = sumfw.Pipeline().run(TASK)
    ran, saved = systems([TASK, TASK], "default", summaries={2: made, "1": made.text})
    assert ran["tasks"] == saved["tasks"]
    assert [each["id"] for each in saved["tasks"]] == ["1", "2"]
    assert saved["tasks"][0]["scores"] == sumfw.rouge(made, REFERENCES)


def test_a_notebook_shows_a_table_in_which_names_stay_text():
    Path("<b>.jsonl").write_text(Path("run.jsonl").read_text())
    html = sumfw.evaluate("tasks", summaries="<b>.jsonl")._repr_html_()
    assert "<th>ROUGE-2</th>" in html
    assert "<td>&lt;b&gt;</td>" in html


def test_progress_hears_of_the_tasks():
    heard = []
    sumfw.evaluate("tasks", progress=lambda items, *told: heard.append(told) or items)
    assert heard == [("Evaluating", 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tasks": []}, "no tasks"),
        ({"tasks": None}, "expected a Task, not NoneType"),
        ({"tasks": [TASK, {"documents": []}]}, "task 2: expected a Task, not dict"),
        ({"tasks": [sumfw.Task(["text"])]}, "must be a Document"),
        ({"tasks": [attrs.evolve(TASK, references=[1])]}, "must be a string"),
        ({"tasks": [attrs.evolve(TASK, references=[])]}, "task 1: task '1' has no `references`"),
        ({"configs": [3]}, "a config is a file"),
        ({"configs": "pnr3"}, "did you mean 'pnr2'"),
        ({"summaries": [["text"]]}, "a finished run is a file or a dict"),
        ({"summaries": {"a": "x"}}, "has no summary for 'b'"),
        ({"summaries": {"a": "x", "b": 1}}, "'b': a summary needs `text`"),
        ({"metrics": [len]}, "an object with `measure`"),
        ({"sweeps": {"words": 5}}, "a list for each key"),
        ({"sweeps": {"words": []}}, "a list for each key"),
        ({"sweeps": ["words=5,6"]}, "a list for each key"),
        ({"assignments": [{"words": 5}]}, "an assignment is a string"),
        ({"jobs": 0}, "jobs is a number of processes"),
        ({"word": 5}, "did you mean 'words'"),
    ],
)
def test_bad_input_is_a_user_error(arguments, message):
    with pytest.raises(sumfw.UserError, match=message):
        sumfw.evaluate(**{"tasks": "tasks", **arguments})


def test_a_bad_format_or_plot_is_a_user_error():
    result = sumfw.evaluate("tasks", summaries="run.jsonl")
    with pytest.raises(sumfw.UserError, match="did you mean 'latex'"):
        result.write(io.StringIO(), "latx")
    with pytest.raises(sumfw.UserError, match="draws a sweep"):
        result.plot("a.png")


class Retelling:
    def measure(self, summary, task):
        return {"novelty": {"new": 0.5, "retold": len(summary) / 100}}


class Unable:
    def measure(self, summary, task):
        raise sumfw.UserError("no judge")


def offer_novelty(monkeypatch, *classes):
    monkeypatch.setitem(registry().offers["metric"], "novelty", [Offer(c, "'x'") for c in classes])


RUN = "tasks", "--summaries", "run.jsonl"


def test_the_retold_share_is_added_where_there_is_a_history(monkeypatch):
    offer_novelty(monkeypatch, Retelling)
    (row,), (plain,) = report(*RUN)["systems"], report(*RUN, "--metric=rouge")["systems"]
    assert [each["scores"].get("novelty") for each in row["tasks"]] == [None, {"retold": 0.16}]
    assert row["means"] == plain["means"] | {"novelty": {"retold": 0.16}}
    assert "novelty" not in plain["means"]
    assert row["signature"] == plain["signature"]


def test_the_retold_share_moves_no_other_column(monkeypatch):
    offer_novelty(monkeypatch, Retelling)
    text = cli("evaluate", *RUN).stdout
    assert text.split()[:5] == ["System", "ROUGE-1", "ROUGE-2", "ROUGE-SU4", "retold"]
    assert "Mean recall over 2 tasks" in text
    rows, plain = (
        list(csv.reader(cli("evaluate", *RUN, "--format=csv", *more).stdout.splitlines()))
        for more in ([], ["--metric=rouge"])
    )
    assert [row[:-4] for row in rows] == plain
    assert (rows[0][-4], rows[1][-4]) == ("novelty retold", "0.16000")


@pytest.mark.parametrize("offered", [[], [Unable]])
def test_nothing_fails_without_the_retold_share(monkeypatch, offered):
    offer_novelty(monkeypatch, *offered)
    assert report(*RUN) == report(*RUN, "--metric=rouge")
