"""Task files. A plugin reads the rows of a file, and this module checks each and makes its task."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import UserError, located
from .._model import Document, Task
from .._plugins.registry import registry
from .._text.authors import author_of

_AS_GIVEN = "title", "url", "metadata"  # A document checks these itself.

Columns = Mapping[str, str | Sequence[str]]
"""For a field of a task, the column or columns that hold it, or "none" for no column."""


class TaskRow(NamedTuple):
    """A row of a task file, as a plugin hands it to the core."""

    number: int
    """The default id."""
    where: str
    """Its place in the file, such as "line 7"."""
    fields: Mapping[str, Any]
    """The row as a line of sumfw's own JSON Lines would hold it. None means not given."""
    error: UserError | None = None
    """Why the row could not be read. `fields` may still give its id."""


class BadTask(NamedTuple):
    """A row that holds no valid task."""

    id: str
    error: UserError


def read_tasks(path: str | Path, columns: Columns | None = None) -> Iterator[Task]:
    """Yield the tasks in a JSON Lines, CSV or Parquet file ("-" is standard input), as a stream.

    Rows of CNN/DM, Multi-News and WCEP are tasks as they are. For another data set, `columns` says
    where the fields are, as {"documents": "body"} does. A bad row is an error that names it.
    """
    for task in scan_tasks(path, columns):
        if isinstance(task, BadTask):
            raise task.error
        yield task


def scan_tasks(path: str | Path, columns: Columns | None = None) -> Iterator[Task | BadTask]:
    """Yield the tasks as `read_tasks` does, but a `BadTask` for a bad row."""
    suffixes = [suffix[1:].lower() for suffix in Path(path).suffixes[-2:]]  # As in "tasks.csv.gz".
    known = [each for each in suffixes if each in registry().offers["dataset"]]
    row: TaskRow | None = None
    for row in registry().load("dataset", known[-1] if known else "txt")(path, columns):
        origin, id = f"{path}, {row.where}", str(row.number)
        try:
            with located(origin):
                id = _read_field(row.fields, "id", default=id)
                if row.error:
                    raise row.error
                task: Task | BadTask = _make_task(row.fields, id, origin)
        except UserError as error:
            task = BadTask(id, error)
        yield task
    if row is None:
        raise UserError(f"{path}: no tasks")


def _make_task(fields: Mapping[str, Any], id: str, origin: str) -> Task:
    if not fields.get("documents"):
        raise UserError("a task needs `documents`, a list of one or more")
    references = fields.get("references") or ()
    if not all(isinstance(reference, str) for reference in references):
        raise UserError("each of `references` must be a string")
    documents, history = (
        [_read_document(each, f"{key}[{i}]") for i, each in enumerate(fields.get(key) or ())]
        for key in ("documents", "history")
    )
    settings = {key: _read_field(fields, key) for key in ("query", "language", "words")}
    facts = {} if fields.get("facts") is None else _check_facts(fields["facts"])
    return Task(
        documents, history, id, references=references, origin=origin, facts=facts, **settings
    )


def _read_document(record: object, where: str) -> Document:
    if isinstance(record, str):
        return Document(record)
    with located(where):
        if not isinstance(record, dict) or "text" not in record:
            raise UserError("a document must be a string, or an object with `text`")
        text, id = _read_field(record, "text", default=""), _read_field(record, "id", default="")
        others = {key: record[key] for key in _AS_GIVEN if key in record}
        date, author = record.get("date") or None, author_of(record.get("author"))
        return Document(text, id, date=date, author=author, **others)


def _check_facts(facts: object) -> dict[str, dict[str, float]]:
    if isinstance(facts, dict) and all(isinstance(each, dict) for each in facts.values()):
        weights = [weight for each in facts.values() for weight in each.values()]
        if all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in weights):
            return facts
    raise UserError('`facts` maps each sentence to weights, as in {"Six died.": {"toll": 3}}')


def _read_field(fields: Mapping[str, Any], key: str, default: str | None = None) -> Any:
    """Return `words` as a number, and another field as text. A data frame writes 7 as 7.0."""
    if (value := fields.get(key)) is None:
        return default
    if key == "words" and re.fullmatch(r"-?\d{1,9}(\.0)?", str(value).strip()):
        return int(float(value))
    if key == "id" and type(value) in (int, float) and value % 1 == 0:
        return str(int(value))
    if key != "words" and isinstance(value, str):
        return value
    raise UserError(f"`{key}` cannot be {json.dumps(value, default=str)[:40]}")
