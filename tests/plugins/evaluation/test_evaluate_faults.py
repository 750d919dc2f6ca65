"""What `sumfw evaluate` says of bad files and arguments."""

import pytest

from helpers.evaluation import task, write
from support import cli


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tasks", task("a"), task("b"))


A, B = {"id": "a", "text": "x"}, {"id": "b", "text": "x"}


@pytest.mark.parametrize(
    ("tasks", "run", "message"),
    [
        ([task("a"), task("b", references=[])], [A, B], "tasks, line 2: task 'b' has no `refer"),
        ([task("a", references=["x", " "])], [A], "tasks, line 1: references[1]"),
        ([task("a"), task("b", language="French")], [A, B], "tasks, line 2: language must"),
        ([task("a"), task("b", words=0)], [A, B], "tasks, line 2: words must be at least 1"),
        ([task("a"), "{"], [A], "tasks, line 2: not valid JSON"),
        ([task("a"), task("a")], [A], "tasks, line 2: the id 'a' is already used at tasks, line 1"),
        ([task("a"), task("b")], [A], "tasks, line 2: run has no summary for 'b'"),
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
        ("--oracle BLEU", "--oracle: "),
        ("--oracle ROUGE-1:recal", "did you mean 'recall'"),
        ("--save-oracle tasks", "overwrite"),
        ("--save-oracle a --output a", "a file of its own"),
        ("--save-oracle -", "a file of its own"),
        ("--save-oracle a --no-baselines", "leaves out the oracle"),
        ("--measure ROUGE-9", "unknown measure"),
        ("--statistic recal", "did you mean 'recall'"),
        ("--metric rouge --metric novelty --set metric.stemm=1", "did you mean 'stem'"),
        ("--metric novelty --metric rouge --set metric.stem=false", "metric.NAME.KEY"),
    ],
)
def test_a_fault_in_the_arguments_is_named(arguments, message):
    result = cli("evaluate", "tasks", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
