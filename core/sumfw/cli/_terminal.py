"""Where a command's words go: results to a file or standard output, all else to standard error."""

from __future__ import annotations

import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO, TypeVar

import click

import sumfw

from .._errors import UserError, collected_warnings
from .._io.writing import is_open_as, write_file
from .._secrets import public
from .._text import printable

if TYPE_CHECKING:
    from .._summary import Result

T = TypeVar("T")

_spinner = ExitStack()

_SQLITE = b"SQLite format 3\0"
_FORMATS = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html", ".atom": "atom"}


class Invocation:
    """What the shared options of the running command said, and what came of it."""

    configs: tuple[str, ...] = ()
    assignments: tuple[str, ...] = ()
    writer: str | None = None
    writer_options: Mapping[str, Any] = {}
    quiet = exit_code = showed_nothing = False


def get_invocation() -> Invocation:
    """Return the record of the running command; outside a command, a blank one."""
    context = click.get_current_context(silent=True)
    return context.meta.setdefault(__name__, Invocation()) if context else Invocation()


class Output(NamedTuple):
    """The writer and the file that the user asked for."""

    format: str
    writer: sumfw.Writer
    path: Path | None

    @classmethod
    def choose(cls, format: str | None, path: Path | None, **defaults: object) -> Output:
        """Settle the output before any work is done, so that a mistake costs nothing.

        `defaults` are options of the writer, which lose to the user's.
        """
        check_output(path)
        format = format or _FORMATS.get(path.suffix.lower() if path else "", "text")
        options = {**defaults, **get_invocation().writer_options}
        return cls(format, sumfw.create("writer", {"name": format, **options}), path)

    def write(self, result: Result, keep_unread: bool = False) -> None:
        """Write `result` whole, without its sources' secrets, and flush it; or raise.

        With `keep_unread`, an empty result replaces no file, which may not have been read yet.
        """
        from .._io.results import published
        from .._plugins.components import blame

        _spinner.close()
        is_empty = not any(each.shows_anything for each in result.summaries)
        get_invocation().showed_nothing = is_empty
        has_earlier = self.path and self.path.is_file() and self.path.stat().st_size
        if is_empty and keep_unread and has_earlier:
            say(f"nothing to show, so {self.path} is left as it is")
        else:
            with open_output(self.path) as out, blame("writer", self.writer):
                self.writer.write(published(result), out)
        if isinstance(result, sumfw.Summary) and result.reason:
            say(result.reason)


def check_output(output: Path | None, *inputs: str) -> None:
    """Refuse a file with no folder, a database, a config, one of `inputs`, or a file in them."""
    from .._io.folders import walk

    if output and not output.parent.is_dir():
        raise UserError(f"{output}: no such folder")
    if not (output and output.is_file()):
        return
    with suppress(OSError), output.open("rb") as existing:
        if existing.read(len(_SQLITE)) == _SQLITE:
            raise UserError(f"{output}: writing there would overwrite a database")
    inputs += get_invocation().configs
    with collected_warnings():  # The reading itself will give them.
        files = [f for name in inputs for f in (walk(name) if os.path.isdir(name) else [name])]
    is_piped_in = "-" in inputs and is_open_as(output, sys.stdin)
    if is_piped_in or any(os.path.isfile(file) and output.samefile(file) for file in files):
        raise UserError(f"{output}: writing there would overwrite an input")


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that is replaced in one step once all of its text is ready."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    text = io.StringIO()
    yield text
    content = text.getvalue().replace("\n", os.linesep)
    write_file(path, content.encode(errors="backslashreplace"))


def say(message: str) -> None:
    """Print a line to standard error; under `--quiet`, only a "warning:" or an "error:"."""
    if message.startswith(("warning:", "error:")) or not get_invocation().quiet:
        print(printable(public(message)), file=sys.stderr)


class WarningHandler(logging.Handler):
    """Show each warning once."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.shown:
            self.shown.add(message)
            say(f"warning: {message}")


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Count `items` as they pass, if standard error is a terminal."""
    if not sys.stderr.isatty() or get_invocation().quiet:
        yield from items
        return
    from rich import progress as bars
    from rich.console import Console

    _spinner.close()  # A terminal has room for only one of the two.
    columns = "{task.description}", bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(
        *columns,
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield from bar.track(items, total, description=description)


@contextmanager
def working(description: str) -> Iterator[None]:
    """Show a spinner meanwhile, if standard error is a terminal."""
    if not sys.stderr.isatty() or get_invocation().quiet:
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with _spinner:
        _spinner.enter_context(Console(stderr=True).status(Text(printable(public(description)))))
        yield
