"""Task files: a task for each row, whether in sumfw's own shape or in a data set's."""

import datetime
import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from ._cells import value_in
from ._columns import FIELDS, LISTS, Columns, Layout, plain
from ._errors import UserError, located, unknown
from ._model import Document, Task
from ._rows import read_rows
from ._text import decode

_TYPES: dict[str, Any] = {"id": (str, int), "words": int, "date": (str, int, datetime.date)}
_DOCUMENT_FIELDS = ("text", "id", "title", "date", "url")
# What stands between the articles of Multi-News, raw and tokenized, and of WCEP-10.
_BETWEEN_DOCUMENTS = r"\|{5,}|story_separator_special_tag| </s> (?!<s>)"


class BadTask(NamedTuple):
    """A row that holds no valid task."""

    id: str
    error: UserError


def read_tasks(path: str | Path, columns: Columns | None = None) -> Iterator[Task]:
    """The tasks in a JSON Lines, CSV or Parquet file ("-" is standard input), as a stream.

    Rows of CNN/DM, Multi-News and WCEP are tasks as they are. For another data set, `columns` says
    where the fields are, as {"documents": "body"} does. A bad row is an error that names it.
    """
    for task in scan_tasks(path, columns):
        if isinstance(task, BadTask):
            raise task.error
        yield task


def scan_tasks(path: str | Path, columns: Columns | None = None) -> Iterator[Task | BadTask]:
    """Like `read_tasks`, but a bad row does not end the stream. The default id is its number."""
    layout, row = Layout(columns), None
    for row in read_rows(path, layout):
        origin, id = f"{path}, {row.where}", str(row.number)
        try:
            with located(origin):
                record = row.values()
                cells = {
                    field: {key: record[key] for key in keys if _is_given(record[key])}
                    for field, keys in layout.find(record).items()
                }
                id = str(_typed("id", [*cells.pop("id", {}).values(), id][0]))
                is_own = not layout.named and (
                    "documents" in map(plain, record) or "documents" not in cells
                )
                if is_own:
                    _check_spelling(record, FIELDS)
                layout.check(record)
                task: Task | BadTask = Task(**_fields(cells, layout, is_own), id=id, origin=origin)
        except UserError as error:
            task = BadTask(id, error)
        yield task
    if row is None:
        raise UserError(f"{path}: no tasks")


def _fields(cells: Mapping[str, Mapping[str, Any]], layout: Layout, is_own: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for field, values in cells.items():
        for key, value in values.items():
            if field not in LISTS:
                fields[field] = _facts(value) if field == "facts" else _typed(field, value)
                continue
            with located(f"`{field}`"):
                fields.setdefault(field, []).extend(_items(field, value, layout.holds_one(key)))
    if is_own and fields.get("documents") == []:
        raise UserError("a task needs `documents`, a list of one or more")
    fields["documents"] = fields.get("documents") or [""]  # Finished runs are scored without.
    if not all(isinstance(reference, str) for reference in fields.get("references", ())):
        raise UserError("each of `references` must be a string")
    for key in fields.keys() & {"documents", "history"}:
        fields[key] = [_document(each, f"{key}[{i}]", is_own) for i, each in enumerate(fields[key])]
    return fields


def _items(field: str, cell: object, is_one: bool) -> list[Any]:
    """The documents or references in a cell."""
    value = _tidied(value_in(cell) if isinstance(cell, str) else cell)
    if isinstance(value, str) and field != "references":
        parts = re.split(_BETWEEN_DOCUMENTS, value.replace("NEWLINE_CHAR", "\n"))
        return [*filter(None, map(str.strip, parts))] or [""] if parts[1:] else parts
    items = value if isinstance(value, list) and not (is_one and _is_cut(value)) else [value]
    between = "\n" if field == "references" else "\n\n"  # One line end alone would be unwrapped.
    return [between.join(item) if _is_cut(item) else item for item in items]


def _facts(cell: object) -> dict[str, dict[str, float]]:
    facts = value_in(cell) if isinstance(cell, str) else cell
    if isinstance(facts, dict) and all(isinstance(each, dict) for each in facts.values()):
        weights = [weight for each in facts.values() for weight in each.values()]
        if all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in weights):
            return facts
    raise UserError('`facts` maps each sentence to weights, as in {"Six died.": {"toll": 3}}')


def _is_cut(text: object) -> bool:
    return isinstance(text, list) and all(isinstance(sentence, str) for sentence in text)


def _tidied(value: object) -> Any:
    """Bytes as text, which is how TensorFlow's data sets have it, and lists without their nulls."""
    if isinstance(value, list):
        return [_tidied(item) for item in value if _is_given(item)]
    return decode(value) if isinstance(value, bytes) else value


def _document(record: object, where: str, is_own: bool) -> Document:
    if isinstance(record, str):
        return Document(record)
    with located(where):
        if not isinstance(record, dict):
            raise UserError("a document must be a string, or an object with `text`")
        given = {plain(key): value for key, value in record.items() if _is_given(value)}
        if is_own:
            _check_spelling(record, _DOCUMENT_FIELDS)
        elif "time" in given:  # WCEP's name for it.
            given.setdefault("date", given["time"])
        fields = {key: _typed(key, given[key]) for key in _DOCUMENT_FIELDS if key in given}
        if "text" not in map(plain, record):
            raise UserError("a document needs `text`")
        fields["id"] = str(fields.get("id", ""))
        fields["date"] = fields.get("date") or None
        return Document(fields.pop("text", ""), **fields)


def _is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, float) and math.isnan(value))


def _typed(key: str, value: object) -> Any:
    value = decode(value) if isinstance(value, bytes) else value
    is_number = key == "words" or (key == "id" and isinstance(value, float))
    if is_number and re.fullmatch(r"\d{1,9}(\.0)?", str(value).strip()):
        value = int(float(str(value)))  # As a spreadsheet or a data frame writes it.
    if isinstance(value, bool) or not isinstance(value, _TYPES.get(key, str)):
        raise UserError(f"`{key}` cannot be {json.dumps(value, default=str)[:40]}")
    return value


def _check_spelling(keys: Collection[str], known: Collection[str]) -> None:
    """Other keys are the user's own, unless they look misspelt."""
    absent = {*known} - {*map(plain, keys)}
    for key in keys:
        if plain(key) not in known and get_close_matches(plain(key), absent, cutoff=0.8):
            raise unknown("key", key, known)
