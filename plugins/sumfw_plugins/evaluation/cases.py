"""Stream the tasks, each joined with its summary from every finished run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.evaluation import Columns, Tasks, tasks_in
from sumfw.toolkit.text import count_words, first_words

from .runs import Finished, Reading, Run, check_first


class Case(NamedTuple):
    task: sumfw.Task
    summaries: dict[str, Finished]
    """Keyed by the name of the run."""

    @property
    def id(self) -> str:
        return self.task.id


def read_cases(
    tasks: Tasks,
    columns: Columns | None,
    runs: Sequence[Run],
    check: Callable[[sumfw.Task], str | None],
    warn: Callable[[str], object],
) -> Iterator[Case]:
    """The cases in the order of the task file. Any fault is an error that names its line."""
    readings = {run.name: Reading(run) for run in runs}
    seen: dict[str, str] = {}
    missing = ""
    for task in tasks_in(tasks, columns):
        found = {name: reading.take(task.id) for name, reading in readings.items()}
        with located(task.origin):
            if lack := check(task):
                warn(f"passed over {task.origin}: {lack}")
                continue
            if not all(reading.is_by_line for reading in readings.values()):
                check_first(task.id, task.origin, seen)
        for name, summary in found.items():
            if not summary:
                missing = missing or f"{task.origin}: {name} has no summary with the id {task.id!r}"
            elif summary.error is not None:
                raise sumfw.UserError(
                    f"{summary.origin}: task {task.id!r} failed in this run: {summary.error}"
                )
        if not missing:
            yield Case(task, {name: summary for name, summary in found.items() if summary})
    for reading in readings.values():  # Before `missing`, which a mistyped id may explain.
        reading.check_used_up(str(tasks) if isinstance(tasks, str | Path) else "`tasks`")
    if missing:
        raise sumfw.UserError(missing)


def held_to_limit(
    cases: Iterable[Case], limit_of: Callable[[sumfw.Task], int | None], cut: bool
) -> Iterator[Case]:
    """Cut the summaries that have too many words, or warn of them; and warn of empty ones."""
    first: dict[tuple[str, str], str] = {}  # By file and advice, so that each is said once.
    counts: Counter[tuple[str, str]] = Counter()
    for case in cases:
        limit = limit_of(case.task)
        if cut and case.summaries and not limit:
            raise sumfw.UserError(f"{case.task.origin}: no `words` to cut at; give --words")
        for path, (text, origin, _) in case.summaries.items():
            if not (length := count_words(text)):
                fault, advice = "an empty summary", "it counts in the mean"
            elif not limit or length <= limit:
                continue
            elif cut:
                case.summaries[path] = Finished(first_words(text, limit), origin)
                continue
            else:
                fault = f"{length} words, over the limit of {limit}"
                advice = "length raises recall, and --truncate cuts at the limit"
            first.setdefault((path, advice), f"{origin}: {fault}")
            counts[path, advice] += 1
        yield case
    for (path, advice), count in counts.items():
        others = f" (and {count - 1} more in this file)" if count > 1 else ""
        sumfw.warn(f"{first[path, advice]}{others}; {advice}")


def noting_uncut_references(cases: Iterable[Case]) -> Iterator[Case]:
    """Warn at the first reference that seems to have several sentences on a line."""
    cases = iter(cases)
    for case in cases:
        if any(re.search(r"[a-z]{4}[.!?] [A-Z]|\w \. \w", text) for text in case.task.references):
            sumfw.warn(
                f"{case.task.origin}: a reference has several sentences on a line, which ROUGE-L"
                " and W take for one; --set metric.cut_sentences=true cuts them"
            )
            yield from chain([case], cases)
            return
        yield case
