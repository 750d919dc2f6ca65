"""Grade the summaries of a training list by a metric."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

import attrs
import numpy as np

import sumfw
from sumfw import Task, UserError
from sumfw.toolkit.errors import located, unknown
from sumfw.toolkit.evaluation import needs_references
from sumfw.toolkit.graph import Floats

from .lists import Entry


@attrs.frozen
class Grader:
    """Grades summaries by one of a metric's scores, such as the recall of ROUGE-1."""

    metric: sumfw.Metric
    measure: str
    statistic: str

    def can_grade(self, task: Task) -> bool:
        """Return whether the task gets a score. Under `facts`, one with no new fact does not."""
        return self.measure in _list_scores(self.metric, task)

    def grade(self, summary: str, task: Task) -> float:
        grade = self.metric.measure(summary, task)[self.measure][self.statistic]
        if not np.isfinite(grade):
            raise sumfw.PluginError(f"the metric gave a {self.measure} that is not finite")
        return grade

    def compare(self, entries: Sequence[Entry], task: Task) -> Floats:
        """Return a matrix whose entry [i, j] is the grade of summary j less that of summary i.

        Both are graded against the same references: those that neither draws on. The entry is zero
        if no reference is left.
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


def create_grader(metric: sumfw.Metric, measure: str, statistic: str, tasks: list[Task]) -> Grader:
    """Return the grader of `measure` and `statistic`. An empty name means the metric's first."""
    if not (table := next(filter(None, (_list_scores(metric, task) for task in tasks)), None)):
        raise UserError("the metric gives no score for any task")
    measure = _find_key("measure", measure, table)
    return Grader(metric, measure, _find_key("statistic", statistic, table[measure]))


def _list_scores(metric: sumfw.Metric, task: Task) -> Mapping[str, Mapping[str, float]]:
    """Return the scores of an empty summary, which show what the metric measures for a task."""
    with located(task.origin):
        if not task.references and needs_references(metric):
            raise UserError("the metric needs `references`")
        return metric.measure("", task)


def _find_key(what: str, name: str, table: Mapping[str, object]) -> str:
    """Return the key that equals `name` in any case, or the first key if `name` is empty."""
    for key in table:
        if name.lower() in ("", key.lower()):
            return key
    raise unknown(what, name, table)
