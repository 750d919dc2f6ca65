"""The `sumfw` command: it finds subcommands lazily, and turns errors into exit codes."""

import atexit
import gc
import glob
import io
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from typing import Any, cast

import click

from .. import __version__
from .._errors import Error, UserError, log
from .._plugins.registry import list_command_help, registry
from .._secrets import keep_private, public
from ._terminal import WarningHandler, say

CORE_COMMANDS = {
    "run": ("sumfw.cli._run:run", "Summarize what is new in files, folders or URLs."),
    "batch": ("sumfw.cli._batch:batch", "Summarize each task of a task file."),
    "plugins": ("sumfw.cli._plugins:plugins", "List, show, check or start plugins."),
}


def _note_debug(context: click.Context, _option: click.Parameter, debug: bool) -> None:
    context.meta["debug"] = debug or context.meta.get("debug")


DEBUG = click.Option(
    ["--debug"], is_flag=True, expose_value=False, callback=_note_debug, help="Show tracebacks."
)


def _expand_arguments(arguments: Sequence[str]) -> Iterator[str]:
    """Do the work of a Unix shell, but leave free text alone, which click would expand too."""
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if {previous, argument.partition("=")[0]} & {"--query", "--set"}:
            yield argument
        else:
            path = os.path.expandvars(os.path.expanduser(argument))
            yield from sorted(glob.glob(path, recursive=True)) or [path]


def _collect_less() -> None:
    """Modules and sentences live long and hold few cycles, so looking for those is mostly waste."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


class _ClosedOutput(io.TextIOBase):
    def write(self, text: str) -> int:
        raise UserError("standard output is closed; name a file with --output")


def _replace_closed_streams() -> None:
    """Python has None for a closed stream, and `print` then drops its text or misdirects it."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stdout = sys.stdout or _ClosedOutput()
    sys.stderr = sys.stderr or io.StringIO()


def _show_traceback(_kind: object, error: BaseException, _traceback: object) -> None:
    sys.stderr.write(public("".join(traceback.format_exception(error))))


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._list_help())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in CORE_COMMANDS:
            command = cast(click.Command, resolve_name(CORE_COMMANDS[cmd_name][0]))
        elif cmd_name in registry().offers["command"]:
            command = cast(click.Command, registry().load("command", cmd_name))
        elif ctx.resilient_parsing:
            return None
        else:
            known = [*CORE_COMMANDS, *registry().offers["command"]]
            raise registry().explain_missing("command", cmd_name, known)
        subcommands = command.commands.values() if isinstance(command, click.Group) else ()
        for each in (command, *subcommands):
            if DEBUG not in each.params:
                each.params.append(DEBUG)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._list_help().items()))

    def main(self, args: Sequence[str] | None = None, *more: Any, **kwargs: Any) -> Any:
        if args is None:  # The process is ours.
            _collect_less()
            _replace_closed_streams()
            sys.excepthook = _show_traceback
            args = list(_expand_arguments(sys.argv[1:])) if os.name == "nt" else None
        for argument in sys.argv[1:] if args is None else args:
            keep_private(str(argument))  # A message may quote one that is never read.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        log.addHandler(handler := WarningHandler())
        try:
            return super().main(args, *more, **kwargs)
        finally:
            log.removeHandler(handler)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except UserError as error:  # --help and --version write before `invoke` is reached.
            say(f"error: {error}")
            ctx.exit(error.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            error.message = public(error.message)  # type: ignore[misc]
            raise
        except (click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.meta.get("debug"):
                raise
            if isinstance(error, Error | OSError):
                say(f"error: {error}")
            else:
                say(f"error: {error!r}; --debug shows the traceback")
            ctx.exit(error.exit_code if isinstance(error, Error) else 1)

    @staticmethod
    def _list_help() -> dict[str, str]:
        core = {name: line for name, (_, line) in CORE_COMMANDS.items()}
        return core | dict(sorted(list_command_help().items())) | core


@click.group(cls=Commands, params=[DEBUG], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sumfw")
def main() -> None:
    """Given what you have read, say what is new, in the sources' own sentences."""
