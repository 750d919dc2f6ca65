"""The options that commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Any, NamedTuple, get_args

import click

import sumfw

from .._assignments import parse_assignments
from .._plugins.hooks import KINDS
from .._plugins.registry import registry
from ._terminal import Output, get_invocation

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

output_file_option = click.option(
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    callback=lambda _context, _option, path: None if path in (None, "-") else Path(path),
    help="Write to this file, not to standard output.",
)
"""Add `--output` alone, for a command with formats of its own. It passes on a `Path` or None."""


def _parse_columns(_context: object, _option: object, given: Sequence[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for field, equals, name in (each.partition("=") for each in given):
        if not equals:
            raise click.BadParameter(f"give FIELD=NAME, such as documents=body, not {field!r}")
        columns.setdefault(field.strip(), []).append(name)
    return columns


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=NAME",
    callback=_parse_columns,
    help="The column of a task's documents, references, id, query or history, or of the sentences"
    " of one document or reference; repeatable.",
)
"""Add `--column`, which is passed on as the `columns` of `sumfw.read_tasks`."""


class PipelineFlags(NamedTuple):
    """What the user said of the pipeline. All of it is plain data."""

    configs: tuple[str, ...]
    settings: dict[str, Any]
    assignments: tuple[str, ...]

    def pipeline(self, defaults: Mapping[str, Any] | None = None) -> sumfw.Pipeline:
        """Return the pipeline asked for. A command's `defaults` lose to the config and flags."""
        return sumfw.Pipeline([defaults, *self._list_configs()], *self.assignments, **self.settings)

    @property
    def config(self) -> list[Any]:
        """All that was said, as the `config` of a function such as `sumfw.timeline`."""
        return [*self._list_configs(), self.settings, *parse_assignments(self.assignments)]

    def with_settings(self, **settings: Any) -> PipelineFlags:
        """Return a copy with the values of a command's own flags. None stands for one not given."""
        given = {key: value for key, value in settings.items() if value is not None}
        return self._replace(settings=self.settings | given)

    def _list_configs(self) -> list[Any]:
        """Return the user's config, and the one by which output for a prompt fits as a whole."""
        if len(self.configs) > 1:
            raise sumfw.UserError("this command takes one --config")
        is_for_prompt = get_invocation().writer == "cited"
        return [*self.configs, {"fit_format": "cited"} if is_for_prompt else {}]


def pipeline_options(command: Command) -> Command:
    """Add the options of every command that summarizes, and pass them on as `flags`."""
    settings = dict([*_declare_settings(), *_declare_stages()])

    @wraps(command)
    def call_with_flags(**given: Any) -> Any:
        values, noted = {key: given.pop(key) for key in settings}, get_invocation()
        said = {key: value for key, value in values.items() if value not in (None, ())}
        return command(flags=PipelineFlags(noted.configs, said, noted.assignments), **given)

    return _add_options(
        call_with_flags,
        *settings.values(),
        _noted("--config", "configs", multiple=True, metavar="FILE", help="A TOML file or preset."),
        _noted("--quiet", is_flag=True, help="Only warnings and errors on standard error."),
    )


def output_options(command: Command) -> Command:
    """Add `--format` and `--output`, which are passed on as `output`, and `--exit-code`.

    `--set writer.KEY=VALUE` sets the writer's options.
    """

    @wraps(command)
    def call_with_output(output: Path | None, **given: Any) -> Any:
        noted = get_invocation()
        result = command(output=Output.choose(noted.writer, output), **given)
        if noted.exit_code and noted.showed_nothing:
            click.get_current_context().exit(3)
        return result

    formats = "text, json, markdown, html, atom or cited; else as --output."
    return _add_options(
        call_with_output,
        _noted("--format", "writer", help=formats, **_complete_names("writer")),
        output_file_option,
        _noted("--exit-code", is_flag=True, help="Exit 3 if there is nothing to show."),
    )


def parallel_options(command: Command) -> Command:
    """Add `--jobs` and `--scheduler`, the arguments of `sumfw.map_tasks`."""

    def check_jobs(_context: click.Context, _option: click.Parameter, jobs: int) -> int:
        if jobs == 0:
            raise click.BadParameter("give a number of processes, or -1 for one a core")
        return jobs

    help = "Processes; -1 for all cores."
    jobs = click.option("--jobs", default=1, callback=check_jobs, metavar="N", help=help)
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    return jobs(scheduler(command))


def _declare_settings() -> Iterator[tuple[str, Decorator]]:
    """Yield the config key and the flag of each setting."""
    from .._config import Settings
    from .._plugins.components import list_options

    for key, field in list_options(Settings).items():
        option = partial(click.option, default=None, help=field.metadata["help"])
        if field.type is bool:  # A limit has no opposite; another limit replaces it.
            yield key, option("--all" if key == "all" else f"--{key}/--no-{key}", is_flag=True)
        elif int in (field.type, *get_args(field.type)):
            yield key, option(f"--{key}", type=int, metavar="N")
        elif key != "fit_format":  # `--format` sets it.
            yield key, option(f"--{key}")


def _declare_stages() -> Iterator[tuple[str, Decorator]]:
    """Yield the config key and the flag of each stage that every summary passes through."""
    for name, kind in KINDS.items():
        option = partial(click.option, f"--{name}", **_complete_names(name))
        if isinstance(kind.default, list):
            help = f"Replaces the default {name}s; repeatable; `none` for no {name}."
            yield f"{name}s", option(f"{name}s", multiple=True, help=help)
        elif kind.default and name not in ("differ", "grouper"):
            yield name, option(help=f"The {name}; `sumfw plugins` lists them.")


def _complete_names(kind: str) -> dict[str, Any]:
    """Return the arguments of an option that names a component, which the shell can complete."""

    def complete(_context: object, _option: object, start: str) -> list[str]:
        return sorted(name for name in registry().offers[kind] if name.startswith(start))

    return {"metavar": "NAME", "shell_complete": complete}


def _note(_context: object, option: click.Parameter, value: object) -> None:
    setattr(get_invocation(), str(option.name), value)


_noted = partial(click.option, expose_value=False, callback=_note)
"""Declare an option whose value goes to the `Invocation`, and not to the command."""


def _note_assignments(context: click.Context, _option: object, assignments: Sequence[str]) -> None:
    """Give each `--set` to the writer or to the pipeline, of those that the command has."""
    declared, noted = {each.name for each in context.command.params}, get_invocation()
    for assignment, layer in zip(assignments, parse_assignments(assignments), strict=True):
        if "configs" in declared and not ("writer" in layer and "writer" in declared):
            noted.assignments += (assignment,)
        elif isinstance(options := layer.get("writer"), dict) and "name" not in options:
            noted.writer_options = {**noted.writer_options, **options}
        else:
            raise sumfw.UserError("--set takes writer.OPTION=VALUE here; --format names the writer")


_set_option = _noted(
    "--set",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_note_assignments,
    help="One option, such as ranker.alpha2=0.02 or writer.sources=true; repeatable.",
)


def _add_options(command: Command, *options: Decorator) -> Command:
    """Add `options`, and the one `--set` that the pipeline and the writer share."""
    if not any("--set" in each.opts for each in getattr(command, "__click_params__", [])):
        options = (*options, _set_option)
    for option in reversed(options):
        command = option(command)
    return command
