"""The rows of a comparison: pipelines, finished runs, and the steps of a sweep."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.display import short_names
from sumfw.toolkit.errors import located
from sumfw.toolkit.writing import public_config

from .runs import Run

Config = str | Path | Mapping[str, Any] | sumfw.Pipeline
Sweeps = Mapping[str, Iterable[object]]

# Settings that describe the tasks, and so do not ask for a pipeline beside finished runs.
_LIMITS = {"words", "sentences", "characters", "tokens", "tokenizer", "all", "truncate"}
_ABOUT_TASKS = {*_LIMITS, "language", "query", "seed"}


@attrs.frozen
class System:
    """A pipeline to run, a finished run or a baseline."""

    name: str
    pipeline: sumfw.Pipeline | None = None
    run: str = ""
    """The name of the finished run."""
    folder: str = ""
    """The folder that the finished run is in."""
    curve: str = ""
    """The name of the swept pipeline, which all steps of its sweep share."""
    step: Mapping[str, str] = attrs.Factory(dict)
    """Each swept key, with its value here."""
    chosen_for: str = ""
    """The score that the oracle raises."""


def create_systems(
    rows: Sequence[Config | Run],
    sweeps: Sweeps,
    assignments: Sequence[str],
    settings: Mapping[str, Any],
) -> tuple[list[System], sumfw.Pipeline]:
    """Return the systems, and the first pipeline, whose language and limit apply to all."""
    systems = [*_shorten_names([_create_system(row, assignments, settings) for row in rows])]
    common = next((system.pipeline for system in systems if system.pipeline), None)
    if common is None:
        common = sumfw.Pipeline(None, *assignments, **settings)
        keys = {*settings, *(each.partition("=")[0].strip() for each in assignments)}
        if not rows or sweeps or keys - _ABOUT_TASKS:
            systems.append(System("sumfw" if sweeps else _name_pipeline(common), common))
    steps = _list_steps(sweeps)
    return [each for one in systems for each in _sweep(one, steps, len(systems) == 1)], common


def _create_system(
    row: Config | Run, assignments: Sequence[str], settings: Mapping[str, Any]
) -> System:
    if isinstance(row, Run):
        return System(row.name, run=row.name, folder=row.folder)
    if isinstance(row, sumfw.Pipeline):
        pipeline = row.replace(*assignments, **settings)
    else:
        pipeline = sumfw.Pipeline(row, *assignments, **settings)
    return System(str(row) if isinstance(row, str | Path) else _name_pipeline(pipeline), pipeline)


def _name_pipeline(pipeline: sumfw.Pipeline) -> str:
    return " + ".join(pipeline.config[kind]["name"] for kind in ("ranker", "selector"))


def _shorten_names(systems: list[System]) -> Iterator[System]:
    """Yield the systems without the folders and suffixes that their names can do without."""
    stems = [re.sub(r"\.(toml|jsonl?)$", "", Path(system.name).name) for system in systems]
    paths = short_names([system.name for system in systems])
    folders = short_names([system.folder for system in systems])
    seen: Counter[str] = Counter()
    for system, stem in zip(systems, stems, strict=True):
        name = stem if stems.count(stem) == 1 else paths[system.name]
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        yield attrs.evolve(system, name=name, folder=folders[system.folder])


def _list_steps(sweeps: Sweeps) -> list[dict[str, str]]:
    """Return the values that the swept keys have at each step, as `--set` would spell them."""
    listed = sweeps.items() if isinstance(sweeps, Mapping) else ()
    columns = {k: list(v) for k, v in listed if isinstance(v, Iterable) and not isinstance(v, str)}
    if len(columns) < len(sweeps) or not all(columns.values()):
        raise sumfw.UserError(
            f"sweeps gives a list for each key, as {{'ranker.alpha2': [0, 0.01]}}, not {sweeps!r}"
        )
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{key} has {len(values)}" for key, values in columns.items())
        raise sumfw.UserError(f"swept keys move in step, so they need as many values: {counts}")
    steps = zip(*columns.values(), strict=True)
    return [dict(zip(columns, map(_spell_value, step), strict=True)) for step in steps]


def _spell_value(value: object) -> str:
    if isinstance(value, bool | list | tuple | dict):  # With "=" after its keys, JSON is TOML.
        return json.dumps(value, separators=(",", "="), ensure_ascii=False, default=str)
    return str(value)


def _sweep(system: System, steps: Sequence[dict[str, str]], is_alone: bool) -> Iterator[System]:
    """Yield a pipeline once for each step, with that step's values set."""
    if not steps or system.pipeline is None:
        yield system
        return
    for step in steps:
        assignments = [f"{key}={value}" for key, value in step.items()]
        with located(f"--sweep on {system.name}"):
            pipeline = system.pipeline.replace(*assignments)
        shown = " ".join(public_config(assignments))
        name = shown if is_alone else f"{system.name} {shown}"
        yield System(name, pipeline, curve=system.name, step=public_config(step))
