"""Cross-validation, and the paper's two tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sumfw import Task, warn
from sumfw.toolkit.graph import Floats

from .lists import Lesson
from .training import Fit, Trainer, examples


class Trial(NamedTuple):
    """A task, with a model that has not seen its event."""

    task: Task
    lesson: Lesson
    fit: Fit

    @property
    def id(self) -> str:
        return self.task.id


class Outcome(NamedTuple):
    """How each feature, and last the model, did on one task."""

    lesson: Lesson
    """With the model's scores as one more column of `ranks`."""
    grades: list[float]
    """What `Trainer.searches` gave, if there were searches."""


def fit_without(trainer: Trainer, lessons: Sequence[Lesson], folds: int, fold: int) -> Fit:
    """Events are dealt to the folds in turn."""
    fit = trainer.fit([lesson for lesson in lessons if lesson.event % folds != fold])
    if not fit.stumps:
        warn(f"no feature agrees with the metric outside fold {fold + 1}, so its model is blind")
    return fit


def outcome(trainer: Trainer, search: bool, trial: Trial) -> Outcome:
    lesson, model = trial.lesson, trainer.model(trial.fit)
    scores = np.column_stack([lesson.ranks, model.apply(lesson.ranks, lesson.shares)])
    grades = trainer.searches(trial.task, model) if search else []
    return Outcome(lesson._replace(ranks=scores), grades)


def pairs_right(outcomes: Sequence[Outcome]) -> Floats:
    scores, pairs = examples([each.lesson for each in outcomes])
    return np.array([pairs.share_right(column) for column in scores.T])


def mean_grade(outcomes: Sequence[Outcome]) -> Floats:
    return np.asarray(np.mean([each.grades for each in outcomes], axis=0))


def tables(
    by_file: dict[str, list[Outcome]], features: Sequence[str], trainer: Trainer, folds: int
) -> str:
    """The pairs that each scorer orders rightly, and the grade of the search under each."""
    columns = _shortest(features, lambda text: text.partition(":")[0])
    rows = _shortest(list(by_file), lambda file: Path(file).stem)
    named = dict(zip(rows, by_file.values(), strict=True))
    found = {"Pairs ordered rightly": table(pairs_right, columns, named)}
    if any(outcomes[0].grades for outcomes in by_file.values()):
        title = f"{trainer.teacher.measure} {trainer.teacher.statistic} of the search"
        rivals = columns if trainer.anchor is None else [*columns, "default"]
        found[title] = table(mean_grade, rivals, named)
    return "\n\n".join(f"{title}, in {folds} folds\n\n{text}" for title, text in found.items())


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
        stories[each.lesson.event].append(each)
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
