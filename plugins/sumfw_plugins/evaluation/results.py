"""From each task's scores to means, intervals and p-values, and to the JSON that holds them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import attrs
import numpy as np

from sumfw.toolkit.writing import public, public_config

from .experiment import Entry, Key, Outcome, Scores
from .statistics import bootstrap, compute_p_values, correct_by_holm
from .systems import System

FORMAT_VERSION = 1


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    bootstrap_mean: float
    """What ROUGE-1.5.5 prints as the average."""


@attrs.define(eq=False)
class Row:
    system: System
    scores: dict[Key, "array[float]"] = attrs.Factory(dict)
    """One number a task, kept compactly; NaN where the task has no such score."""
    times: list[float] = attrs.Factory(list)
    tasks: int = 0
    """How many tasks have any score."""
    estimates: dict[Key, Estimate] = attrs.Factory(dict)

    @property
    def seconds(self) -> float | None:
        """The median time of a task. A mean would count the imports of the first task."""
        return float(np.median(self.times)) if self.times else None

    def add(self, entry: Entry, earlier: int) -> None:
        """Add one task's scores. `earlier` is the number of tasks before it."""
        for key in entry.scores:
            if key not in self.scores:
                self.scores[key] = array("d", [math.nan]) * earlier
        for key, column in self.scores.items():
            column.append(entry.scores.get(key, math.nan))
        self.tasks += bool(entry.scores)
        if entry.seconds is not None:
            self.times.append(entry.seconds)


class Pair(NamedTuple):
    """One system tested against a later one."""

    one: Row
    other: Row
    differences: Scores
    """The mean of the first system's score minus the second's."""
    p_values: Scores


class Results(NamedTuple):
    ids: list[str]
    signatures: list[str]
    """One for each language among the tasks."""
    systems: list[Row]
    baselines: list[Row]
    pairs: dict[frozenset[Row], Pair]
    has_all_pairs: bool
    """If not, each system was tested only against the first."""

    @property
    def rows(self) -> list[Row]:
        return self.systems + self.baselines

    def get_p_values(self, row: Row, rival: Row | None = None) -> Scores:
        """Return the p-values of `row` against `rival`, or against the first system."""
        pair = self.pairs.get(frozenset([row, rival or self.systems[0]]))
        return pair.p_values if pair else {}

    def to_dict(self) -> dict[str, Any]:
        """Return the results as `--format json` writes them."""
        pairs = [
            {
                "systems": [pair.one.system.name, pair.other.system.name],
                "differences": _nest(pair.differences),
                "p_values": _nest(pair.p_values),
            }
            for pair in self.pairs.values()
        ]
        return {
            "version": FORMAT_VERSION,
            "systems": [*map(self._describe, self.systems)],
            "baselines": [*map(self._describe, self.baselines)],
            **({"pairs": pairs} if self.has_all_pairs else {}),
        }

    def _describe(self, row: Row) -> dict[str, Any]:
        tasks = []
        for i, id in enumerate(self.ids):
            if scores := {key: s[i] for key, s in row.scores.items() if not math.isnan(s[i])}:
                tasks.append({"id": id, "scores": _nest(scores)})
        intervals = {key: estimate._asdict() for key, estimate in row.estimates.items()}
        means = {key: interval.pop("mean") for key, interval in intervals.items()}
        fields = {
            "name": row.system.name,
            "signature": " ".join(self.signatures),
            "pipeline": row.system.pipeline and public_config(row.system.pipeline.config),
            "chosen_for": row.system.chosen_for or None,
            "sweep": dict(row.system.step) or None,
            "seconds_per_task": row.seconds,
            "means": _nest(means),
            "intervals": _nest(intervals),
            "p_values": _nest(self.get_p_values(row)) or None,
            "tasks": tasks,
        }
        return {name: value for name, value in fields.items() if value is not None}


def _nest(flat: Mapping[Key, object]) -> dict[str, dict[str, object]]:
    nested: dict[str, dict[str, object]] = {}
    for key, value in flat.items():
        nested.setdefault(key.measure, {})[key.statistic] = value
    return nested


def tally(
    systems: Sequence[System], outcomes: Iterable[Outcome], all_pairs: bool, goal: str
) -> Results:
    """Return the results. `goal` is the score that the oracle raised."""
    rows = [Row(system) for system in systems]
    baselines = [Row(System("references")), Row(System("oracle", chosen_for=goal))]
    ids: list[str] = []
    signatures = set()
    for outcome in outcomes:
        for row, entry in zip(rows + baselines, outcome.entries, strict=True):
            row.add(entry, len(ids))
        ids.append(public(outcome.id))
        signatures.add(outcome.signature)
    for folder in dict.fromkeys(system.folder for system in systems if system.folder):
        members = [row for row in rows if row.system.folder == folder]
        baselines.append(_average_rows(System(f"mean of {folder}"), members))
    baselines = [row for row in baselines if row.tasks]

    # Sorted as ROUGE-1.5.5 sorts them, so that the order of the task file does not matter.
    order = sorted(range(len(ids)), key=lambda i: f"{ids[i]}.")
    for row in rows + baselines:
        row.estimates = _estimate_means(row, order)
    pairs = {
        frozenset([one, other]): Pair(one, other, {}, {})
        for one, other in combinations(rows, 2)
        if all_pairs or one is rows[0]
    }
    _test_pairs([*pairs.values()], order)
    return Results(ids, sorted(signatures), rows, baselines, pairs, all_pairs and bool(pairs))


def _average_rows(system: System, rows: Sequence[Row]) -> Row:
    """Return a row of the means, task by task, of the scores that all of `rows` have."""
    keys = [key for key in rows[0].scores if all(key in row.scores for row in rows)]
    means = {key: np.mean([row.scores[key] for row in rows], axis=0) for key in keys}
    scores = {key: array("d", mean) for key, mean in means.items() if not np.isnan(mean).all()}
    return Row(system, scores, tasks=min(row.tasks for row in rows))


def _estimate_means(row: Row, order: list[int]) -> dict[Key, Estimate]:
    """Return each score's mean and interval. Scores of the same tasks are resampled together."""
    on_same_tasks = defaultdict(list)
    for key, column in row.scores.items():
        on_same_tasks[np.isnan(column).tobytes()].append(key)
    estimates = {}
    for keys in on_same_tasks.values():
        scores = np.array([row.scores[key] for key in keys]).T[order]
        scores = scores[~np.isnan(scores[:, 0])]
        for key, *numbers in zip(keys, scores.mean(axis=0), *bootstrap(scores), strict=True):
            estimates[key] = Estimate(*map(float, numbers))
    return {key: estimates[key] for key in row.scores}


def _test_pairs(pairs: Sequence[Pair], order: list[int]) -> None:
    """Fill in the differences and p-values, all at once, since drawing the signs is slow."""
    tests = [(pair, key) for pair in pairs for key in pair.other.scores if key in pair.one.scores]
    if not tests:
        return
    gaps = np.array([np.subtract(p.one.scores[key], p.other.scores[key]) for p, key in tests])
    shared_tasks = np.maximum((~np.isnan(gaps)).sum(axis=1), 1)
    gaps = np.nan_to_num(gaps).T[order]
    means, p_values = gaps.sum(axis=0) / shared_tasks, compute_p_values(gaps)
    for score in {key for _, key in tests}:  # The tests of one score are one family.
        family = [i for i, (_, key) in enumerate(tests) if key == score]
        p_values[family] = correct_by_holm(p_values[family])
    for (pair, key), mean, p in zip(tests, means, p_values, strict=True):
        pair.differences[key], pair.p_values[key] = float(mean), float(p)
