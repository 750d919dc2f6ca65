"""Finished runs as papers publish them, the oracle's own, and the tests of every pair."""

import csv
import io
import json
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy.stats import permutation_test

import sumfw
from helpers.evaluation import REFERENCES, TEXT, report, task, write
from support import cli


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tasks", task("a"), task("b"), task("c"))


def scores(row):
    return [each["scores"] for each in row["tasks"]]


@pytest.mark.parametrize(
    "line",
    [
        "The road.<n>Crews closed it.",
        "The road.<q>Crews closed it.\r",
        "<t> The road. </t> <t> Crews closed it. </t>",
        "The road. [X_SEP] Crews closed it.",
    ],
)
def test_one_summary_a_line_with_its_sentence_marks(line):
    write("out.txt", "", line, "{Old} road.", "", "")
    (row,) = report("tasks", "--summaries", "out.txt")["systems"]
    texts = "", "The road.\nCrews closed it.", "{Old} road."
    assert scores(row) == [sumfw.rouge(text, REFERENCES) for text in texts]


@pytest.mark.parametrize(("lines", "count"), [("ab", 2), ("abcd", 4), ("a b c ", 5)])
def test_another_number_of_lines_is_an_error(lines, count):
    write("out.txt", *lines)
    result = cli("evaluate", "tasks", "--summaries", "out.txt")
    assert result.exit_code == 2
    assert f"out.txt has {count} lines for 3 tasks" in result.stderr


def test_a_table_is_a_run_by_ids_and_never_by_lines():
    write("out.csv", ",ID,text", '0,c,"The road.', 'Crews, they say."', "1,b,", "2,a,Old road.")
    (row,) = report("tasks", "--summaries", "out.csv")["systems"]
    texts = "Old road.", "", "The road.\nCrews, they say."
    assert scores(row) == [sumfw.rouge(text, REFERENCES) for text in texts]
    write("json.csv", *({"id": id, "text": text} for id, text in zip("abc", texts, strict=True)))
    assert scores(report("tasks", "--summaries", "json.csv")["systems"][0]) == scores(row)
    write("bare.tsv", "c\tThe road.", "b\tCrews.", "a\tOld road.")
    assert "columns `id` and `text`" in cli("evaluate", "tasks", "--summaries", "bare.tsv").stderr


def test_lines_need_no_distinct_ids_and_the_last_may_be_empty():
    write("tasks", task("a"), task("a"))
    write("out.txt", "The road.", "")
    assert len(report("tasks", "--summaries", "out.txt")["systems"][0]["tasks"]) == 2


def test_empty_tasks_can_be_skipped_and_the_runs_stay_in_step(caplog):
    write("tasks", task("a", documents=""), task("b"), task("c", references=[]))
    write("out.txt", "One.", "The road.", "Three.")
    cli("batch", "tasks", "--output", "run.jsonl")
    assert "--skip-empty" in cli("evaluate", "tasks").stderr
    caplog.clear()
    runs = ["run.jsonl", "out.txt"]
    rows = sumfw.evaluate("tasks", "default", summaries=runs, skip_empty=True).to_dict()["systems"]
    assert scores(rows[0]) == scores(rows[1])
    assert scores(rows[2]) == [sumfw.rouge("The road.", REFERENCES)]
    assert [message[:25] for message in caplog.messages] == [
        f"passed over tasks, line {number}" for number in (1, 3)
    ]
    write("tasks", task("a", documents=""))
    assert "every task was passed over" in cli("evaluate", "tasks", "--skip-empty").stderr


@pytest.mark.parametrize(
    "maker", ["batch tasks --output", "evaluate tasks --skip-empty --save-oracle"]
)
def test_runs_alone_are_scored_on_the_same_tasks_as_a_pipeline(maker):
    write("tasks", task("a", documents=""), task("b"))
    cli(*maker.split(), "run.jsonl")
    (row,) = report("tasks", "--summaries", "run.jsonl", "--skip-empty")["systems"]
    assert [each["id"] for each in row["tasks"]] == ["b"]


def test_tasks_read_without_documents_are_not_empty_but_have_no_oracle_to_save():
    write("out.txt", *["The road."] * 3)
    arguments = "tasks", "--summaries", "out.txt", "--column", "documents=none"
    assert len(report(*arguments, "--skip-empty")["systems"][0]["tasks"]) == 3
    assert "no text in `documents`" in cli("evaluate", *arguments, "--save-oracle", "best").stderr


def test_a_folder_gives_a_row_for_each_run_and_one_for_their_mean():
    Path("peers").mkdir()
    for name, text in [("10", "The road."), ("9", "Crews closed it."), (".hidden", "")]:
        write(f"peers/{name}", *[text] * 3)
    result = report("tasks", "--config", "lead", "--summaries", "peers/")
    assert [row["name"] for row in result["systems"]] == ["lead", "9", "10"]
    *peers, mean = (
        r["means"]["ROUGE-2"]["f"] for r in [*result["systems"][1:], result["baselines"][-1]]
    )
    assert (result["baselines"][-1]["name"], mean) == ("mean of peers", pytest.approx(fmean(peers)))


