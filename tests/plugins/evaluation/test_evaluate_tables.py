"""The statistics of `sumfw evaluate`, and its tables."""

import csv
import io
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scipy.stats import binomtest

from sumfw_plugins.evaluation.experiment import Entry, Key, Outcome
from sumfw_plugins.evaluation.formats import WRITERS
from sumfw_plugins.evaluation.results import tally
from sumfw_plugins.evaluation.statistics import bootstrap, compute_p_values
from sumfw_plugins.evaluation.systems import System
from sumfw_plugins.evaluation.tables import Table, choose_columns

RECALL = Key("ROUGE-2", "recall")


def column(values):
    return np.array(values, float)[:, None]


def drand48(seed):
    x = seed * 65536 + 0x330E
    while True:
        x = (0x5DEECE66D * x + 11) % 2**48
        yield x / 2**48


def test_the_bootstrap_is_the_scripts_written_out():
    assert next(drand48(0)) == pytest.approx(0.170828036106)  # As C's srand48(0) gives.
    scores = np.random.default_rng(1).random(13)
    means = sorted(
        sum(scores[math.floor(13 * next(draws))] for _ in scores) / 13
        for draws in map(drand48, range(1000))
    )
    found = np.concatenate(bootstrap(column(scores)))
    assert found == pytest.approx([means[25], means[974], sum(means) / 1000], abs=1e-12)


def test_the_interval_is_near_the_normal_one():
    scores = np.random.default_rng(2).random(400)
    low, high, _ = bootstrap(column(scores))
    assert high - low == pytest.approx(2 * 1.96 * scores.std() / 20, rel=0.15)


@settings(max_examples=20)
@given(st.lists(st.integers(-9, 9), min_size=1, max_size=8))
def test_the_paired_test_counts_every_sign_pattern(tenths):
    sums = [abs(np.dot(signs, tenths)) for signs in product((1, -1), repeat=len(tenths))]
    wanted = np.mean(np.array(sums) >= abs(sum(tenths)))
    assert compute_p_values(column(tenths) / 10) == [wanted]


def test_a_sampled_test_is_near_the_exact_one_and_never_zero():
    wins = column([1] * 38 + [-1] * 22)
    assert compute_p_values(wins) == pytest.approx(binomtest(38, 60).pvalue, abs=0.007)
    assert compute_p_values(wins) == compute_p_values(wins)
    assert compute_p_values(column([1] * 60)) == [1 / 10_001]


def outcomes():
    """Eight tasks, on each of which the second system is 0.1 ahead."""
    return [
        Outcome(
            f"t{i}",
            "rouge|stem:no",
            [
                Entry({RECALL: i / 20}, 0.5),
                Entry({RECALL: i / 20 + 0.1}),
                Entry({}),
                Entry({RECALL: 0.9}),
            ],
        )
        for i in range(8)
    ]


def results(name="second", step=1):
    return tally([System("first"), System(name)], outcomes()[::step], False, "ROUGE-2 recall")


def written(format, name="second"):
    out = io.StringIO()
    WRITERS[format](Table(results(name), [RECALL]), out)
    return out.getvalue()


def test_the_order_of_the_tasks_changes_no_interval():
    assert results().systems[0].estimates == results(step=-1).systems[0].estimates


@pytest.mark.parametrize(
    ("format", "winner"),
    [
        ("text", "0.275*"),
        ("markdown", "**0.275**†"),
        ("latex", r"\textbf{0.275}\rlap{$^\dagger$}"),
        ("csv", "0.00781"),
    ],
)
def test_a_table_marks_the_significant_winner_and_is_signed(format, winner):
    table = written(format)
    assert table.count(winner) == 1
    assert all(part in table for part in ("0.175", "0.500", "oracle", "rouge|stem:no"))
    assert "references" not in table


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", "\t=1"])
def test_a_spreadsheet_sees_no_formula(name):
    rows = list(csv.DictReader(io.StringIO(written("csv", name))))
    assert rows[1]["system"] == f"'{name.strip()}"
    assert float(rows[1]["ROUGE-2 recall"]) == 0.275


def test_names_stay_text():
    assert "[/bold] \\x1b[2J" in written("text", "[/bold] \x1b[2J")
    page = MarkdownIt().enable("table").render(written("markdown", "<script>|[a](b)\n*c*"))
    assert "<td>&lt;script&gt;|[a](b) *c*</td>" in page
    assert r"{[}a\_b 5\% \& \textbackslash{}x\{\} &" in written("latex", r"[a_b 5% & \x{}")


def test_the_usual_columns_give_way_to_those_asked_for():
    measures = [f"ROUGE-{each}" for each in ("1", "2", "3", "4", "L", "W-1.2", "SU4")]
    keys = [*map(Key._make, product(measures, ("recall", "f"))), Key("novelty", "new")]
    usual = [Key(name, "recall") for name in ("ROUGE-1", "ROUGE-2", "ROUGE-SU4")]
    assert choose_columns(keys, [], []) == [*usual, Key("novelty", "new")]
    assert choose_columns(keys, ["rouge-l"], ["F"]) == [Key("ROUGE-L", "f")]
    assert choose_columns(keys, ["rouge2"], []) == [Key("ROUGE-2", "recall")]
    assert choose_columns([Key("ROUGE-L", "recall")], [], []) == [Key("ROUGE-L", "recall")]


@pytest.mark.parametrize("width", [30, 50, 80])
def test_a_narrow_terminal_breaks_no_number(width, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    WRITERS["text"](Table(results("second " * 9), [RECALL] * 7), out := Terminal())
    assert out.getvalue().count("0.900-0.900") == 7
