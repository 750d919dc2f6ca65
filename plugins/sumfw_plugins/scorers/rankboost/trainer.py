"""Train a model: make an example of each task, boost, and choose the regularisation."""

import math
from collections.abc import Sequence
from itertools import compress
from random import Random
from typing import Literal, NamedTuple

import attrs
import numpy as np

import sumfw
from sumfw import Context, Pipeline, Task
from sumfw.toolkit.errors import located
from sumfw.toolkit.graph import Floats

from .boosting import Stump, boost
from .grading import Grader
from .lists import DEFAULT, Entry, ListMaker, compute_features
from .model import Anchor, Model, compute_ranks

STRENGTHS = (1000, 16, 8, 4, 2, 1, 0)
"""The regularisation strengths to try, strongest first. Under strength s, a summary cannot win if
its score under the anchor is below the best by more than 1 / s of the best."""
FOLDS = 4
STANDARD_ERRORS = 3  # More than the usual two, since several strengths are tried on few events.


class Example(NamedTuple):
    """One task's list of summaries, as the features score them and as the metric grades them."""

    raw: Floats
    """A row for each summary, and a column for each feature."""
    margins: Floats
    """By how much summary j is better than summary i, at [i, j]."""
    event: int = 0
    """Tasks about one event have the same number, and are never split between folds."""

    @property
    def weight(self) -> float:
        """The total weight of its pairs."""
        return float(self.margins.clip(min=0).sum())

    def weigh_right_pairs(self, scores: Floats) -> float:
        """Return the weight of the pairs that `scores` put in the right order. A tie is wrong."""
        return float(self.margins.clip(min=0)[scores > scores[:, None]].sum())


@attrs.frozen
class Trainer:
    """The settings of one training, and its steps."""

    pipeline: Pipeline
    features: Sequence[sumfw.Scorer]
    grader: Grader
    lists: Literal["search", "paper"]
    rounds: int
    positive: bool

    @property
    def anchor(self) -> int | None:
        """The index of the feature that is the default selector's objective, or None.

        The paper's lists lack the default's summary, so a model of them has no anchor.
        """
        names = [sumfw.describe("scorer", feature)["name"] for feature in self.features]
        return names.index(DEFAULT) if DEFAULT in names and self.lists == "search" else None

    def make_example(self, task: Task) -> Example:
        with located(task.origin):
            pipeline, context = self._prepare(task)
            maker = ListMaker(pipeline, context, self.features, Random(f"{context.seed} {task.id}"))
            if not context.eligible:
                sumfw.warn("no sentence may be chosen, so there is nothing to learn from")
                entries = [Entry(())]
            elif self.lists == "paper":
                entries = maker.mix_as_in_the_paper(task.references)
            elif context.history or context.query:
                entries = maker.sample_a_search()
            else:
                entries = maker.mix_like_a_search()
            raw = compute_features(self.features, context, [entry.summary for entry in entries])
            return Example(raw, self.grader.compare(entries, task))

    def fit(self, examples: Sequence[Example]) -> Model:
        strength = 0 if self.anchor is None else self.choose_strength(examples)
        return self.build_model(self.boost(examples), strength)

    def boost(self, examples: Sequence[Example]) -> list[Stump]:
        ranks = np.concatenate([compute_ranks(example.raw) for example in examples])
        return boost(ranks, [example.margins for example in examples], self.rounds, self.positive)

    def build_model(self, stumps: Sequence[Stump], strength: int) -> Model:
        """Return the model whose anchor weighs `strength` times the most that the stumps add."""
        if self.anchor is None or not strength:
            return Model(self.features, stumps)
        weight = round(strength * math.fsum(abs(stump.weight) for stump in stumps), 9)
        return Model(self.features, stumps, Anchor(self.anchor, weight))

    def choose_strength(self, examples: Sequence[Example]) -> int:
        """Return the strongest regularisation, unless a weaker one scores significantly better.

        Each strength's gain over the strongest is measured by cross-validation over events. The
        winner has the greatest mean gain less three standard errors.
        """
        events = np.unique([example.event for example in examples], return_inverse=True)[1]
        if events.max() + 1 < FOLDS:  # Too few events for the folds, so count each task as one.
            events = np.arange(len(examples))
        if (count := events.max() + 1) < FOLDS:
            return STRENGTHS[0]
        gains = np.zeros((count, len(STRENGTHS)))
        for fold in range(FOLDS):
            is_held_out = events % FOLDS == fold
            stumps = self.boost([*compress(examples, ~is_held_out)])
            models = [self.build_model(stumps, strength) for strength in STRENGTHS]
            for example, event in compress(zip(examples, events, strict=True), is_held_out):
                winners = [model.apply(example.raw).argmax() for model in models]
                gains[event] += example.margins[winners[0], winners]
        errors = gains.std(axis=0, ddof=1) / math.sqrt(count)
        return STRENGTHS[np.argmax(gains.mean(axis=0) - STANDARD_ERRORS * errors)]

    def grade_searches(self, task: Task, model: Model) -> list[float]:
        """Return the grade of the summary that a search finds under each feature, then `model`.

        With an anchor, the grade of the default selector's summary comes just before the model's.
        """
        with located(task.origin):
            pipeline, context = self._prepare(task)
            rivals = [pipeline.replace(scorer=scorer) for scorer in (*self.features, model)]
            if self.anchor is not None:
                rivals.insert(-1, pipeline.replace(selector=DEFAULT))
            return [self.grader.grade(each.select(context).text, task) for each in rivals]

    def _prepare(self, task: Task) -> tuple[Pipeline, Context]:
        pipeline = self.pipeline.for_task(task)
        new, history = pipeline.analyse(task.documents), pipeline.analyse(task.history)
        return pipeline, pipeline.context(new, history)
