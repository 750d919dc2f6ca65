"""Find the fields of a task among a row's columns."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from sumfw import UserError
from sumfw.toolkit.errors import located, unknown
from sumfw.toolkit.evaluation import unmarked
from sumfw.toolkit.tasks import DOCUMENT_FIELDS, TASK_FIELDS, Columns, TaskRow

from .cells import clean, parse_cell

_LISTS = ("documents", "history", "references")
# What CNN/DM, WCEP and Multi-News call them.
_USUAL = {"documents": ("article", "articles", "document"), "references": ("highlights", "summary")}
# A column that is named in the singular holds one text, and a list in it is its sentences.
_SINGULAR = {"document": "documents", "reference": "references"}
# What stands between the articles of Multi-News, raw and tokenized, and of WCEP-10.
_BETWEEN_DOCUMENTS = r"\|{5,}|story_separator_special_tag| </s> (?!<s>)"


class Layout:
    """Finds the fields among a row's keys, by the user's `columns` or else by their usual names."""

    def __init__(self, columns: Columns | None) -> None:
        if not isinstance(columns or {}, Mapping):
            raise UserError(f"columns is a dict such as {{'documents': 'body'}}, not {columns!r}")
        self._named: dict[str, list[str]] = {}
        self._holds_one = dict.fromkeys(["article", "highlights", "summary"], True)
        for spelled, given in (columns or {}).items():
            names = [*map(str, given if isinstance(given, list | tuple) else [given])]
            if (field := _SINGULAR.get(spelled, spelled)) not in TASK_FIELDS:
                raise unknown("field of a task", field, [*TASK_FIELDS, *_SINGULAR])
            if names[1:] and field not in _LISTS:
                raise UserError(f"`{field}` comes from one column, not {len(names)}")
            self._named.setdefault(field, []).extend(name for name in names if name != "none")
            self._holds_one |= dict.fromkeys(map(_normalise, names), spelled in _SINGULAR)

    def find(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """Return the keys that hold each field."""
        spelled = {_normalise(key): key for key in keys}
        wanted = {field: [field] for field in TASK_FIELDS}
        if "documents" not in spelled:
            usual = {f: [n for n in names if n in spelled][:1] for f, names in _USUAL.items()}
            if all(usual.values()):  # A known data set: its `words` column is not our limit.
                wanted = {"id": ["id"]}
            wanted |= {f: [f] if f in spelled else names for f, names in usual.items()}
        found = {
            field: [spelled[name] for name in map(_normalise, names) if name in spelled]
            for field, names in (wanted | self._named).items()
        }
        return {field: keys for field, keys in found.items() if keys}

    def check(self, keys: Collection[str]) -> None:
        """Refuse keys that lack the documents, or a column that the user named."""
        listed = ", ".join(repr(key[:30]) for key in [*keys][:20])
        for name in (name for names in self._named.values() for name in names):
            if _normalise(name) not in map(_normalise, keys):
                raise UserError(f"no column or key is named {name!r} (found: {listed})")
        if "documents" not in self.find(keys) | self._named:
            raise UserError(
                f"a task needs `documents` (found: {listed});"
                " name their column with --column documents=NAME"
            )

    def read(self, number: int, where: str, parse: Callable[[], Mapping[str, Any]]) -> TaskRow:
        """Return the fields of the row that `parse` gives. A malformed row keeps its error."""
        fields: dict[str, Any] = {}  # Filled step by step, so that a bad row still has its id.
        try:
            row = parse()
            found, keys = self.find(row), [*map(_normalise, row)]
            is_own = not self._named and ("documents" in keys or "documents" not in found)
            fields |= {field: clean(row[found[field][0]]) for field in found.keys() - _LISTS}
            if is_own:
                _check_spelling(keys, TASK_FIELDS)
            self.check(row)
            if "facts" in found:
                fields["facts"] = parse_cell(fields["facts"])
            for field in _LISTS:
                cells = {k: row[k] for k in found.get(field, ()) if clean(row[k]) is not None}
                if cells:
                    with located(f"`{field}`"):
                        fields[field] = [*self._read_list(field, cells, is_own)]
        except UserError as error:
            return TaskRow(number, where, fields, error)
        if fields.get("documents") is None or not (fields["documents"] or is_own):
            fields["documents"] = [""]  # Finished runs can be scored without their documents.
        return TaskRow(number, where, fields)

    def _read_list(self, field: str, cells: Mapping[str, Any], is_own: bool) -> Iterator[Any]:
        """Yield the documents or references in one or more cells."""
        for key, cell in cells.items():
            value, is_reference = clean(parse_cell(cell)), field == "references"
            is_one_text = self._holds_one.get(_normalise(key)) and _is_sentences(value)
            if isinstance(value, str) and not is_reference:
                value = _split_documents(value)
            elif is_one_text or not isinstance(value, list):
                value = [value]
            for item in value:
                if _is_sentences(item):  # Without a blank line, a document's would be joined.
                    item = ("\n" if is_reference else "\n\n").join(item)
                if is_reference:
                    yield unmarked(item) if isinstance(item, str) else item
                else:
                    yield _read_document(item, is_own) if isinstance(item, dict) else item


def _split_documents(text: str) -> list[str]:
    parts = re.split(_BETWEEN_DOCUMENTS, text.replace("NEWLINE_CHAR", "\n"))
    return [*filter(None, map(str.strip, parts))] or [""] if parts[1:] else parts


def _read_document(record: Mapping[str, Any], is_own: bool) -> dict[str, Any]:
    """Return a document's fields as sumfw's own JSON Lines would hold them."""
    values = {_normalise(key): value for key, value in record.items()}
    fields = {key: clean(values[key]) for key in DOCUMENT_FIELDS if key in values}
    if is_own:
        _check_spelling(values, DOCUMENT_FIELDS)
    elif fields.get("date") is None:
        fields["date"] = clean(values.get("time"))  # WCEP's name for it.
    if metadata := values.get("metadata"):  # It may hold a data frame's NaN, or Parquet's dates.
        metadata = json.loads(json.dumps(metadata, default=str), parse_constant=lambda _: None)
    return fields | {"author": clean(values.get("author")), "metadata": metadata}


def _check_spelling(keys: Collection[str], known: Collection[str]) -> None:
    """Users may add keys of their own, but one that is much like a missing key is a typo."""
    missing = {*known} - {*keys}
    for key in keys:
        if key not in known and get_close_matches(key, missing, cutoff=0.8):
            raise unknown("key", key, known)


def _is_sentences(text: object) -> bool:
    return isinstance(text, list) and all(isinstance(sentence, str) for sentence in text)


def _normalise(name: str) -> str:
    return name.strip().lower()
