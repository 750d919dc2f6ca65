"""ROUGE against values recorded from ROUGE-1.5.5."""

import json

import sumfw
from sumfw_plugins.metrics.rouge.porter import stem
from support import shared


def scores(summary, references, **options):
    metric = sumfw.create("metric", {"name": "rouge", **options})
    return metric.measure(summary, sumfw.Task([], references=references))


def options_of(flags):
    words = flags.split()
    value = dict(zip(words, [*words[1:], None], strict=True))
    return {
        "stem": "-m" in value,
        "max_words": int(value["-l"]) if "-l" in value else None,
        "max_bytes": int(value["-b"]) if "-b" in value else None,
        "combine": "best" if value.get("-f") == "B" else "pooled",
        "alpha": float(value.get("-p", 0.5)),
    }


def test_every_recorded_case():
    lines = shared("rouge/cases.jsonl").read_text("utf-8").rstrip("\n").split("\n")
    assert lines
    for number, case in enumerate(map(json.loads, lines), 1):
        found = scores(
            "\n".join(case["summary"]),
            ["\n".join(reference) for reference in case["references"]],
            measures=list(case["scores"]),
            **options_of(case["flags"]),
        )
        assert found == {
            name: {"recall": score["R"], "precision": score["P"], "f": score["F"]}
            for name, score in case["scores"].items()
        }, f"line {number}"


def test_every_recorded_stem():
    pairs = [line.split("\t") for line in shared("rouge/stems.tsv").read_text().splitlines()]
    assert pairs
    assert [(token, stem(token)) for token, wanted in pairs if stem(token) != wanted] == []
