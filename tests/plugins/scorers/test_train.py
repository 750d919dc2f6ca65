import json
from random import Random

import attrs
import numpy as np
import pytest

import sumfw
from sumfw._plugins.registry import Offer, registry
from sumfw_plugins.scorers.rankboost.grading import Grader
from sumfw_plugins.scorers.rankboost.lists import Entry, ListMaker
from sumfw_plugins.scorers.rankboost.trainer import Example, Trainer
from sumfw_plugins.scorers.rankboost.validation import Table, format_table
from support import ROOT, STORY, cli, context_of

TASKS = "tasks.jsonl"
QUICK = "--feature=terms", "--feature=position", "--set=selector.summaries=20", "--rounds=30"


@attrs.frozen
class Commas:
    """A third party's scorer and metric, which like the same thing."""

    mark: str = ","

    def score(self, context, summaries):
        return [sum(s.text.count(self.mark) for s in summary) for summary in summaries]

    def measure(self, summary, task):
        return {"marks": {"other": 0, "count": summary.count(self.mark)}}


@pytest.fixture
def commas(monkeypatch):
    for kind in ("scorer", "metric"):
        monkeypatch.setitem(registry().offers[kind], "commas", [Offer(Commas, "third party")])


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.json"


def records():
    """Return the example tasks with at most two documents each and a short limit."""
    lines = (ROOT / "examples" / "tasks.jsonl").read_text("utf-8").splitlines()
    return [
        task | {"documents": task["documents"][:2], "words": 50} for task in map(json.loads, lines)
    ]


@pytest.fixture(autouse=True)
def small_tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task_file(tmp_path / TASKS, records())


def task_file(path, tasks):
    path.write_text("\n".join(map(json.dumps, tasks)))
    return path


def rows(stdout):
    """The cells of both tables, without their rules."""
    lines = [line for line in stdout.splitlines() if line.startswith("| ") and "--" not in line]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


@pytest.mark.parametrize("lists", ["search", "paper"])
def test_a_model_records_how_it_was_trained_and_can_be_used(model, lists):
    options = "--lists", lists, "--rounds", 9, "--set", "selector.summaries=60"
    assert cli("train", TASKS, "--output", model, *options).exit_code == 0
    saved = json.loads(model.read_text())
    f2 = {"name": "f2", "slice": [2, 3], "normalize": True, "sqrt": False}
    assert saved["features"][1]["scorer"] == (f2 if lists == "paper" else {"name": "rank"})
    assert 0 < sum(len(feature["weights"]) for feature in saved["features"]) <= 9
    training = saved["training"]
    assert (training["lists"], training["files"], training["tasks"]) == (lists, ["tasks.jsonl"], 3)
    assert training["measure"] == "ROUGE-1:recall"
    assert training["metric"]["remove_stop_words"]
    used = cli("run", STORY, "--selector", "greedy", "--set", f"scorer.model={model}")
    assert used.exit_code == 0
    assert len(used.stdout.split()) > 80


def test_any_metric_teaches_and_any_scorer_is_a_feature(commas, model):
    result = cli(
        *("train", TASKS, "--output", model, "--folds", 3, *QUICK),
        *("--feature", "commas", "--feature", "commas:mark=e"),
        *("--metric", "commas", "--set", "metric.mark=e", "--measure", "Marks:Count"),
    )
    weights = [sum(each["weights"]) for each in json.loads(model.read_text())["features"]]
    assert np.argmax(weights) == 3
    head, pairs, _, _, search, _ = rows(result.stdout)
    assert head == ["tasks", "terms", "position", 'commas:mark=","', 'commas:mark="e"', "learned"]
    assert pairs[4] == "1.000"
    assert float(pairs[5]) > 0.95
    assert float(search[5]) > max(map(float, search[1:4]))


def test_processes_change_neither_the_model_nor_the_tables(model):
    def train(jobs):
        result = cli("train", TASKS, "--output", model, "--folds", 2, "--jobs", jobs, *QUICK)
        return result.stdout, model.read_bytes()

    assert train(1) == train(2)


def test_the_search_table_holds_the_grades_of_real_runs():
    result = cli("train", TASKS, "--folds", 3, *QUICK)
    rouge = sumfw.create("metric", {"name": "rouge", "remove_stop_words": True})
    pipeline = sumfw.Pipeline(selector={"name": "genetic", "summaries": 20}, scorer="position")
    tables = [rouge.measure(pipeline.run(task).text, task) for task in sumfw.read_tasks(TASKS)]
    assert rows(result.stdout)[4][2] == f"{np.mean([t['ROUGE-1']['recall'] for t in tables]):.3f}"


def test_the_table_of_pairs_needs_no_search(monkeypatch):
    both = cli("train", TASKS, "--folds", 3, *QUICK).stdout
    monkeypatch.delattr(Trainer, "grade_searches")
    pairs = cli("train", TASKS, "--folds", 3, "--no-search", *QUICK).stdout
    assert len(rows(pairs)) == 3
    assert both.startswith(pairs)


