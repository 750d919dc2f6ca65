"""`sumfw train`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import attrs
import click

import sumfw
from sumfw import Task, UserError
from sumfw.cli import (
    PipelineFlags,
    check_output,
    open_output,
    parallel_options,
    parse_assignments,
    pipeline_options,
    progress,
    say,
)
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import printable

from . import validation
from .model import Model, dumps
from .training import Lesson, Teacher, Trainer, examples

FEATURES = (*(f"f{n}:normalize=true" for n in range(1, 6)), "concepts", "terms", "position")


@click.command()
@click.argument(
    "files",
    metavar="TASKS...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True),
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the model here."
)
@click.option(
    "--feature",
    "features",
    multiple=True,
    default=FEATURES,
    metavar="NAME[:KEY=VALUE]...",
    help="A scorer to blend, such as f2:normalize=true; repeatable; replaces the default ones.",
)
@click.option(
    "--lists",
    type=click.Choice(["search", "paper"]),
    default="search",
    show_default=True,
    help="Learn from summaries like those a search meets, or from the paper's, with references.",
)
@click.option(
    "--metric",
    default="rouge",
    show_default=True,
    metavar="NAME",
    help="The teacher; --set metric.KEY=VALUE sets its options.",
)
@click.option(
    "--measure",
    default="",
    metavar="NAME[:STATISTIC]",
    help="Which of its scores to raise, such as ROUGE-2:f (default: the first).",
)
@click.option(
    "--rounds", type=click.IntRange(1), default=200, show_default=True, help="Of boosting."
)
@click.option(
    "--positive/--no-positive",
    default=True,
    show_default=True,
    help="Never let a higher rank lower the score.",
)
@click.option(
    "--folds", type=click.IntRange(2), metavar="K", help="Cross-validate, and print two tables."
)
@pipeline_options
@parallel_options
def train(
    files: tuple[str, ...],
    output: Path | None,
    features: tuple[str, ...],
    lists: Literal["search", "paper"],
    metric: str,
    measure: str,
    rounds: int,
    positive: bool,
    folds: int | None,
    flags: PipelineFlags,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Learn from the task files TASKS to rank whole summaries, for --scorer rankboost.

    With --folds, tasks that share an id (such as translations) stay in one fold, and the
    pipeline's selector (default genetic) searches under each feature and under the model.
    """
    if not output and not folds:
        raise UserError("give --output for a model, or --folds for cross-validation, or both")
    check_output(output, *files)
    of_metric = [each for each in flags.assignments if each.strip().startswith("metric.")]
    others = tuple(each for each in flags.assignments if each not in of_metric)
    pipeline = flags._replace(assignments=others).pipeline({"selector": "genetic"})
    filed = [(file, task) for file in dict.fromkeys(files) for task in _tasks(file, pipeline)]
    tasks = [task for _, task in filed]
    fold_of = validation.assign_folds(tasks, folds) if folds else []
    trainer = Trainer(
        pipeline=pipeline,
        features=[_feature(text) for text in features],
        teacher=_teacher(metric, measure, of_metric, tasks),
        lists=lists,
        rounds=rounds,
        positive=positive,
    )

    def each(doing: str, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        results = sumfw.map_tasks(work, items, jobs=jobs, scheduler=scheduler)
        return list(progress(results, doing, len(items)))

    lessons = each("Making lists", trainer.lesson, tasks)
    if not len(examples(lessons)[1].weight):
        raise UserError(
            "nothing to learn: within each task, the metric grades all summaries alike;"
            " the limit must leave a choice among the sentences"
        )
    if output:
        record = {"files": [Path(file).name for file in files], **trainer.record(tasks)}
        _save(trainer.fit(lessons), lessons, record, output)
    if folds:
        fit = partial(validation.model_without, trainer, lessons, fold_of)
        models = each("Training folds", fit, range(folds))
        trials = list(map(validation.Trial, tasks, lessons, [models[fold] for fold in fold_of]))
        outcomes = each("Searching", partial(validation.outcome, trainer), trials)
        by_file = defaultdict(list)
        for (file, _), outcome in zip(filed, outcomes, strict=True):
            by_file[file].append(outcome)
        _print_tables(by_file, features, trainer.teacher, folds)


def _tasks(file: str, pipeline: sumfw.Pipeline) -> Iterator[Task]:
    """Each in the language that it will be summarized in, which is where a metric looks for it."""
    for task in sumfw.read_tasks(file):
        with located(task.origin):
            language = pipeline.for_task(task).config["language"]
        yield attrs.evolve(task, language=language)


def _feature(text: str) -> sumfw.Scorer:
    name, *assignments = re.split(r":(?=\w+=)", text)
    options = {k: v for layer in parse_assignments(assignments) for k, v in layer.items()}
    scorer: sumfw.Scorer = sumfw.create("scorer", {"name": name, **options})
    return scorer


def _teacher(metric: str, score: str, assignments: Iterable[str], tasks: Sequence[Task]) -> Teacher:
    measure, _, statistic = score.partition(":")
    spec: dict[str, Any] = {"name": metric}
    if metric == "rouge":  # As in the paper.
        spec |= {"measures": [measure or "ROUGE-1"], "stem": True, "remove_stop_words": True}
    for layer in parse_assignments(assignments):
        spec |= layer["metric"]
    return Teacher.of(sumfw.create("metric", spec), measure, statistic, tasks)


def _save(model: Model, lessons: Sequence[Lesson], record: dict[str, Any], output: Path) -> None:
    if not model.stumps:
        raise UserError("no feature agrees with the metric; try others, or --no-positive")
    x, pairs = examples(lessons)
    right = pairs.share_right(model.apply(x))
    facts = {"sumfw": sumfw.__version__, "summaries": len(x), "pairs_right": round(right, 4)}
    with open_output(output) as out:
        out.write(dumps(model, facts | record))
    say(f"wrote {output}: it orders {right:.1%} of its own training pairs rightly, by weight")


def _print_tables(
    by_file: dict[str, list[validation.Outcome]],
    features: Sequence[str],
    teacher: Teacher,
    folds: int,
) -> None:
    columns = _shortest(features, lambda text: text.partition(":")[0])
    rows = _shortest(list(by_file), lambda file: Path(file).stem)
    named = dict(zip(rows, by_file.values(), strict=True))
    figures = {
        "Pairs ordered rightly": validation.pairs_right,
        f"{teacher.measure} {teacher.statistic} of the search": validation.mean_grade,
    }
    tables = (
        f"{title}, in {folds} folds\n\n{validation.table(figure, columns, named)}"
        for title, figure in figures.items()
    )
    print(printable("\n\n".join(tables)))


def _shortest(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Each name shortened, unless it would then be mistaken for another."""
    short = [shorten(name) for name in names]
    return [s if short.count(s) == 1 else name for s, name in zip(short, names, strict=True)]
