"""The work on one task, which may be done in any process."""

import time
from typing import NamedTuple

import attrs

import sumfw
from sumfw.toolkit.errors import located

from .baselines import leave_one_out, oracle
from .cases import Case
from .metrics import Scores, measure, signature
from .systems import System

BASELINES = ("references", "oracle")


class Entry(NamedTuple):
    """One row's result on one task. A baseline that the task cannot have has no scores."""

    scores: Scores
    signature: str
    seconds: float | None = None


class Outcome(NamedTuple):
    id: str
    entries: list[Entry]
    """One for each system, and then for each of `BASELINES`."""


@attrs.frozen
class Experiment:
    systems: list[System]
    metrics: list[sumfw.Metric]
    common: sumfw.Pipeline
    """Its language, limit and sentences serve the rows that have no pipeline of their own."""
    baselines: bool
    cut: bool
    timed: bool

    def run(self, case: Case) -> Outcome:
        with located(case.task.origin):
            common = self.common.for_task(case.task)
            task = _as_seen_by(common, case.task)
            entries = [self._entry(system, case, task) for system in self.systems]
            return Outcome(task.id, entries + self._baselines(task, common))

    def _entry(self, system: System, case: Case, task: sumfw.Task) -> Entry:
        seconds = None
        with located(system.name):
            if system.pipeline:
                started = time.perf_counter()
                text = system.pipeline.run(case.task).text
                seconds = time.perf_counter() - started if self.timed else None
            else:
                text = case.summaries[system.summaries or ""].text
            return Entry(measure(self.metrics, text, task), self._signature(task), seconds)

    def _baselines(self, task: sumfw.Task, common: sumfw.Pipeline) -> list[Entry]:
        scores: list[Scores] = [{}, {}]
        if self.baselines and task.references:
            scores = [
                leave_one_out(self.metrics, task, task.words if self.cut else None),
                measure(self.metrics, oracle(self.metrics, task, common), task),
            ]
        return [Entry(each, self._signature(task)) for each in scores]

    def _signature(self, task: sumfw.Task) -> str:
        return signature(self.metrics, task.language or "en")


def _as_seen_by(pipeline: sumfw.Pipeline, task: sumfw.Task) -> sumfw.Task:
    """The task with the flags laid over it, so that all rows are scored in one language."""
    config = pipeline.config
    return attrs.evolve(
        task, language=config["language"], query=config.get("query"), words=config.get("words")
    )