def test_no_task_is_tested_by_a_model_that_saw_its_story(tmp_path, monkeypatch):
    story_of, taught_by, tested = {}, {}, []
    example, fit, searches = Trainer.make_example, Trainer.fit, Trainer.grade_searches

    def noted_example(self, task):
        made = example(self, task)
        story_of[id(made.raw)] = task.id
        return made

    def noted_fit(self, examples):
        made = fit(self, examples)
        taught_by[id(made.stumps)] = {story_of[id(each.raw)] for each in examples}
        return made

    def noted_searches(self, task, model):
        tested.append({task.id} ^ taught_by[id(model.stumps)])
        return searches(self, task, model)

    for name, noted in {
        "make_example": noted_example,
        "fit": noted_fit,
        "grade_searches": noted_searches,
    }.items():
        monkeypatch.setattr(Trainer, name, noted)
    translated = task_file(tmp_path / "fr.jsonl", records()[::-1])
    result = cli("train", TASKS, translated, "--folds", 3, *QUICK)
    assert tested == [{task["id"] for task in records()}] * 6
    assert [row[0] for row in rows(result.stdout)[1:4]] == [TASKS, "fr.jsonl", "all"]


def test_pairs_weigh_their_difference_in_grade_and_a_tie_is_wrong():
    grades = np.array([0.1, 0.4, 0.5])
    example = Example(np.zeros((3, 0)), grades - grades[:, None])
    assert example.weight == pytest.approx(0.3 + 0.4 + 0.1)
    assert example.weigh_right_pairs(np.array([0, 1, 0])) == pytest.approx(0.3)


def test_a_table_pools_pairs_and_counts_stories():
    table = Table("Pairs", np.array([[0, 0.3], [0.1, 0]]), np.array([0.3, 0.1]))
    assert rows(format_table(table, ["f1"], ["news", "news"], [0, 1]))[1:] == [
        ["news", "0.250", "0.750"],
        ["stories where learned is ahead", "1/2", ""],
    ]


def test_both_kinds_of_list():
    context, pipeline = context_of(sumfw.read(STORY)[:3]), sumfw.Pipeline(words=90)
    features = [sumfw.create("scorer", name) for name in ("f1", "terms", "position")]
    maker = ListMaker(pipeline, context, features, Random(0))
    a, b = (task["references"][0] for task in records()[:2])

    paper = maker.mix_as_in_the_paper([a, b])
    assert [entry.source for entry in paper] == [a, b, *[None] * 3, a, b, None]
    greedy = {sentence for entry in paper[2:5] for sentence in entry.summary}
    for summary, source in paper[:-1]:
        assert {s.document.text for s in summary if s not in greedy} == {source} - {None}
    assert set(paper[-1].summary) <= set(context.new)

    search = [entry.summary for entry in maker.mix_like_a_search()]
    assert 15 < len(search) == len(set(map(frozenset, search))) <= 3 + 30 + 15
    assert set().union(*search) <= set(context.new)
    assert all(pipeline.budget.left(each) >= 0 for each in [*search, *dict(paper)])


@pytest.mark.parametrize(
    ("third", "expected"),
    [
        ([], [0, 1 / 4 - 1 / 4, 2 / 2 - 1 / 2]),
        (["road crew"], [1 / 2 - 0 / 2, 1 / 6 - 1 / 6, 2 / 4 - 2 / 4]),
    ],
)
def test_a_pair_is_graded_against_the_references_that_neither_draws_on(third, expected):
    texts = "dam flood", "dam road river rain", "dam flood bridge"
    first, second, found = ((s,) for s in context_of("\n".join(texts), preprocessor="lines").new)
    entries = [Entry(first, texts[0]), Entry(second, texts[1]), Entry(found)]
    task = sumfw.Task([], references=[*texts[:2], *third])
    margins = Grader(sumfw.create("metric", "rouge"), "ROUGE-1", "recall").compare(entries, task)
    assert margins[[0, 0, 1], [1, 2, 2]] == pytest.approx(expected, abs=1e-4)
    assert (margins == -margins.T).all()


@pytest.mark.parametrize("copies", [1, 2])
def test_an_only_reference_grades_its_list_and_is_not_in_it(tmp_path, model, copies):
    tasks = [task | {"references": task["references"][:1] * copies} for task in records()]
    path = task_file(tmp_path / "t.jsonl", tasks)
    assert cli("train", path, "--output", model, "--lists", "paper", *QUICK).exit_code == 0
    assert json.loads(model.read_text())["training"]["summaries"] == 3 * (2 + 2 + 1)


