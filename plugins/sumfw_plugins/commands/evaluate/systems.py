"""The rows of a comparison: pipelines, finished runs, and the steps of a sweep."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import sumfw
from sumfw.cli import PipelineFlags
from sumfw.toolkit.errors import located

# Flags that describe the tasks, and so make sense with finished runs alone.
_ABOUT_TASKS = {"words", "sentences", "truncate", "language", "query", "seed"}
_VALUE = re.compile(r"""(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])+""")


class System(NamedTuple):
    """A pipeline to run, or a file of summaries that are finished."""

    name: str
    pipeline: sumfw.Pipeline | None = None
    summaries: str = ""
    curve: str = ""
    """The name of what a sweep varies, which all of its steps share."""
    step: tuple[tuple[str, str], ...] = ()
    """Each swept key, with its value here."""


def systems_of(
    flags: PipelineFlags, summaries: Sequence[str], order: Sequence[str], sweeps: Sequence[str]
) -> list[System]:
    """The systems on the command line, where `order` says how its two options alternate."""
    pipelines = flags.pipelines()
    given = {
        "configs": map(System, flags.configs, pipelines),
        "summaries": (System(path, summaries=path) for path in summaries),
    }
    systems = _shortly_named([next(given[option]) for option in order])
    described = sweeps or flags.assignments or flags.settings.keys() - _ABOUT_TASKS
    if not flags.configs and (described or not summaries):
        config = pipelines[0].config
        name = f"{config['ranker']['name']} + {config['selector']['name']}"
        systems.append(System("sumfw" if sweeps else name, pipelines[0]))
    steps = _steps(sweeps)
    return [each for system in systems for each in _swept(system, steps, len(systems) == 1)]


def _shortly_named(systems: list[System]) -> list[System]:
    """Drop each folder and suffix that is not needed to tell two systems apart."""
    stems = [re.sub(r"\.(toml|jsonl?)$", "", Path(system.name).name) for system in systems]
    seen: Counter[str] = Counter()
    named = []
    for system, stem in zip(systems, stems, strict=True):
        name = stem if stems.count(stem) == 1 else system.name
        seen[name] += 1
        named.append(system._replace(name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named


def _steps(sweeps: Sequence[str]) -> list[tuple[tuple[str, str], ...]]:
    columns = []
    for sweep in sweeps:
        key, _, listed = sweep.partition("=")
        if not (values := _VALUE.findall(listed)):
            raise sumfw.UserError(
                f"--sweep takes KEY=A,B,C, such as ranker.alpha2=0,0.01,0.02, not {sweep!r}"
            )
        columns.append([(key.strip(), value.strip()) for value in values])
    if len({column[0][0] for column in columns}) < len(columns):
        raise sumfw.UserError("--sweep names a key twice; list all of its values in one")
    if len(set(map(len, columns))) > 1:
        counts = ", ".join(f"{column[0][0]} has {len(column)}" for column in columns)
        raise sumfw.UserError(f"swept keys move in step, so they need as many values: {counts}")
    return list(zip(*columns, strict=True))


def _swept(
    system: System, steps: Sequence[tuple[tuple[str, str], ...]], alone: bool
) -> Iterator[System]:
    if not steps or system.pipeline is None:
        yield system
        return
    for step in steps:
        assignments = [f"{key}={value}" for key, value in step]
        with located(f"--sweep on {system.name}"):
            pipeline = system.pipeline.replace(*assignments)
        name = " ".join(assignments if alone else [system.name, *assignments])
        yield System(name, pipeline, curve=system.name, step=step)
