"""Run and score every system on one task, which may be done in any process."""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.evaluation import signature
from sumfw.toolkit.text import first_words

from .cases import Case, has_text
from .oracle import Oracle
from .systems import System


class Key(NamedTuple):
    """What a number is, such as the recall of ROUGE-2."""

    measure: str
    statistic: str


Scores = dict[Key, float]

RETOLD = Key("novelty", "retold")


class Entry(NamedTuple):
    """One row's result on one task. A baseline that the task cannot have has no scores."""

    scores: Scores
    seconds: float | None = None
    extract: str = ""


class Outcome(NamedTuple):
    id: str
    signature: str
    entries: list[Entry]
    """One for each system, and then for the references and the oracle."""


@attrs.frozen
class Experiment:
    """The systems and metrics of one comparison."""

    systems: list[System]
    common: sumfw.Pipeline
    """The pipeline that sets the language and limit of finished runs and of the baselines."""
    metrics: list[sumfw.Metric]
    oracle: Oracle | None
    """None leaves out both baselines."""
    adds_retold: bool
    """Whether the retold share is reported beside the metrics, for tasks with a history."""
    cut: bool
    """Whether a reference is cut at the limit when it is scored as a summary."""
    timed: bool

    def run(self, case: Case) -> Outcome:
        with located(case.task.origin):
            common = self.common.for_task(case.task)
            config, language = common.config, common.language_of(case.task.documents)
            query, words = config.get("query"), config.get("words")
            task = attrs.evolve(case.task, language=language, query=query, words=words)
            entries = [self._score_system(system, case, task) for system in self.systems]
            with located("the baseline rows (--no-baselines skips them)"):
                entries += [self._score_references(task), self._score_oracle(task, common)]
            signatures = (signature(metric, language) for metric in self.metrics)
            return Outcome(task.id, " ".join(signatures), entries)

    def _score_system(self, system: System, case: Case, task: sumfw.Task) -> Entry:
        if system.pipeline is None:
            text, origin, _ = case.summaries[system.run]
            with located(origin):
                return Entry(self._score(self.metrics, text, task))
        with located(system.name):
            started = time.perf_counter()
            text = system.pipeline.run(case.task).text
            seconds = time.perf_counter() - started
            return Entry(self._score(self.metrics, text, task), seconds if self.timed else None)

    def _score_oracle(self, task: sumfw.Task, pipeline: sumfw.Pipeline) -> Entry:
        if not (self.oracle and task.references and has_text(task)):
            return Entry({})
        extract = self.oracle.extract(task, pipeline)
        return Entry(self._score(self.metrics, extract, task), extract=extract)

    def _score_references(self, task: sumfw.Task) -> Entry:
        """Return the mean score of each reference against the others."""
        if not self.oracle or len(task.references) < 2:
            return Entry({})
        scores = []
        for k, reference in enumerate(task.references):
            others = attrs.evolve(task, references=task.references[:k] + task.references[k + 1 :])
            if self.cut and task.words:
                reference = first_words(reference, task.words)
            scores.append(self._score(self._without_jackknife, reference, others))
        return Entry({key: fmean(each[key] for each in scores if key in each) for key in scores[0]})

    def _score(self, metrics: Sequence[sumfw.Metric], summary: str, task: sumfw.Task) -> Scores:
        scores = _measure(metrics, summary, task)
        if self.adds_retold and task.history:
            try:
                scores[RETOLD] = _measure([self._novelty], summary, task)[RETOLD]
            except sumfw.Error as error:  # The user did not ask for it, so the run goes on.
                sumfw.warn(f"no retold share: {error}")
        return scores

    @cached_property
    def _novelty(self) -> Any:
        return sumfw.create("metric", "novelty")

    @cached_property
    def _without_jackknife(self) -> list[sumfw.Metric]:
        """The metrics for scoring a reference, which is left out of the references already."""
        return [*map(_disable_jackknife, self.metrics)]


def _disable_jackknife(metric: Any) -> Any:
    is_on = sumfw.describe("metric", metric).get("jackknife")
    return attrs.evolve(metric, jackknife=False) if is_on else metric


def _measure(metrics: Sequence[sumfw.Metric], summary: str, task: sumfw.Task) -> Scores:
    """Return the scores of all `metrics`. A metric that fails is named in the error."""
    scores: Scores = {}
    for metric in metrics:
        try:
            for name, values in metric.measure(summary, task).items():
                for statistic, value in values.items():
                    if (key := Key(str(name), str(statistic))) in scores:
                        raise sumfw.UserError(f"two metrics give a score named {name!r}")
                    if not math.isfinite(value):
                        raise ValueError(f"{value} is not a score")
                    scores[key] = float(value)
        except (sumfw.Error, OSError):
            raise
        except Exception as error:
            raise sumfw.PluginError(
                f"metric {sumfw.describe('metric', metric)['name']!r} did not give"
                f" {{name: {{statistic: number}}}} for {task.origin}: {error!r}"
            ) from error
    return scores
