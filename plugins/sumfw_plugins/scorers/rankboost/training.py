"""`sumfw.train`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import attrs

import sumfw
from sumfw import Pipeline, Task, UserError
from sumfw.cli import parse_assignments
from sumfw.toolkit.display import short_names
from sumfw.toolkit.errors import located, unknown
from sumfw.toolkit.evaluation import Columns, MetricSpec, Progress, Tasks, create_metrics, tasks_in
from sumfw.toolkit.writing import public_config, write_file

from .grading import create_grader
from .model import Model, dumps
from .trainer import STRENGTHS, Example, Trainer
from .validation import cross_validate, format_table, number_events

FEATURES = (*(f"f{n}:normalize=true" for n in range(1, 6)), "concepts", "terms", "position")
UPDATE_FEATURES = (
    *("coverage", "rank", "unread", "surprise", "novelty", "query"),
    *("variety", "clarity", "position"),
)
LISTS = ("search", "paper")

Feature = str | Mapping[str, Any] | sumfw.Scorer


@attrs.frozen
class Training:
    """What `train` learned."""

    _trainer: Trainer = attrs.field(repr=False)
    _examples: Sequence[Example] = attrs.field(repr=False)
    _record: Mapping[str, Any] = attrs.field(repr=False)
    tables: str
    """The cross-validation in Markdown, if there were `folds`."""

    @cached_property
    def scorer(self) -> Model:
        """The model of all the tasks, to use as a pipeline's `scorer`."""
        if not (model := self._trainer.fit(self._examples)).stumps:
            raise UserError("no feature agrees with the metric; try other --feature or --lists")
        return model

    @property
    def keeps_to_default(self) -> bool:
        """Whether it chooses as the default does, because it was not significantly better."""
        strongest = self._trainer.build_model(self.scorer.stumps, STRENGTHS[0]).anchor
        return strongest is not None and self.scorer.anchor == strongest

    @property
    def pairs_right(self) -> float:
        """The share of its own training pairs, by weight, that the model orders rightly."""
        right = sum(e.weigh_right_pairs(self.scorer.apply(e.raw)) for e in self._examples)
        return right / sum(e.weight for e in self._examples)

    def save(self, path: str | Path) -> None:
        """Write the model file, for the option `model` of the scorer `rankboost`."""
        facts = {
            "sumfw": sumfw.__version__,
            "summaries": sum(len(example.raw) for example in self._examples),
            "pairs_right": round(self.pairs_right, 4),
        }
        write_file(path, dumps(self.scorer, {**facts, **self._record}).encode())


