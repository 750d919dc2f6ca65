"""From tasks to a model: make lists of summaries, have a metric grade them, and boost."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import combinations, islice
from random import Random
from typing import Any, Literal, NamedTuple, Self

import attrs
import numpy as np

import sumfw
from sumfw import Context, Pipeline, Task, UserError
from sumfw.toolkit.errors import located, unknown
from sumfw.toolkit.evaluation import needs_references
from sumfw.toolkit.graph import Floats
from sumfw.toolkit.ranking import CheckedScorer

from .boosting import Preferences, Stump, boost, merged, preferences
from .lists import Entry, Mixer
from .model import ranks


@attrs.frozen
class Teacher:
    """One number out of a metric's table, such as the recall of ROUGE-1."""

    metric: sumfw.Metric
    measure: str
    statistic: str

    @classmethod
    def of(cls, metric: sumfw.Metric, measure: str, statistic: str, tasks: Sequence[Task]) -> Self:
        """An empty name means the metric's first score. A task that cannot be graded fails here."""
        for task in tasks:
            if not task.references and needs_references(metric):
                raise UserError(f"{task.origin}: the metric needs `references`")
        with located(tasks[0].origin):
            table = metric.measure("", tasks[0])
        measure = _key("measure", measure, table)
        return cls(metric, measure, _key("statistic", statistic, table[measure]))

    def grade(self, summary: str, task: Task) -> float:
        grade = self.metric.measure(summary, task)[self.measure][self.statistic]
        if not np.isfinite(grade):
            raise sumfw.PluginError(f"the metric gave a {self.measure} that is not finite")
        return grade

    def margins(self, entries: Sequence[Entry], task: Task) -> Floats:
        """By how much entry j is better than entry i, at [i, j]; zero if no reference is left.

        Both are graded against the same references: those that neither draws on.
        """

        @cache
        def grade(i: int, references: tuple[str, ...]) -> float:
            text = "\n".join(sentence.text for sentence in entries[i].summary)
            return self.grade(text, attrs.evolve(task, references=references))

        margins = np.zeros((len(entries), len(entries)))
        for i, j in combinations(range(len(entries)), 2):
            sources = entries[i].source, entries[j].source
            others = tuple(text for text in task.references if text not in sources)
            if others or not task.references:
                margins[i, j] = grade(j, others) - grade(i, others)
        return margins - margins.T


class Lesson(NamedTuple):
    """One task's list of summaries."""

    ranks: Floats
    """A row for each summary, and a column for each feature."""
    margins: Floats
    """What `Teacher.margins` gives."""


@attrs.frozen
class Trainer:
    """How a model is trained."""

    pipeline: Pipeline
    features: Sequence[sumfw.Scorer]
    teacher: Teacher
    lists: Literal["search", "paper"]
    rounds: int
    positive: bool

    def lesson(self, task: Task) -> Lesson:
        with located(task.origin):
            pipeline, context = self._prepared(task)
            entries = self._list(pipeline, context, task)
            summaries = [entry.summary for entry in entries]
            x = np.column_stack([ranks(feature, context, summaries) for feature in self.features])
            return Lesson(x, self.teacher.margins(entries, task))

    def fit(self, lessons: Sequence[Lesson]) -> list[Stump]:
        rounds = islice(boost(*examples(lessons), self.positive), self.rounds)
        stumps = merged(round.stump for round in rounds)
        return [stump._replace(weight=round(stump.weight, 9)) for stump in stumps]

    def searches(self, task: Task, scorers: Sequence[sumfw.Scorer]) -> list[float]:
        """The grade of the summary that the pipeline's selector finds under each scorer."""
        with located(task.origin):
            pipeline, context = self._prepared(task)
            found = (pipeline.replace(scorer=scorer).select(context) for scorer in scorers)
            return [self.teacher.grade(summary.text, task) for summary in found]

    def record(self, tasks: Sequence[Task]) -> dict[str, Any]:
        """How a model is trained on `tasks`, as plain data."""
        configs = [self.pipeline.for_task(task).config for task in tasks]
        shared = {
            key: value
            for key, value in configs[0].items()
            if key != "scorer" and all(config.get(key) == value for config in configs)
        }
        return {
            "tasks": len(tasks),
            "lists": self.lists,
            "rounds": self.rounds,
            "positive": self.positive,
            "metric": sumfw.describe("metric", self.teacher.metric),
            "measure": f"{self.teacher.measure}:{self.teacher.statistic}",
            "pipeline": shared,
        }

    @cached_property
    def _greedy(self) -> sumfw.Selector:
        """Greedy search, on the candidates of the pipeline's selector if that is a search too."""
        spec = sumfw.describe("selector", self.pipeline.selector)
        shared = ("candidates", "focus") if spec["name"] in ("greedy", "genetic") else ()
        greedy: sumfw.Selector = sumfw.create(
            "selector", {"name": "greedy", **{option: spec[option] for option in shared}}
        )
        return greedy

    def _prepared(self, task: Task) -> tuple[Pipeline, Context]:
        pipeline = self.pipeline.for_task(task)
        new, history = pipeline.analyse(task.documents), pipeline.analyse(task.history)
        return pipeline, pipeline.context(new, history)

    def _list(self, pipeline: Pipeline, context: Context, task: Task) -> list[Entry]:
        if not context.eligible:
            sumfw.warn("no sentence may be chosen, so there is nothing to learn from")
            return [Entry(())]
        search = self._greedy
        greedy = [
            tuple(search.select(context, pipeline.budget, pipeline.ranker, CheckedScorer(feature)))
            for feature in self.features
        ]
        mixer = Mixer(context, pipeline.budget, Random(f"{context.seed} {task.id}"))
        if self.lists == "search":
            return mixer.like_a_search(greedy)
        if not task.references:
            raise UserError("--lists paper needs `references`")
        texts = list(dict.fromkeys(task.references))
        listed = texts[:2] if len(texts) > 1 else []  # A sole reference has none to grade it.
        references = {text: pipeline.analyse([sumfw.Document(text)]) for text in listed}
        return mixer.as_in_the_paper(greedy, references)


def examples(lessons: Sequence[Lesson]) -> tuple[Floats, Preferences]:
    """The summaries of all lessons, and the pairs within each."""
    x = np.concatenate([lesson.ranks for lesson in lessons])
    return x, preferences(lesson.margins for lesson in lessons)


def _key(what: str, name: str, table: Mapping[str, object]) -> str:
    for key in table:
        if name.lower() in ("", key.lower()):
            return key
    raise unknown(what, name, table)
