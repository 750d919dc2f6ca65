"""Cross-validation, and the paper's two tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sumfw import Task, UserError, warn
from sumfw.toolkit.graph import Floats

from .boosting import Stump
from .model import Model
from .training import Lesson, Teacher, Trainer, examples


class Trial(NamedTuple):
    """A task, with a model that has not seen its story."""

    task: Task
    lesson: Lesson
    stumps: list[Stump]
    """The model without its features, which a worker would have to load again for each task."""

    @property
    def id(self) -> str:
        return self.task.id


class Outcome(NamedTuple):
    """How each feature, and last the model, did on one task."""

    story: str
    lesson: Lesson
    """With the model's scores as one more column."""
    grades: list[float]
    """The grades of the summaries that the searches found, if there were searches."""


def assign_folds(tasks: Sequence[Task], count: int) -> list[int]:
    """Deal stories to folds in turn. Tasks with one id, such as translations, are one story."""
    stories = {id: n for n, id in enumerate(dict.fromkeys(task.id for task in tasks))}
    if count > len(stories):
        raise UserError(f"--folds {count} needs that many task ids, and there are {len(stories)}")
    return [stories[task.id] % count for task in tasks]


def fit_without(
    trainer: Trainer, lessons: Sequence[Lesson], folds: list[int], fold: int
) -> list[Stump]:
    stumps = trainer.fit([each for each, own in zip(lessons, folds, strict=True) if own != fold])
    if not stumps:
        warn(f"no feature agrees with the metric outside fold {fold + 1}, so its model is blind")
    return stumps


def outcome(trainer: Trainer, search: bool, trial: Trial) -> Outcome:
    ranks, margins = trial.lesson
    model = Model(trainer.features, trial.stumps)
    scores = np.column_stack([ranks, model.apply(ranks)])
    found = trainer.searches(trial.task, [*trainer.features, model]) if search else []
    return Outcome(trial.id, Lesson(scores, margins), found)


def pairs_right(outcomes: Sequence[Outcome]) -> Floats:
    scores, pairs = examples([each.lesson for each in outcomes])
    return np.array([pairs.share_right(column) for column in scores.T])


def mean_grade(outcomes: Sequence[Outcome]) -> Floats:
    return np.asarray(np.mean([each.grades for each in outcomes], axis=0))


def tables(
    by_file: dict[str, list[Outcome]], features: Sequence[str], teacher: Teacher, folds: int
) -> str:
    """The pairs that each scorer orders rightly, and the grade of the search under each."""
    columns = _shortest(features, lambda text: text.partition(":")[0])
    rows = _shortest(list(by_file), lambda file: Path(file).stem)
    named = dict(zip(rows, by_file.values(), strict=True))
    figures = {"Pairs ordered rightly": pairs_right}
    if any(outcomes[0].grades for outcomes in by_file.values()):
        figures[f"{teacher.measure} {teacher.statistic} of the search"] = mean_grade
    return "\n\n".join(
        f"{title}, in {folds} folds\n\n{table(figure, columns, named)}"
        for title, figure in figures.items()
    )


def table(
    figure: Callable[[Sequence[Outcome]], Floats],
    features: Sequence[str],
    by_file: dict[str, list[Outcome]],
) -> str:
    """A figure in Markdown: for each file, for all, and how often the model beat each feature."""
    everything = [each for outcomes in by_file.values() for each in outcomes]
    groups = [*by_file.items(), ("all", everything)] if len(by_file) > 1 else by_file.items()
    stories = defaultdict(list)
    for each in everything:
        stories[each.story].append(each)
    by_story = np.array([figure(outcomes) for outcomes in stories.values()])
    wins = (by_story[:, -1:] > by_story[:, :-1]).sum(axis=0)
    return _markdown(
        ["tasks", *features, "learned"],
        *([name, *(f"{value:.3f}" for value in figure(outcomes))] for name, outcomes in groups),
        ["stories where learned is ahead", *(f"{won}/{len(stories)}" for won in wins), ""],
    )


def _shortest(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Each name shortened, unless it would then be mistaken for another."""
    short = [shorten(name) for name in names]
    return [s if short.count(s) == 1 else name for s, name in zip(short, names, strict=True)]


def _markdown(head: list[str], *body: list[str]) -> str:
    rows = [[cell.replace("|", r"\|") for cell in row] for row in (head, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(str.ljust, cells, widths))} |"

    return "\n".join(map(line, [rows[0], ["-" * width for width in widths], *rows[1:]]))
