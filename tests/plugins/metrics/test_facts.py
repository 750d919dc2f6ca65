import json

import pytest

import sumfw

FACTS = {
    "Six people died.": {"toll": 3},
    "Six  died as the ferry sank.": {"toll": 3, "sinking": 0},
    "The ferry sank on Friday.": {"sinking": 0},
    "The captain was arrested.": {"arrest": 1},
    "Sign in to comment.": {},
}


def measured(*lines, facts=FACTS):
    task = sumfw.Task([], facts=facts)
    return sumfw.create("metric", "facts").measure("\n".join(lines), task)


@pytest.mark.parametrize(
    ("lines", "told", "stale"),
    [
        (["Six people died.", "Six died as the ferry sank."], 3 / 4, 0),
        (["The ferry sank on Friday.", "Sign in to comment.", "", "Not labelled."], 0, 1 / 3),
        (["The captain was arrested.", "Six people died."], 1, 0),
        ([], 0, 0),
    ],
)
def test_a_fact_counts_once_and_only_read_facts_are_stale(lines, told, stale):
    assert measured(*lines) == {"facts": {"told": told, "stale": stale}}


def test_a_task_with_no_new_fact_gets_no_score():
    assert measured("It sank.", facts={"It sank.": {"sinking": 0}}) == {}


def test_evaluate_reads_the_facts_of_a_task_file(tmp_path):
    task = {"id": "a", "documents": ["Six people died."], "facts": FACTS}
    (path := tmp_path / "tasks.jsonl").write_text(json.dumps(task))
    [system] = sumfw.evaluate(path, metrics="facts").to_dict()["systems"]
    assert system["means"] == {"facts": {"told": 0.75, "stale": 0}}


@pytest.mark.parametrize(
    "facts", [["toll"], {"a": ["toll"]}, {"a": {"toll": -1}}, {"a": {"b": "1"}}]
)
def test_facts_of_another_shape_are_refused(facts, tmp_path):
    (path := tmp_path / "tasks.jsonl").write_text(json.dumps({"documents": ["a"], "facts": facts}))
    with pytest.raises(sumfw.UserError, match="line 1: `facts` maps each sentence"):
        list(sumfw.read_tasks(path))
