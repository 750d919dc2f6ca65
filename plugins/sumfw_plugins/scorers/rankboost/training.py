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

from .anchoring import anchor_weight, best_pull
from .boosting import Preferences, Stump, boost, merged, preferences
from .lists import Entry, Lesson, Mixer, Recorder, contenders
from .model import Anchor, Model, measured

DEFAULT = "coverage"
"""The name of the default selector, and of the scorer that is its objective."""


@attrs.frozen
class Teacher:
    """One number out of a metric's table, such as the recall of ROUGE-1."""

    metric: sumfw.Metric
    measure: str
    statistic: str

    @classmethod
    def of(cls, metric: sumfw.Metric, measure: str, statistic: str, tasks: Sequence[Task]) -> Self:
        """An empty name means the metric's first score."""
        for task in tasks:
            if not task.references and needs_references(metric):
                raise UserError(f"{task.origin}: the metric needs `references`")
        if not (table := next(filter(None, (_blank(metric, task) for task in tasks)), None)):
            raise UserError("the metric gives no score for any task")
        measure = _key("measure", measure, table)
        return cls(metric, measure, _key("statistic", statistic, table[measure]))

    def can_grade(self, task: Task) -> bool:
        """`facts`, for one, gives no score for a task with no new fact."""
        return self.measure in _blank(self.metric, task)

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


class Example(NamedTuple):
    """A task to learn from, and the number of its event."""

    task: Task
    event: int

    @property
    def id(self) -> str:
        return self.task.id


class Fit(NamedTuple):
    """A model without its features, which a worker would have to load again for each task."""

    stumps: list[Stump]
    pull: int = 0
    """How firmly it is held to the anchor; one of `anchoring.PULLS`."""


@attrs.frozen
class Trainer:
    """How a model is trained."""

    pipeline: Pipeline
    features: Sequence[sumfw.Scorer]
    teacher: Teacher
    lists: Literal["search", "paper"]
    rounds: int
    positive: bool

    @cached_property
    def anchor(self) -> int | None:
        """Which feature is the default's objective, if the lists hold the default's summary."""
        names = [sumfw.describe("scorer", feature)["name"] for feature in self.features]
        return names.index(DEFAULT) if DEFAULT in names and self.lists == "search" else None

    def lesson(self, example: Example) -> Lesson:
        task, event = example
        with located(task.origin):
            pipeline, context = self._prepared(task)
            entries = self._list(pipeline, context, task)
            summaries = [entry.summary for entry in entries]
            ranks, shares = measured(self.features, self.anchor, context, summaries)
            return Lesson(ranks, self.teacher.margins(entries, task), shares, event)

    def fit(self, lessons: Sequence[Lesson]) -> Fit:
        pull = 0 if self.anchor is None else best_pull(lessons, self._boosted)
        return Fit(self._boosted(lessons), pull)

    def model(self, fit: Fit) -> Model:
        if self.anchor is None or not fit.pull:
            return Model(self.features, fit.stumps)
        weight = anchor_weight(fit.pull, fit.stumps)
        return Model(self.features, fit.stumps, Anchor(self.anchor, weight))

    def searches(self, task: Task, model: Model) -> list[float]:
        """The grades of the searches under each feature, and last under `model`.

        With an anchor, the grade of the default selector's summary comes before the last.
        """
        with located(task.origin):
            pipeline, context = self._prepared(task)
            rivals = [pipeline.replace(scorer=scorer) for scorer in (*self.features, model)]
            if self.anchor is not None:
                rivals.insert(-1, pipeline.replace(selector=DEFAULT))
            return [self.teacher.grade(each.select(context).text, task) for each in rivals]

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

    def _boosted(self, lessons: Sequence[Lesson]) -> list[Stump]:
        rounds = islice(boost(*examples(lessons), self.positive), self.rounds)
        stumps = merged(round.stump for round in rounds)
        return [stump._replace(weight=round(stump.weight, 9)) for stump in stumps]

    @cached_property
    def _objective(self) -> sumfw.Scorer:
        scorer: sumfw.Scorer = sumfw.create("scorer", DEFAULT)
        return scorer

    @cached_property
    def _greedy(self) -> sumfw.Selector:
        return self._search("greedy")

    @cached_property
    def _genetic(self) -> sumfw.Selector:
        return self._search("genetic")

    def _search(self, name: str) -> sumfw.Selector:
        """A search on the candidates of the pipeline's selector, if that is a search too."""
        spec = sumfw.describe("selector", self.pipeline.selector)
        shared = ("candidates", "focus") if spec["name"] in ("greedy", "genetic") else ()
        options = {option: spec[option] for option in shared}
        search: sumfw.Selector = sumfw.create("selector", {"name": name, **options})
        return search

    def _prepared(self, task: Task) -> tuple[Pipeline, Context]:
        pipeline = self.pipeline.for_task(task)
        new, history = pipeline.analyse(task.documents), pipeline.analyse(task.history)
        return pipeline, pipeline.context(new, history)

    def _list(self, pipeline: Pipeline, context: Context, task: Task) -> list[Entry]:
        if not context.eligible:
            sumfw.warn("no sentence may be chosen, so there is nothing to learn from")
            return [Entry(())]
        if self.lists == "search" and (context.history or context.query):
            return self._met_by_a_search(pipeline, context)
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

    def _met_by_a_search(self, pipeline: Pipeline, context: Context) -> list[Entry]:
        """Summaries from a search that starts at the default's summary, under its objective."""
        recorder = Recorder(CheckedScorer(self._objective))
        best = self._genetic.select(context, pipeline.budget, pipeline.ranker, recorder)
        met = [*recorder.met] or [tuple(best)]
        ranks, shares = measured([self._objective, *self.features], 0, context, met)
        return [Entry(met[i]) for i in contenders(ranks, shares)]


def examples(lessons: Sequence[Lesson]) -> tuple[Floats, Preferences]:
    """The summaries of all lessons, and the pairs within each."""
    x = np.concatenate([lesson.ranks for lesson in lessons])
    return x, preferences(lesson.margins for lesson in lessons)


def _blank(metric: sumfw.Metric, task: Task) -> Mapping[str, Mapping[str, float]]:
    """The scores of an empty summary, which show what the metric measures for a task."""
    with located(task.origin):
        return metric.measure("", task)


def _key(what: str, name: str, table: Mapping[str, object]) -> str:
    for key in table:
        if name.lower() in ("", key.lower()):
            return key
    raise unknown(what, name, table)
