"""The options that say which part of a page to read, and how to ask for it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

header_option = click.option(
    "--header",
    multiple=True,
    metavar="'K: V'",
    help="Send this header to the hosts of the URLs named here, and to no other; repeatable.",
)


def part_options(command: Command) -> Command:
    for flag, does in ("--ignore", "Leave out"), ("--select", "Read only"):
        help = f"{does} this part of the web pages named here; repeatable."
        command = click.option(flag, multiple=True, metavar="CSS", help=help)(command)
    return command


def make_part_settings(select: Sequence[str], ignore: Sequence[str]) -> dict[str, list[str]] | None:
    """Return the reader options that `part_options` stand for."""
    given = {"select": [*filter(None, select)], "ignore": [*filter(None, ignore)]}
    return {key: selectors for key, selectors in given.items() if selectors} or None


def parse_headers(lines: Sequence[str]) -> dict[str, str]:
    parts = [line.partition(":") for line in lines if line]
    if not all(colon for _, colon, _ in parts):
        raise click.UsageError("--header takes 'Name: value'.")  # Not quoted, as it is a secret.
    return {name: value for name, _, value in parts}
