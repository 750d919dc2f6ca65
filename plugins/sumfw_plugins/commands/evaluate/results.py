"""From each task's scores to means, intervals and p-values, and to the JSON that holds them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import attrs
import numpy as np

from sumfw.toolkit.graph import Floats

from .experiment import BASELINES, Entry, Outcome
from .metrics import Key
from .statistics import bootstrap, paired_test
from .systems import System

T = TypeVar("T")

FORMAT_VERSION = 1


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    bootstrap_mean: float
    """What ROUGE-1.5.5 prints as the average."""


@attrs.define(eq=False)
class Row:
    """A system's scores. They are packed, since they alone are kept for every task."""

    system: System
    scores: dict[Key, "array[float]"] = attrs.field(factory=dict)
    """One number a task; NaN where the task has no such score."""
    signatures: set[str] = attrs.field(factory=set)
    times: "array[float]" = attrs.field(factory=lambda: array("d"))
    tasks: int = 0
    estimates: dict[Key, Estimate] = attrs.field(factory=dict)
    p_values: dict[Key, float] = attrs.field(factory=dict)

    @property
    def signature(self) -> str:
        return " ".join(sorted(self.signatures))

    @property
    def seconds(self) -> float | None:
        """The median, so that the imports which the first task pays for do not count."""
        return float(np.median(self.times)) if self.times else None

    def add(self, entry: Entry, signature: str, earlier: int) -> None:
        for key in entry.scores:
            if key not in self.scores:
                self.scores[key] = array("d", [math.nan]) * earlier
        for key, column in self.scores.items():
            column.append(entry.scores.get(key, math.nan))
        if entry.scores:
            self.signatures.add(signature)
            self.tasks += 1
        if entry.seconds is not None:
            self.times.append(entry.seconds)

    def matrix(self, keys: Sequence[Key]) -> Floats:
        return np.array([self.scores[key] for key in keys]).T


class Results(NamedTuple):
    ids: list[str]
    systems: list[Row]
    baselines: list[Row]

    @property
    def rows(self) -> list[Row]:
        return self.systems + self.baselines

    @property
    def keys(self) -> list[Key]:
        return list(dict.fromkeys(key for row in self.rows for key in row.scores))

    def to_dict(self) -> dict[str, Any]:
        """The results as `--format json` writes them."""
        return {
            "version": FORMAT_VERSION,
            "systems": [_row_dict(row, self.ids) for row in self.systems],
            "baselines": [_row_dict(row, self.ids) for row in self.baselines],
        }


def tally(systems: Sequence[System], outcomes: Iterable[Outcome]) -> Results:
    """Gather the outcomes, and test each system against the first."""
    rows = [Row(system) for system in (*systems, *map(System, BASELINES))]
    ids: list[str] = []
    for outcome in outcomes:
        for row, entry in zip(rows, outcome.entries, strict=True):
            row.add(entry, outcome.signature, len(ids))
        ids.append(outcome.id)
    # The script's order, so that the order of the task file does not matter.
    order = sorted(range(len(ids)), key=lambda i: f"{ids[i]}.")
    for row in rows:
        row.estimates = _estimates(row, order)
    for row in rows[1 : len(systems)]:
        row.p_values = _p_values(row, rows[0], order)
    return Results(ids, rows[: len(systems)], [row for row in rows[len(systems) :] if row.tasks])


def _estimates(row: Row, order: list[int]) -> dict[Key, Estimate]:
    on_same_tasks = defaultdict(list)
    for key, column in row.scores.items():
        on_same_tasks[np.isnan(column).tobytes()].append(key)
    estimates = {}
    for keys in on_same_tasks.values():
        scores = row.matrix(keys)[order]
        scores = scores[~np.isnan(scores[:, 0])]
        for key, *numbers in zip(keys, scores.mean(axis=0), *bootstrap(scores), strict=True):
            estimates[key] = Estimate(*map(float, numbers))
    return {key: estimates[key] for key in row.scores}


def _p_values(row: Row, first: Row, order: list[int]) -> dict[Key, float]:
    if not (keys := [key for key in row.scores if key in first.scores]):
        return {}
    differences = np.nan_to_num(row.matrix(keys) - first.matrix(keys))[order]
    return dict(zip(keys, paired_test(differences).tolist(), strict=True))


def _row_dict(row: Row, ids: Sequence[str]) -> dict[str, Any]:
    by_task = (
        {key: column[i] for key, column in row.scores.items() if not math.isnan(column[i])}
        for i in range(len(ids))
    )
    intervals = {
        key: {"low": each.low, "high": each.high, "bootstrap_mean": each.bootstrap_mean}
        for key, each in row.estimates.items()
    }
    fields = {
        "name": row.system.name,
        "signature": row.signature,
        "pipeline": row.system.pipeline and row.system.pipeline.config,
        "sweep": dict(row.system.step) or None,
        "seconds_per_task": row.seconds,
        "means": _nested({key: each.mean for key, each in row.estimates.items()}),
        "intervals": _nested(intervals),
        "p_values": _nested(row.p_values) or None,
        "tasks": [
            {"id": id, "scores": _nested(scores)}
            for id, scores in zip(ids, by_task, strict=True)
            if scores
        ],
    }
    return {name: value for name, value in fields.items() if value is not None}


def _nested(flat: Mapping[Key, T]) -> dict[str, dict[str, T]]:
    nested: dict[str, dict[str, T]] = {}
    for key, value in flat.items():
        nested.setdefault(key.measure, {})[key.statistic] = value
    return nested
