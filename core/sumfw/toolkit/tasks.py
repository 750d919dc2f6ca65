"""Task files and finished runs, read as a stream of lines; see the hook `sumfw_datasets`."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from .. import _limits
from .._errors import UserError, located
from .._io.tasks import Columns, TaskRow
from .._text import detect_encoding

__all__ = [
    "DOCUMENT_FIELDS",
    "TASK_FIELDS",
    "Columns",
    "TaskRow",
    "encoded",
    "filled_lines",
    "parse_object",
    "sniffed_lines",
]

TASK_FIELDS = ("id", "documents", "history", "references", "query", "language", "words", "facts")
DOCUMENT_FIELDS = ("text", "id", "title", "date", "url")
_HEAD_BYTES = 1 << 20


def json_or_text_lines(path: str | Path) -> Iterator[tuple[str, dict[str, Any] | str]]:
    """Yield each line's place, as "path, line N", and its JSON object. A bad line is a `UserError`.

    A file that is not JSON gives the text of every line instead, blank or not.
    """
    is_json, lines = sniffed_lines(path)
    for number, line in filled_lines(lines, path) if is_json else enumerate(lines, 1):
        with located(origin := f"{path}, line {number}"):
            record = parse_object(line) if is_json else encoded(line).decode().removesuffix("\n")
        yield origin, record


def sniffed_lines(path: str | Path) -> tuple[bool, Iterator[str]]:
    """Return whether a file is JSON, by its suffix or its first line with text, and its lines."""
    lines, top = _read_lines(path), [""]
    while not top[-1].strip() and (line := next(lines, None)) is not None:
        top.append(line)
    opens_as_json = re.match(r"""\[?\s*\{\s*(?:["'}]|$)|\[$""", top[-1].strip())
    named_as_json = re.search(r"(?i)\.(jsonl?|ndjson)(\.gz)?$", str(path))
    return bool(opens_as_json or named_as_json), chain(top[1:], lines)


def _read_lines(path: str | Path) -> Iterator[str]:
    """Yield the lines of a file, which may be gzipped; "-" is standard input.

    Bytes that are not text stay as surrogates, so that only their own line fails.
    """
    try:
        file = sys.stdin.fileno() if path == "-" else path
        with open(file, "rb", buffering=_HEAD_BYTES, closefd=path != "-") as opened:
            raw: Any = opened
            if raw.peek().startswith(b"\x1f\x8b"):
                raw = io.BufferedReader(gzip.open(opened), _HEAD_BYTES)  # noqa: SIM115
            text = io.TextIOWrapper(raw, detect_encoding(raw.peek()), errors="surrogateescape")
            lines = iter(lambda: text.readline(_limits.SOURCE_BYTES + 1), "")
            for number, line in enumerate(lines, 1):
                with located(f"{path}, line {number}"):
                    _limits.check_size(len(line))
                    if number == 1 and "\0" in line:
                        raise UserError("binary, not text; unpack it, or save it as JSON Lines")
                yield line.lstrip("\ufeff")
    except (OSError, UnicodeError, EOFError, zlib.error) as error:
        raise UserError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def filled_lines(lines: Iterable[str], path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield the lines of JSON Lines that are not blank, with their numbers."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if number == 1 and line in ("[", "{", "[{"):
            raise UserError(f"{path}: JSON over many lines; write one object a line")
        if line:
            yield number, line


def encoded(text: str) -> bytes:
    """Return `text` in UTF-8. It is a `UserError` if `_read_lines` could not decode some of it."""
    try:
        return text.encode()
    except UnicodeError as error:
        raise UserError("holds bytes that are not text in the file's encoding") from error


def parse_object(line: str) -> dict[str, Any]:
    content = encoded(line)
    try:
        record = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UserError(f"not valid JSON, one object a line ({error})") from error
    if not isinstance(record, dict):
        raise UserError("a line must be a JSON object; write one object a line")
    return record
