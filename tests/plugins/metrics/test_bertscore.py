import sys

import pytest

import sumfw

SMALL = "distilbert/distilbert-base-uncased"
# Precision, recall and F from bert-score 0.3.13 on transformers 5.27, with that model.
RECORDED = [
    (
        "The old dam held all night.",
        ["The dam survived the night."],
        [0.847835, 0.855966, 0.851881],
    ),
    (
        "The road is shut.\nCrews will mend it on Friday.",
        ["Repairs to the closed road begin on Friday.", "The road is closed."],
        [0.842937, 0.904127, 0.858964],
    ),
    (
        "Le pont est fermé depuis lundi.",
        ["Depuis lundi, on ne passe plus le pont."],
        [0.922598, 0.903137, 0.912764],
    ),
    ("Rovers won the cup. " * 150, ["The cup went to Rovers."], [0.648453, 0.674418, 0.661181]),
    ("", ["The dam held."], [0, 0, 0]),
]


def measured(summary, references, **options):
    metric = sumfw.create("metric", {"name": "bertscore", **options})
    return metric.measure(summary, sumfw.Task([], references=references))["BERTScore"]


@pytest.mark.extras
@pytest.mark.parametrize(("summary", "references", "expected"), RECORDED, ids=range(len(RECORDED)))
def test_it_equals_the_package(summary, references, expected):
    found = measured(summary, references, model=SMALL)
    assert [found[key] for key in ("precision", "recall", "f")] == pytest.approx(expected, abs=1e-5)


@pytest.mark.extras
def test_a_layer_that_the_model_lacks_is_refused():
    with pytest.raises(sumfw.UserError, match="no layer 7, only 6"):
        measured("It held.", ["It held."], model=SMALL, layer=7)


@pytest.mark.parametrize(
    ("language", "named"), [("en", "roberta-large|layer:17"), ("fr", "multilingual-cased|layer:9")]
)
def test_the_signature_names_the_model(language, named):
    assert named in sumfw.create("metric", "bertscore").signature(language)


def test_a_task_without_references_is_refused_before_any_work():
    task = sumfw.Task([sumfw.Document("The dam held.")])
    with pytest.raises(sumfw.UserError, match="--skip-empty"):
        sumfw.evaluate([task], metrics="bertscore")


def test_an_unknown_model_needs_a_layer():
    with pytest.raises(sumfw.UserError, match=r"set metric\.layer"):
        measured("It held.", ["It held."], model="someone/encoder")


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(sumfw.UserError, match=r"sumfw\[embeddings\]"):
        measured("It held.", ["It held."])
