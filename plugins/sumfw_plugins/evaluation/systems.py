"""The rows of a comparison: pipelines, finished runs, and the steps of a sweep."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import sumfw
from sumfw.toolkit.display import short_names
from sumfw.toolkit.errors import located
from sumfw.toolkit.writing import public_config

from .runs import Run

Config = str | Path | Mapping[str, Any] | sumfw.Pipeline
Step = dict[str, object]

# Settings that describe the tasks, and so make sense with finished runs alone.
_LIMITS = {"words", "sentences", "characters", "tokens", "tokenizer", "all", "truncate"}
_ABOUT_TASKS = {*_LIMITS, "language", "query", "seed"}


class System(NamedTuple):
    """A pipeline to run, or the name of a finished run."""

    name: str
    pipeline: sumfw.Pipeline | None = None
    summaries: str = ""
    curve: str = ""
    """The name of what a sweep varies, which all of its steps share."""
    step: tuple[tuple[str, str], ...] = ()
    """Each swept key, with its value here."""
    folder: str = ""
    """The folder of finished runs that it is one of."""
    chosen_for: str = ""
    """The score that the oracle raises."""


def create_systems(
    rows: Sequence[Config | Run],
    sweeps: Mapping[str, Iterable[object]],
    assignments: Sequence[str],
    settings: Mapping[str, Any],
) -> tuple[list[System], sumfw.Pipeline]:
    """Return the systems, and the first pipeline, whose language and limit apply to all."""
    systems = _shorten_names([_create_system(row, assignments, settings) for row in rows])
    common = next((system.pipeline for system in systems if system.pipeline), None)
    if common is None:
        common = sumfw.Pipeline(None, *assignments, **settings)
        if not rows or sweeps or assignments or settings.keys() - _ABOUT_TASKS:
            systems.append(System("sumfw" if sweeps else _name_pipeline(common), common))
    steps = _list_steps(sweeps)
    return [each for one in systems for each in _sweep(one, steps, len(systems) == 1)], common


def _create_system(
    row: Config | Run, assignments: Sequence[str], settings: Mapping[str, Any]
) -> System:
    match row:
        case Run():
            return System(row.name, summaries=row.name, folder=row.folder)
        case str() | Path():
            return System(str(row), sumfw.Pipeline(row, *assignments, **settings))
        case Mapping():
            pipeline = sumfw.Pipeline(row, *assignments, **settings)
        case sumfw.Pipeline():
            pipeline = row.replace(*assignments, **settings)
        case _:
            raise sumfw.UserError(
                f"a config is a preset, a file, a table or a Pipeline, not {type(row).__name__}"
            )
    return System(_name_pipeline(pipeline), pipeline)


def _name_pipeline(pipeline: sumfw.Pipeline) -> str:
    config = pipeline.config
    return f"{config['ranker']['name']} + {config['selector']['name']}"


def _shorten_names(systems: list[System]) -> list[System]:
    """Return the systems without the folders and suffixes that their names can do without."""
    stems = [re.sub(r"\.(toml|jsonl?)$", "", Path(system.name).name) for system in systems]
    paths = short_names([system.name for system in systems])
    folders = short_names([system.folder for system in systems])
    seen: Counter[str] = Counter()
    named = []
    for system, stem in zip(systems, stems, strict=True):
        name = stem if stems.count(stem) == 1 else paths[system.name]
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        named.append(system._replace(name=name, folder=folders[system.folder]))
    return named


def _list_steps(sweeps: Mapping[str, Iterable[object]]) -> list[Step]:
    listed = sweeps.items() if isinstance(sweeps, Mapping) else ()
    columns = {k: list(v) for k, v in listed if isinstance(v, Iterable) and not isinstance(v, str)}
    if (sweeps and len(columns) < len(sweeps)) or not all(columns.values()):
        raise sumfw.UserError(
            f"sweeps gives a list for each key, as {{'ranker.alpha2': [0, 0.01]}}, not {sweeps!r}"
        )
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{key} has {len(values)}" for key, values in columns.items())
        raise sumfw.UserError(f"swept keys move in step, so they need as many values: {counts}")
    return [dict(zip(columns, step, strict=True)) for step in zip(*columns.values(), strict=True)]


def _sweep(system: System, steps: Sequence[Step], alone: bool) -> Iterator[System]:
    """Yield the system once for each step, with that step's values set."""
    if not steps or system.pipeline is None:
        yield system
        return
    for step in steps:
        spelled = {key: _spell_value(value) for key, value in step.items()}
        assignments = [f"{key}={value}" for key, value in spelled.items()]
        with located(f"--sweep on {system.name}"):
            pipeline = system.pipeline.replace(*assignments)
        shown = public_config(assignments)
        name = " ".join(shown if alone else [system.name, *shown])
        yield System(name, pipeline, curve=system.name, step=tuple(public_config(spelled).items()))


def _spell_value(value: object) -> str:
    """Return a value as `--set` takes it. A string is left as it is."""

    def spell_item(item: object) -> str:
        return json.dumps(item, ensure_ascii=False) if isinstance(item, str) else _spell_value(item)

    match value:
        case bool():
            return str(value).lower()
        case list() | tuple():
            return f"[{','.join(map(spell_item, value))}]"
        case Mapping():
            return "{" + ",".join(f"{key}={spell_item(item)}" for key, item in value.items()) + "}"
    return str(value)
