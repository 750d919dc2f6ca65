"""`evaluate` and `train` build a component once, and a worker loads its model once."""

from collections import Counter

import pytest

from helpers.evaluation import Modelled
from sumfw._plugins import components
from sumfw._plugins.registry import Offer, registry
from support import ROOT, cli

TASKS = ROOT / "examples" / "tasks.jsonl"


@pytest.fixture
def events(tmp_path, monkeypatch):
    """Run a command on nine tasks, and count what each process did with each component."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tasks").write_text(TASKS.read_text("utf-8") * 3, "utf-8")
    for kind in "ranker", "scorer", "metric":
        monkeypatch.setitem(registry().offers[kind], "modelled", [Offer(Modelled, "'test'")])
    log = tmp_path / "log"

    def run(command, *more):
        for kind in "ranker", "metric":
            more += f"--{kind}=modelled", f"--set={kind}.log={log}", f"--set={kind}.role={kind}"
        result = cli(command, "tasks", "--jobs=2", *(each.format(log=log) for each in more))
        assert result.exit_code == 0, result.stderr
        return Counter(tuple(line.split()) for line in log.read_text().splitlines())

    return run


def built(counts):
    return sorted(role for event, role, _ in counts.elements() if event == "built")


def most_loads(counts):
    return max(count for (event, _, _), count in counts.items() if event == "loaded")


def test_evaluate(events):
    counts = events("evaluate", "--sweep=words=40,60")
    assert built(counts) == ["metric", "ranker"]
    assert most_loads(counts) == 1


@pytest.mark.parametrize(("more", "passes"), [("--output=model.json", 1), ("--folds=3", 2)])
def test_train_loads_once_for_each_pass_over_the_tasks(events, more, passes):
    feature = "--feature=modelled:log={log}:role=feature"
    counts = events("train", feature, "--selector=greedy", "--rounds=5", more)
    assert built(counts) == ["feature", "metric", "ranker"]
    assert most_loads(counts) <= passes


@pytest.mark.parametrize(
    "arguments",
    [
        # Without --metric, the retold share has a pipeline of its own.
        "evaluate --metric rouge --set metric.jackknife=true --sweep words=40,60",
        "train --folds 3 --feature terms --rounds 5 --set selector.summaries=60",
    ],
)
def test_no_built_in_component_is_built_twice(arguments, monkeypatch):
    builds, build = Counter(), components.build

    def counted(cls, options):
        builds[cls.__name__, repr(options)] += 1
        return build(cls, options)

    monkeypatch.setattr(components, "build", counted)
    assert cli(*arguments.split(), TASKS).exit_code == 0
    searches = {"Coverage", "Objective", "Greedy", "Genetic"}  # They hold nothing but options.
    assert {name for (name, _), count in builds.items() if count > 1} <= searches
    assert "Rouge" in dict(list(builds))
