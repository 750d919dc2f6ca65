"""Stream the tasks, each with its summary from every finished run, and check both."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import sumfw
from sumfw.toolkit.errors import located

from .runs import Finished, Run

_TWO_SENTENCES = re.compile(r"[a-z]{4}[.!?] [A-Z]|\w \. \w")


class Case(NamedTuple):
    id: str
    task: sumfw.Task
    summaries: dict[str, Finished]
    """By the name of the run."""


class Needs(NamedTuple):
    """What each task must have. One without it is an error, or is skipped if `skip_empty`."""

    text: bool
    references: bool
    skip_empty: bool

    def find_lack(self, task: sumfw.Task) -> str | None:
        if self.text and not has_text(task):
            return "no text in `documents`"
        if self.references and not task.references:
            return (
                f"task {task.id!r} has no `references`"
                " (--column references=NAME finds them; --metric novelty needs none)"
            )
        for number, reference in enumerate(task.references):
            if self.references and not reference.strip():
                return f"references[{number}] of task {task.id!r} is empty"
        return None


def has_text(task: sumfw.Task) -> bool:
    return any(any(map(str.isalnum, document.text)) for document in task.documents)


def join_runs(tasks: Iterator[sumfw.Task], runs: Sequence[Run], needs: Needs) -> Iterator[Case]:
    """Yield a case for each task. Any fault is an error that names its line."""
    ids: list[str] = []
    origins: dict[str, str] = {}
    for task in tasks:
        ids.append(task.id)
        if lack := needs.find_lack(task):
            if not needs.skip_empty:
                raise sumfw.UserError(f"{task.origin}: {lack}; --skip-empty leaves such tasks out")
            sumfw.warn(f"passed over {task.origin}: {lack}")
            continue
        first = origins.setdefault(task.id, task.origin)
        if first != task.origin and not all(run.is_by_line for run in runs):
            raise sumfw.UserError(f"{task.origin}: the id {task.id!r} is already used at {first}")
        summaries = {}
        for run in runs:
            if not (found := run.find(task.id, len(ids))):
                run.check_fit([*ids, *(later.id for later in tasks)])  # It may show the cause.
                raise sumfw.UserError(f"{task.origin}: {run.name} has no summary for {task.id!r}")
            summaries[run.name] = found
        yield Case(task.id, task, summaries)
    for run in runs:
        run.check_fit(ids)


def enforce_limit(
    cases: Iterable[Case], common: sumfw.Pipeline, has_pipeline: bool, cut: bool
) -> Iterator[Case]:
    """Yield the cases, with long summaries cut if `cut`. Warn of long and of empty summaries.

    The limit is that of `common`. Its default counts only if a pipeline is among the systems.
    """
    faults = defaultdict(list)  # By run and advice, so that each is said once.
    for case in cases:
        with located(case.task.origin):
            pipeline = common.for_task(case.task)
        budget = pipeline.budget
        is_limited = budget.unit != "sentences" and (has_pipeline or pipeline.has_own_limit)
        if cut and case.summaries and not is_limited:
            raise sumfw.UserError(f"{case.task.origin}: no `words` to cut at; give --words")
        for name, (text, origin, _) in case.summaries.items():
            if not text.strip():
                faults[name, "it counts in the mean"].append(f"{origin}: an empty summary")
            elif is_limited and (length := budget.count(text)) > budget.limit:
                if cut:
                    case.summaries[name] = Finished(budget.cut(text, budget.capacity), origin)
                else:
                    fault = f"{origin}: {length} {budget.unit}, over the limit of {budget.limit}"
                    faults[name, "length raises recall, and --truncate cuts it"].append(fault)
        yield case
    for (_, advice), (first, *others) in faults.items():
        more = f" (and {len(others)} more in this file)" if others else ""
        sumfw.warn(f"{first}{more}; {advice}")


def warn_of_uncut_references(cases: Iterable[Case]) -> Iterator[Case]:
    """Yield the cases, and warn of the first reference with several sentences on a line."""
    is_said = False
    for case in cases:
        if not is_said and any(map(_TWO_SENTENCES.search, case.task.references)):
            is_said = True
            sumfw.warn(
                f"{case.task.origin}: a reference has several sentences on a line, which ROUGE-L"
                " and W take for one; --set metric.cut_sentences=true cuts them"
            )
        yield case
