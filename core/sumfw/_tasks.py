"""Task files: JSON Lines, one task a line, read as a stream."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from ._errors import UserError, located, unknown
from ._jsonl import numbered_lines, parse_object
from ._model import Document, Task


class BadTask(NamedTuple):
    """A line that holds no valid task."""

    id: str
    error: UserError


def read_tasks(path: str | Path) -> Iterator[Task]:
    """The tasks in a file ("-" is standard input). A bad line is an error that names it."""
    for task in scan_tasks(path):
        if isinstance(task, BadTask):
            raise task.error
        yield task


def scan_tasks(path: str | Path) -> Iterator[Task | BadTask]:
    """Like `read_tasks`, but a bad line does not end the stream. The default id is the line."""
    empty = True
    for number, line in numbered_lines(path):
        empty = False
        origin, record = f"{path}, line {number}", {}
        try:
            with located(origin):
                record = parse_object(line)
                task: Task | BadTask = _task(record, str(number), origin)
        except UserError as error:
            task = BadTask(str(record.get("id", number)), error)
        yield task
    if empty:
        raise UserError(f"{path}: no tasks")


def _task(record: dict[str, Any], default_id: str, origin: str) -> Task:
    fields = _fields(
        record,
        id=(str, int),
        documents=list,
        history=list,
        references=list,
        query=str,
        language=str,
        words=int,
    )
    if not fields.get("documents"):
        raise UserError("a task needs `documents`, a list of one or more")
    if not all(isinstance(reference, str) for reference in fields.get("references", ())):
        raise UserError("each of `references` must be a string")
    for key in fields.keys() & {"documents", "history"}:
        fields[key] = [_document(item, f"{key}[{i}]") for i, item in enumerate(fields[key])]
    fields["id"] = str(fields.get("id", default_id))
    return Task(**fields, origin=origin)


def _document(record: object, where: str) -> Document:
    with located(where):
        if not isinstance(record, dict):
            raise UserError("a document must be a JSON object with `text`")
        fields = _fields(record, text=str, id=(str, int), title=str, date=str, url=str)
        if "text" not in fields:
            raise UserError("a document needs `text`")
        fields["id"] = str(fields.get("id", ""))
        fields["date"] = fields.get("date") or None
        return Document(**fields)


def _fields(record: dict[str, Any], **types: type | tuple[type, ...]) -> dict[str, Any]:
    """The known fields, type-checked. Others are the user's own, unless they look misspelt."""
    fields = {}
    for spelled, value in record.items():
        key = spelled.strip().lower()
        if key not in types:
            if get_close_matches(key, types.keys() - record.keys(), cutoff=0.8):
                raise unknown("key", spelled, types)
        elif value is not None:
            if types[key] is int and re.fullmatch(r"\d{1,9}(\.0)?", str(value)):
                value = int(float(value))  # As a spreadsheet or a data frame writes it.
            if isinstance(value, bool) or not isinstance(value, types[key]):
                raise UserError(f"`{key}` cannot be {json.dumps(value)[:40]}")
            fields[key] = value
    return fields
