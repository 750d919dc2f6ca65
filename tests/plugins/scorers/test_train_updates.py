import json
from random import Random

import attrs
import numpy as np
import pytest

import sumfw
from sumfw import Document, Task
from sumfw_plugins.scorers.rankboost.boosting import Stump
from sumfw_plugins.scorers.rankboost.trainer import STRENGTHS, Example, Trainer
from sumfw_plugins.scorers.rankboost.validation import number_events
from support import ROOT, cli, story_task

TASKS = ROOT / "examples" / "tasks.jsonl"


def task(id, *texts, read=()):
    return Task([*map(Document, texts)], [*map(Document, read)], id=id)


def made_up(number, valued):
    """An update of random words, whose facts are the lines for which `valued(position)` holds."""
    random = Random(number)

    def lines():
        return [" ".join(f"w{random.randrange(40)}" for _ in range(5)) for _ in range(4)]

    new = [lines() for _ in range(5)]
    facts = {line: {line: 1} for each in new for i, line in enumerate(each) if valued(i)}
    made = task(str(number), *map("\n".join, new), read=["\n".join(lines())])
    return attrs.evolve(made, facts=facts, words=20)


def trained(tasks, **options):
    selector = {"name": "genetic", "summaries": 150}
    settings = {"preprocessor": "lines", "filters": [], "selector": selector, "ranker": "lexrank"}
    pipeline = sumfw.Pipeline(**settings)
    return pipeline, sumfw.train(tasks, pipeline, metric="facts", rounds=30, **options)


def told(pipeline, tasks):
    metric = sumfw.create("metric", "facts")
    return np.mean([metric.measure(pipeline.run(t).text, t)["facts"]["told"] for t in tasks])


def test_with_strong_evidence_the_model_beats_the_default_on_unseen_tasks():
    tasks = [made_up(number, lambda position: position == 0) for number in range(28)]
    pipeline, training = trained(tasks[:20])
    assert not training.keeps_to_default
    learned, default = (
        pipeline.replace(scorer=training.scorer),
        pipeline.replace(selector="coverage"),
    )
    assert told(learned, tasks[20:]) > told(default, tasks[20:]) + 0.2


def test_with_weak_evidence_the_model_chooses_as_the_default_does(tmp_path):
    result = cli("train", TASKS, "--output", tmp_path / "model.json", "--set=selector.summaries=60")
    assert "keeps to the default's choices" in result.stderr
    assert json.loads((tmp_path / "model.json").read_text())["version"] == 2
    scorer = {"name": "rankboost", "model": tmp_path / "model.json"}
    for query in (None, "flood damage"):
        learned = sumfw.Pipeline(selector={"name": "genetic", "summaries": 200}, scorer=scorer).run(
            story_task(query)
        )
        assert learned.text == sumfw.Pipeline().run(story_task(query)).text


def test_noise_alone_seldom_loosens_the_anchor(monkeypatch):
    random = np.random.default_rng(0)

    def example(event):
        grades, *features = random.random((3, 30))
        return Example(np.transpose(features), grades - grades[:, None], event)

    stumps = [Stump(0, threshold, 1) for threshold in (0.25, 0.5, 0.75)]
    monkeypatch.setattr(Trainer, "boost", lambda *_: stumps)
    features = [sumfw.create("scorer", name) for name in ("terms", "coverage")]
    trainer = Trainer(sumfw.Pipeline(), features, None, "search", 1, True)
    strengths = [trainer.choose_strength([example(i // 4) for i in range(40)]) for _ in range(60)]
    assert strengths.count(STRENGTHS[0]) >= 54


def test_tasks_with_no_history_or_query_keep_the_papers_features():
    tasks = [attrs.evolve(each, history=(), query=None) for each in sumfw.read_tasks(TASKS)]

    def first(**settings):
        model = sumfw.train(tasks[:1], rounds=3, **settings).scorer
        return sumfw.describe("scorer", model.features[0])["name"]

    assert (first(), first(query="flood")) == ("f1", "coverage")


def test_the_search_table_shows_the_default():
    tasks = [made_up(number, lambda position: position == 1) for number in range(4)]
    pipeline, training = trained(tasks, folds=2, features=["coverage", "position"])
    head, _, grades, _ = (line.split("|")[-3].strip() for line in training.tables.splitlines()[-4:])
    assert (head, grades) == (
        "default",
        f"{told(pipeline.replace(selector='coverage'), tasks):.3f}",
    )


def test_a_task_with_no_new_fact_is_left_out(caplog):
    blank = made_up(0, lambda _: False)
    trained([blank, made_up(1, lambda position: position == 0)])
    assert "no score for 1 of the tasks" in caplog.text
    with pytest.raises(sumfw.UserError, match="no score for any task"):
        trained([blank])


def test_an_id_or_a_chain_of_shared_documents_makes_one_event():
    tasks = [
        task("a", "one", ""),
        task("b", "three"),
        task("c", "other", ""),
        task("d", "two", read=["one"]),
        task("e", "three", read=["two"]),
        task("c", "autre"),
    ]
    assert number_events(tasks, None, 2) == [0, 0, 1, 0, 0, 1]


def test_a_pattern_names_the_event():
    tasks = [task("flood-1", "a"), task("fire-1", "b"), task("flood-2", "c")]
    assert number_events(tasks, "^[^-]+", 2) == [0, 1, 0]
    for pattern, cause in {"(": "not a regular", "flood": "'fire-1'", "f": "there are 1"}.items():
        with pytest.raises(sumfw.UserError, match=cause):
            number_events(tasks, pattern, 2)


def test_too_few_events_for_the_folds_are_parted_with_a_warning(caplog):
    assert number_events([task("a", "one"), task("b", "two", read=["one"])], None, 2) == [0, 1]
    assert "figures may be too high" in caplog.text