def test_the_saved_oracle_scores_as_its_row_does():
    oracle = report("tasks", "--save-oracle", "best")["baselines"][-1]
    assert report("tasks", "--summaries", "best")["systems"][0]["tasks"] == oracle["tasks"]


@pytest.mark.parametrize("goal", ["ROUGE-1", "rouge2:F", "ROUGE-1,ROUGE-2:f", "ROUGE-L:precision"])
def test_the_oracle_reaches_the_best_of_its_own_goal(goal):
    sentences = [f"{each}." for each in TEXT[:-1].split(". ")]
    reference = "Crews closed the old road by the dam."
    write("tasks", task("a", words=50, references=[reference]))
    oracle = report("tasks", "--oracle", goal)["baselines"][-1]
    *measures, statistic = oracle["chosen_for"].replace(" +", "").split()
    assert statistic == (goal.partition(":")[2].lower() or "recall")

    def worth(table):
        return sum(table[measure][statistic] for measure in measures)

    extracts = ("\n".join(some) for n in (1, 2, 3) for some in combinations(sentences, n))
    assert worth(scores(oracle)[0]) == max(worth(sumfw.rouge(e, [reference])) for e in extracts)


@pytest.fixture
def three():
    """Three systems on eight tasks, each with a random start of the reference."""
    words, lengths = TEXT.split(), np.random.default_rng(0).integers(1, 7, (3, 8))
    tasks = [sumfw.Task([sumfw.Document("")], references=[TEXT])] * 8
    runs = [
        {str(id): " ".join(words[: length + 3 * k]) for id, length in enumerate(row, 1)}
        for k, row in enumerate(lengths)
    ]
    return sumfw.evaluate(tasks, summaries=runs, pairs=True, measures="ROUGE-1")


def test_every_pair_has_the_p_value_that_scipy_finds_after_holms_correction(three):
    result = three.to_dict()
    rows = {r["name"]: [s["ROUGE-1"]["recall"] for s in scores(r)] for r in result["systems"]}
    assert [tuple(pair["systems"]) for pair in result["pairs"]] == list(combinations(rows, 2))
    raw = []
    for pair in result["pairs"]:
        gaps = np.subtract(*map(rows.get, pair["systems"]))
        test = permutation_test((gaps,), np.mean, permutation_type="samples")
        raw.append(test.pvalue)
        assert pair["differences"]["ROUGE-1"]["recall"] == pytest.approx(test.statistic)
    # Holm: the greatest (m - j) p over the p-values up to this one, in rising order.
    steps = [((3 - j) * p, p) for j, p in enumerate(sorted(raw))]
    corrected = [min(1, max(step for step, q in steps if q <= p)) for p in raw]
    found = [pair["p_values"]["ROUGE-1"]["recall"] for pair in result["pairs"]]
    assert found == pytest.approx(corrected)
    assert result["systems"][2]["p_values"] == result["pairs"][1]["p_values"]


def test_every_format_shows_the_pairs(three):
    def written(format):
        three.write(out := io.StringIO(), format)
        return out.getvalue()

    p = three.to_dict()["pairs"][2]["p_values"]["ROUGE-1"]["recall"]
    for format in ("text", "markdown", "latex"):
        assert f"p={p:.3g}" in written(format).partition("summaries 2 vs summaries 3")[2]
    assert MarkdownIt().enable("table").render(written("markdown")).count("<table>") == 2
    rows = list(csv.DictReader(io.StringIO(written("csv"))))
    assert [row["ROUGE-1 recall p vs summaries 2"] for row in rows[1:]] == ["", f"{p:.5f}"]
    assert "pairs" not in json.dumps(report("tasks", "--config", "lead", "--config", "lead"))


def test_references_on_one_line_can_be_cut_into_sentences():
    sentences = ["Crews closed the old road.", "Dr. Ames saw the dam."]
    write("tasks", {"document": TEXT, "summary": " ".join(sentences)})
    write("out.txt", " ".join(reversed(sentences)))
    run = "tasks", "--summaries", "out.txt", "--measure", "ROUGE-L"
    assert "metric.cut_sentences" in cli("evaluate", *run).stderr
    assert not cli("evaluate", *run, "--set=metric.cut_sentences=true").stderr
    (row,) = report(*run, "--set=metric.cut_sentences=true")["systems"]
    assert scores(row) == [sumfw.rouge("\n".join(reversed(sentences)), "\n".join(sentences))]
    assert row["means"]["ROUGE-L"]["f"] == 1
    assert "|sentences:cut|" in row["signature"]