def train(
    tasks: Tasks | Sequence[str | Path],
    config: str | Path | Mapping[str, Any] | Pipeline | None = None,
    *,
    columns: Columns | None = None,
    features: Feature | list[Feature] | tuple[Feature, ...] | None = None,
    metric: MetricSpec = "rouge",
    measure: str = "",
    lists: Literal["search", "paper"] = "search",
    rounds: int = 200,
    positive: bool = True,
    folds: int | None = None,
    event: str | None = None,
    search: bool = True,
    assignments: Sequence[str] = (),
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Training:
    """Return a model that ranks whole summaries, learned from task files or `Task` objects.

    `features` are the scorers to blend: by default those for updates, if a task has a history or a
    query. `measure` is the score of `metric` to raise, such as "ROUGE-2:f". `event` is a regular
    expression for the part of an id that names the task's event. Without `search`, `folds` give
    only the table of pairs. `config`, `assignments` and `settings` are those of `Pipeline`, and
    `columns` those of `read_tasks`.
    """

    def run_all(doing: str, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        results = sumfw.map_tasks(work, items, jobs=jobs, scheduler=scheduler)
        return list(progress(results, doing, len(items)) if progress else results)

    _check_options(lists, rounds, folds, jobs)
    measure, _, statistic = measure.partition(":")
    if metric == "rouge":  # The paper grades by ROUGE-1 without stop words.
        metric = {"name": "rouge", "measures": [measure or "ROUGE-1"], "remove_stop_words": True}
    (measurer,), assignments = create_metrics([metric], assignments)
    if isinstance(config, Pipeline):
        pipeline = config.replace(*assignments, **settings)
    else:
        pipeline = Pipeline([{"selector": "genetic"}, config], *assignments, **settings)

    filed = [(file, _set_language(task, pipeline)) for file, task in _read_tasks(tasks, columns)]
    grader = create_grader(measurer, measure, statistic, [task for _, task in filed])
    gradable = [(file, task) for file, task in filed if grader.can_grade(task)]
    files, kept = zip(*gradable, strict=True)
    if left_out := len(filed) - len(kept):
        sumfw.warn(f"the metric gives no score for {left_out} of the tasks, so they are left out")
    events = number_events(kept, event, fewest=folds or 1)
    if features is None:
        updates = any(task.history or pipeline.for_task(task).query for task in kept)
        features = UPDATE_FEATURES if updates and lists == "search" else FEATURES
    trainer = Trainer(pipeline, _create_features(features), grader, lists, rounds, positive)

    made = run_all("Making lists", trainer.make_example, kept)
    examples = [e._replace(event=number) for e, number in zip(made, events, strict=True)]
    if not any(example.weight for example in examples):
        raise UserError(
            "nothing to learn: within each task, the metric grades all summaries alike;"
            " the limit must leave a choice among the sentences"
        )
    tables = cross_validate(trainer, kept, examples, folds, search, run_all) if folds else ()
    names = short_names(set(files))
    labels, rows = _name_features(trainer.features), [names[file] or "all" for file in files]
    text = "\n\n".join(format_table(table, labels, rows, events) for table in tables)
    return Training(trainer, examples, public_config(_describe(trainer, files, kept)), text)


def _check_options(lists: str, rounds: int, folds: object, jobs: int) -> None:
    if lists not in LISTS:
        raise unknown("lists", lists, LISTS)
    if not isinstance(rounds, int) or rounds < 1:
        raise UserError(f"rounds must be a whole number from 1, not {rounds!r}")
    if folds is not None and (not isinstance(folds, int) or folds < 2):
        raise UserError(f"folds must be a whole number from 2, not {folds!r}")
    if not isinstance(jobs, int) or not jobs:
        raise UserError(f"jobs is a number of processes, or -1 for one a core, not {jobs!r}")


def _read_tasks(tasks: Any, columns: Columns | None) -> list[tuple[str, Task]]:
    """Return each task with the name of its file, which is empty for a `Task` object."""
    given: Any = [tasks] if isinstance(tasks, str | Path) else tasks
    if isinstance(given, Sequence) and given and all(isinstance(x, str | Path) for x in given):
        files = dict.fromkeys(map(str, given))
        return [(file, task) for file in files for task in tasks_in(file, columns)]
    return [("", task) for task in tasks_in(given)]


def _set_language(task: Task, pipeline: Pipeline) -> Task:
    """Return the task with the language that the pipeline finds, for the metric to use."""
    with located(task.origin):
        return attrs.evolve(task, language=pipeline.for_task(task).language_of(task.documents))


def _create_features(features: object) -> list[sumfw.Scorer]:
    """Return the scorers. A name may have options after colons, as `f2:normalize=true` has."""
    scorers = []
    for feature in features if isinstance(features, list | tuple) else [features]:
        if isinstance(feature, str):
            name, *assignments = re.split(r":(?=\w+=)", feature)
            options = {k: v for layer in parse_assignments(assignments) for k, v in layer.items()}
            feature = {"name": name, **options}
        scorers.append(sumfw.create("scorer", feature))
    if not scorers:
        raise UserError("give at least one of `features`")
    return scorers


def _name_features(scorers: Sequence[sumfw.Scorer]) -> list[str]:
    """Return each feature's heading: its name, with the options that tell it from a namesake."""
    specs = [public_config(sumfw.describe("scorer", scorer)) for scorer in scorers]
    labels = []
    for spec in specs:
        namesakes = [other for other in specs if other["name"] == spec["name"]]
        own = [key for key in spec if any(other.get(key) != spec[key] for other in namesakes)]
        options = "".join(f":{key}={json.dumps(spec[key])}" for key in own)
        labels.append(spec["name"].rpartition(":")[2] + options)
    return labels


def _describe(trainer: Trainer, files: Sequence[str], tasks: Sequence[Task]) -> dict[str, Any]:
    """Return how a model was trained, as plain data for its file."""
    configs = [trainer.pipeline.for_task(task).config for task in tasks]
    return {
        "files": [Path(file).name for file in dict.fromkeys(files) if file],
        "tasks": len(tasks),
        "lists": trainer.lists,
        "rounds": trainer.rounds,
        "positive": trainer.positive,
        "metric": sumfw.describe("metric", trainer.grader.metric),
        "measure": f"{trainer.grader.measure}:{trainer.grader.statistic}",
        "pipeline": {
            key: value
            for key, value in configs[0].items()
            if key != "scorer" and all(config.get(key) == value for config in configs)
        },
    }