def test_rows_of_a_data_set_teach_as_tasks_do(tmp_path):
    pairs = [(task["documents"][0]["text"], task["references"][0]) for task in records()]
    shapes = {
        "tasks": ([{"documents": [{"text": a}], "references": [b]} for a, b in pairs], ""),
        "cnn": ([{"article": a, "highlights": b} for a, b in pairs], ""),
        "own": (
            [{"story": a, "gist": b} for a, b in pairs],
            "--column documents=story --column references=gist",
        ),
    }
    found = []
    for name, (lines, flags) in shapes.items():
        path = task_file(tmp_path / f"{name}.jsonl", lines)
        result = cli(
            "train", path, "--folds", 3, "--no-search", "--words", 50, *QUICK, *flags.split()
        )
        assert result.exit_code == 0
        found.append([row[1:] for row in rows(result.stdout)])
    assert found[0] == found[1] == found[2]


def test_features_that_teach_nothing_are_reported(commas, model):
    result = cli(
        "train",
        TASKS,
        "--folds",
        3,
        "--output",
        model,
        "--feature=commas:mark=@",
        "--no-search",
        "--lists=paper",
    )
    assert result.exit_code == 2
    assert "outside fold 3; its model is blind" in result.stderr
    assert "no feature agrees with the metric; try" in result.stderr


def test_a_task_with_nothing_new_is_passed_over(tmp_path, model):
    first, *others = records()
    tasks = task_file(tmp_path / "t.jsonl", [first | {"history": first["documents"]}, *others])
    result = cli("train", tasks, "--output", model, "--folds", 3, *QUICK)
    assert result.exit_code == 0
    assert "flood-A: no sentence may be chosen" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--folds", 4], "there are 3"),
        (["--feature", "term"], "did you mean 'terms'"),
        (["--feature", "f2:normalize=maybe"], "normalize must be bool"),
        (["--metric", "rogue"], "did you mean 'rouge'"),
        (["--measure", "ROUGE-1:recal"], "did you mean 'recall'"),
        (["--set", "metric.stemm=true"], "did you mean 'stem'"),
        (["--words", 1], "nothing to learn"),
        (["--output", TASKS], "would overwrite an input"),
        (["--output", "/no/such/model.json"], "no such folder"),
    ],
)
def test_a_mistake_is_named_and_keeps_the_old_model(model, arguments, cause):
    model.write_text("old")
    result = cli("train", TASKS, "--output", model, *QUICK, *arguments)
    assert (result.exit_code, model.read_text()) == (2, "old")
    assert cause in result.stderr


def test_a_task_without_references_is_named_by_its_line(tmp_path, model):
    tasks = task_file(tmp_path / "t.jsonl", [records()[0], records()[1] | {"references": []}])
    result = cli("train", tasks, "--output", model)
    assert result.exit_code == 2
    assert "t.jsonl, line 2: the metric needs `references`" in result.stderr


def test_the_metric_hears_of_the_language_flag(tmp_path, model):
    references = {"language": None, "references": ["Река Orle затопила Kestwick."]}
    tasks = task_file(tmp_path / "t.jsonl", [records()[0] | references])
    result = cli("train", tasks, "--output", model, "--language", "ru", "--filter", "none", *QUICK)
    assert result.exit_code == 0
    assert "perl profile" not in result.stderr


def test_the_function_gives_the_commands_model_and_tables(model, tmp_path, capsys):
    options = {"features": ["terms", "position"], "rounds": 9, "folds": 3, "selector": "greedy"}
    training = sumfw.train(TASKS, **options)
    training.save(tmp_path / "saved.json")
    assert capsys.readouterr() == ("", "")
    arguments = "--feature terms --feature position --rounds 9 --folds 3 --selector greedy"
    result = cli("train", TASKS, "--output", model, *arguments.split())
    assert result.stdout == f"{training.tables}\n"
    assert model.read_bytes() == (tmp_path / "saved.json").read_bytes()


def test_a_model_of_objects_serves_at_once_as_it_does_from_its_file(model):
    features = [sumfw.create("scorer", "terms"), {"name": "position"}]
    pipeline = sumfw.Pipeline(selector="greedy")
    training = sumfw.train(
        sumfw.read_tasks(TASKS), pipeline, features=features, folds=2, search=False
    )
    training.save(model)
    direct, saved = (
        pipeline.replace(scorer=scorer).summarize(STORY).text
        for scorer in (training.scorer, {"name": "rankboost", "model": str(model)})
    )
    assert direct == saved != ""
    assert rows(training.tables)[0] == ["tasks", "terms", "position", "learned"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"tasks": []}, "no tasks"),
        ({"tasks": [3]}, "expected a Task"),
        ({"config": 3}, "a config is"),
        ({"features": []}, "at least one"),
        ({"features": 3}, "an object with `score`"),
        ({"lists": "papers"}, "did you mean 'paper'"),
        ({"rounds": 0}, "rounds must be"),
        ({"folds": 1}, "folds must be"),
        ({"jobs": 0}, "jobs is"),
    ],
)
def test_bad_input_from_python_is_a_user_error(arguments, cause):
    with pytest.raises(sumfw.UserError, match=cause):
        sumfw.train(**{"tasks": TASKS, **arguments})
