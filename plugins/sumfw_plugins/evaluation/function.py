"""`sumfw.evaluate`, and the `Evaluation` that it returns."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import attrs

import sumfw
from sumfw.cli import check_output, open_output
from sumfw.toolkit.display import rendered
from sumfw.toolkit.errors import collected_warnings, unknown
from sumfw.toolkit.evaluation import (
    Columns,
    MetricSpec,
    Progress,
    Tasks,
    create_metrics,
    needs_references,
    tasks_in,
)

from .cases import Case, Needs, enforce_limit, join_runs, warn_of_uncut_references
from .experiment import RETOLD, Experiment, Outcome
from .formats import WRITERS
from .oracle import Oracle
from .plot import plot
from .results import tally
from .runs import Run, Summaries, read_runs
from .systems import Config, Sweeps, create_systems
from .tables import Table, choose_columns


@attrs.frozen(repr=False)
class Evaluation:
    """The scores of some systems. `str` gives their table, and a notebook shows it as HTML."""

    _table: Table

    def to_dict(self) -> dict[str, Any]:
        """Return every score of every task, as `--format json` writes them."""
        return self._table.results.to_dict()

    def write(self, out: TextIO, format: str = "text") -> None:
        """Write the table as text, json, csv, markdown or latex."""
        if format not in WRITERS:
            raise unknown("format", format, WRITERS)
        WRITERS[format](self._table, out)

    def plot(self, path: str | Path) -> None:
        """Draw the sweep in a PNG, PDF or SVG file."""
        plot(self._table, Path(path))

    def __repr__(self) -> str:
        self.write(out := io.StringIO())
        return out.getvalue().rstrip("\n")

    def _repr_html_(self) -> str:
        self.write(out := io.StringIO(), "markdown")
        return rendered(out.getvalue())


def evaluate(
    tasks: Tasks,
    configs: Config | Sequence[Config | Run] = (),
    *,
    summaries: Summaries | Sequence[Summaries] = (),
    columns: Columns | None = None,
    metrics: MetricSpec | Sequence[MetricSpec] = (),
    sweeps: Sweeps | None = None,
    baselines: bool = True,
    oracle: str | None = None,
    save_oracle: str | Path | None = None,
    pairs: bool = False,
    skip_empty: bool = False,
    timed: bool = True,
    measures: str | Sequence[str] = (),
    statistics: str | Sequence[str] = (),
    assignments: Sequence[str] = (),
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Evaluation:
    """Return a comparison of pipelines and finished runs, on a task file or on `Task` objects.

    A config is a preset, a TOML file, a table or a `Pipeline`; `settings` and `assignments` are
    laid over each. A finished run is a file, a folder of such, or a dict from task ids to texts.
    Runs are listed after the configs; to place one elsewhere, put its `.jsonl` file in `configs`.
    `columns` are those of `read_tasks`, and `oracle` is the score to raise, such as "ROUGE-1:f".

    >>> news = sumfw.Document("The old dam held. The crews have left.")
    >>> task = sumfw.Task([news], id="dam", references=["The dam held."])
    >>> (row,) = evaluate([task], summaries={"dam": "It held."}).to_dict()["systems"]
    >>> row["means"]["ROUGE-1"]["precision"]
    0.5
    """
    if not isinstance(jobs, int) or not jobs:
        raise sumfw.UserError(f"jobs is a number of processes, or -1 for one a core, not {jobs!r}")
    if not baselines and (oracle or save_oracle):
        raise sumfw.UserError("--no-baselines leaves out the oracle, so it takes no options")
    metrics, measures, statistics = map(_as_list, (metrics, measures, statistics))
    settings = {key: value for key, value in settings.items() if value is not None}
    cut = settings.get("truncate", False)

    rows = [*_list_rows(configs, summaries)]
    runs = [row for row in rows if isinstance(row, Run)]
    if save_oracle:
        inputs = [tasks, *rows, *(run.name for run in runs)]
        check_output(Path(save_oracle), *(str(x) for x in inputs if isinstance(x, str | Path)))
    graders, assignments = create_metrics(metrics or ["rouge"], assignments)
    systems, common = create_systems(rows, sweeps or {}, assignments, settings)
    extractor = Oracle(str(oracle or "ROUGE-2"), graders) if baselines else None
    experiment = Experiment(
        systems, common, graders, extractor, adds_retold=not metrics, cut=cut, timed=timed
    )

    has_pipeline = any(system.pipeline for system in systems)
    needs_text = has_pipeline or bool(save_oracle) or (skip_empty and _has_documents(columns))
    needs = Needs(needs_text, any(map(needs_references, graders)), skip_empty)

    def read_cases() -> Iterator[Case]:
        cases = join_runs(tasks_in(tasks, columns), runs, needs)
        cases = enforce_limit(cases, common, has_pipeline, cut)
        return warn_of_uncut_references(cases) if _line_ends_matter(measures, graders) else cases

    with collected_warnings():  # A first pass shows any fault before the work is done.
        total = sum(1 for _ in read_cases()) if _is_rereadable(tasks) else None
    outcomes = sumfw.map_tasks(experiment.run, read_cases(), jobs=jobs, scheduler=scheduler)
    outcomes = iter(progress(outcomes, "Evaluating", total)) if progress else outcomes
    outcomes = _save_extracts(outcomes, Path(save_oracle)) if save_oracle else outcomes
    if not (first := next(outcomes, None)):
        raise sumfw.UserError("every task was passed over")
    # Refuse a misspelt column before the other tasks are run.
    choose_columns([*first.entries[0].scores, *([] if metrics else [RETOLD])], measures, statistics)
    results = tally(systems, chain([first], outcomes), pairs, str(extractor))
    if not (keys := [key for row in results.rows for key in row.scores]):
        names = ", ".join(sumfw.describe("metric", grader)["name"] for grader in graders)
        raise sumfw.UserError(f"no task got a score from {names}")
    return Evaluation(Table(results, choose_columns(keys, measures, statistics)))


def _as_list(given: object) -> list[Any]:
    """Return `given` as a list. One thing stands for a list of one, and None for an empty one."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    return list(given)


def _list_rows(configs: object, summaries: object) -> Iterator[Config | Run]:
    for config in _as_list(configs):
        is_run = isinstance(config, str | Path) and Path(config).suffix == ".jsonl"
        yield from read_runs(config) if is_run else [config]
    for number, source in enumerate(_as_list(summaries), 1):
        yield from read_runs(source, number)


def _has_documents(columns: Columns | None) -> bool:
    """Return False if the user said that the task file has no documents."""
    named = columns if isinstance(columns, Mapping) else {}
    return _as_list(named.get("documents", named.get("document"))) != ["none"]


def _line_ends_matter(measures: Sequence[str], metrics: Sequence[sumfw.Metric]) -> bool:
    """Return whether ROUGE-L or W is shown, and takes each line for one sentence."""
    are_cut = any(sumfw.describe("metric", metric).get("cut_sentences") for metric in metrics)
    return not are_cut and any(re.match(r"(?i)rouge\W?[lw]", str(name)) for name in measures)


def _is_rereadable(tasks: Tasks) -> bool:
    is_path = isinstance(tasks, str | Path)
    return Path(str(tasks)).is_file() if is_path else not isinstance(tasks, Iterator)


def _save_extracts(outcomes: Iterable[Outcome], path: Path) -> Iterator[Outcome]:
    """Yield the outcomes, and write the oracle's summary of each to `path`."""
    with open_output(path) as out:
        for outcome in outcomes:
            print(json.dumps({"id": outcome.id, "text": outcome.entries[-1].extract}), file=out)
            yield outcome
