"""JSON Lines, read as a stream."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import _limits
from ._errors import UserError, located
from ._text import encoding_of

_HEAD_BYTES = 1 << 20


def json_lines(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, as "path, line N", and its object. A bad line is a `UserError`."""
    for number, line in numbered_lines(path):
        with located(origin := f"{path}, line {number}"):
            record = parse_object(line)
        yield origin, record


def numbered_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank; "-" is standard input."""
    try:
        file = sys.stdin.fileno() if path == "-" else path
        with open(file, "rb", buffering=_HEAD_BYTES, closefd=path != "-") as raw:
            assert isinstance(raw, io.BufferedReader)
            text = io.TextIOWrapper(raw, encoding_of(raw.peek()), errors="surrogateescape")
            lines = iter(lambda: text.readline(_limits.SOURCE_BYTES + 1), "")
            for number, line in enumerate(lines, 1):
                with located(f"{path}, line {number}"):
                    _limits.check_size(len(line))
                line = line.lstrip("\ufeff").strip()
                if number == 1 and line in ("[", "{", "[{"):
                    raise UserError(f"{path}: JSON over many lines; write one object a line")
                if line:
                    yield number, line
    except (OSError, UnicodeError) as error:
        raise UserError(f"{path}: {getattr(error, 'strerror', error)}") from error


def parse_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.encode())
    except UnicodeError as error:
        raise UserError("holds bytes that are not text in the file's encoding") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"not valid JSON, one object a line ({error})") from error
    if not isinstance(record, dict):
        raise UserError("a line must be a JSON object")
    return record
