"""Cross-validation: group the tasks by event, test each fold, and make the paper's two tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sumfw import Task, UserError, warn
from sumfw.toolkit.graph import Floats

from .boosting import Stump
from .model import Anchor, Model
from .trainer import Example, Trainer

Runner = Callable[[str, Callable[[Any], Any], Sequence[Any]], list[Any]]
"""Given a description, a function and items, returns the function's result for each item."""


def number_events(tasks: Sequence[Task], pattern: str | None, fewest: int) -> list[int]:
    """Return a number for each task's event, counting from 0 in the order of the tasks.

    Tasks are about one event if they share an id, a document or the part of the id that `pattern`
    matches. If shared documents would leave fewer events than `fewest`, they are disregarded.
    """
    by_name = _find_components([[_name_event(task, pattern)] for task in tasks])
    texts = ([d.text for d in (*task.history, *task.documents) if d.text.strip()] for task in tasks)
    by_text = _find_components([[name, *own] for name, own in zip(by_name, texts, strict=True)])
    if len(set(by_text)) >= fewest:
        return by_text
    if (count := len(set(by_name))) < fewest:
        what = "events" if pattern else "task ids"
        raise UserError(f"--folds {fewest} needs that many {what}, and there are {count}")
    warn(
        f"shared documents join the tasks into fewer events than {fewest} folds need,"
        " so tasks that share some are parted, and the figures may be too high"
    )
    return by_name


def _name_event(task: Task, pattern: str | None) -> str:
    try:
        match = re.search(pattern or "(?s).*", task.id)
    except re.error as error:
        raise UserError(f"--event {pattern!r} is not a regular expression: {error}") from error
    if not match:
        raise UserError(f"{task.origin}: --event {pattern!r} matches no part of the id {task.id!r}")
    return match[0]


def _find_components(items: Sequence[Sequence[Hashable]]) -> list[int]:
    """Return the connected component of each item, where items that share a key are connected."""
    first: dict[Hashable, int] = {}
    edges = [(i, first.setdefault(key, i)) for i, keys in enumerate(items) for key in keys]
    graph = coo_array((np.ones(len(edges)), np.array(edges, np.int32).T), (len(items), len(items)))
    return [*map(int, connected_components(graph, directed=False)[1])]


class Table(NamedTuple):
    """The figure for a group of tasks is the sum of their totals over the sum of their weights."""

    title: str
    totals: Floats
    """A row for each task, and a column for each feature and then for each of `others`."""
    weights: Floats
    others: Sequence[str] = ("learned",)


def cross_validate(
    trainer: Trainer,
    tasks: Sequence[Task],
    examples: Sequence[Example],
    folds: int,
    search: bool,
    run_all: Runner,
) -> Iterator[Table]:
    """Yield the pairs that each scorer orders rightly and, with `search`, its search's grade."""

    def fit_without(fold: int) -> tuple[Sequence[Stump], Anchor | None]:
        model = trainer.fit([example for example in examples if example.event % folds != fold])
        if not model.stumps:
            warn(f"no feature agrees with the metric outside fold {fold + 1}; its model is blind")
        return model.stumps, model.anchor  # A worker's copy of the features would be loaded again.

    fits, model_of, right = run_all("Training folds", fit_without, range(folds)), {}, []
    for task, example in zip(tasks, examples, strict=True):
        model_of[task.id] = model = Model(trainer.features, *fits[example.event % folds])
        columns = *example.raw.T, model.apply(example.raw)
        right.append([example.weigh_right_pairs(scores) for scores in columns])
    weights = np.array([example.weight for example in examples])
    yield Table(f"Pairs ordered rightly, in {folds} folds", np.array(right), weights)
    if search:
        grades = run_all("Searching", lambda t: trainer.grade_searches(t, model_of[t.id]), tasks)
        name = f"{trainer.grader.measure} {trainer.grader.statistic} of the search"
        others = ["learned"] if trainer.anchor is None else ["default", "learned"]
        yield Table(f"{name}, in {folds} folds", np.array(grades), np.ones(len(tasks)), others)


def format_table(table: Table, labels: list[str], files: list[str], events: list[int]) -> str:
    """Return, in Markdown, the figures of each file and of all, and the events that were won.

    `labels` name the features. `files` and `events` have an item for each task.
    """

    def pool(keys: Sequence[Hashable]) -> dict[Hashable, Floats]:
        groups = defaultdict(list)
        for row, key in enumerate(keys):
            groups[key].append(row)
        return {
            key: table.totals[rows].sum(axis=0) / (table.weights[rows].sum() or 1)
            for key, rows in groups.items()
        }

    by_event = np.array([*pool(events).values()])
    wins = (by_event[:, -1:] > by_event[:, :-1]).sum(axis=0)
    by_file = [*pool(files).items()]
    if len(by_file) > 1:
        by_file += pool(["all"] * len(files)).items()
    rows = [
        ["tasks", *labels, *table.others],
        *([str(name), *(f"{value:.3f}" for value in values)] for name, values in by_file),
        ["stories where learned is ahead", *(f"{won}/{len(by_event)}" for won in wins), ""],
    ]
    return f"{table.title}\n\n{_format_markdown(rows)}"


def _format_markdown(rows: list[list[str]]) -> str:
    rows = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
