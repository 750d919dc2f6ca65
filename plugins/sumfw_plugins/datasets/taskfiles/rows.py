"""The rows of a task file in JSON Lines, JSON, CSV or Parquet."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from sumfw import UserError
from sumfw.toolkit.errors import located
from sumfw.toolkit.reading import read_table
from sumfw.toolkit.tasks import encoded, filled_lines, parse_object, sniffed_lines
from sumfw.toolkit.text import check_size

from .columns import Layout

_AT_ONCE = 32  # Few, since one row can hold a hundred articles.


class Row(NamedTuple):
    number: int
    where: str
    values: Callable[[], Mapping[str, Any]]
    """Parses the row. It is a function so that a malformed row does not end the stream."""


def text_rows(path: str | Path, layout: Layout) -> Iterator[Row]:
    is_json, lines = sniffed_lines(path)
    return _json_rows(lines, path) if is_json else _table_rows(lines, path, layout)


def _json_rows(lines: Iterator[str], path: str | Path) -> Iterator[Row]:
    lines, top = tee(lines)
    first = next(filter(None, map(str.strip, top)), "")
    del top  # Otherwise `tee` would keep every line in memory for it.
    if re.match(r"\[\s*(\{|$)", first):
        yield from _array_rows(lines, path)
        return
    if re.match(r'\{"[^"]*":\s*\{"\d+":(?!.*"documents":\s*\[)', first):
        raise UserError(
            f"{path}: one JSON object for the whole table; write one for each task,"
            ' as pandas does with to_json(orient="records", lines=True)'
        )
    for number, line in filled_lines(lines, path):
        yield Row(number, f"line {number}", partial(parse_object, line))


def _array_rows(lines: Iterable[str], path: str | Path) -> Iterator[Row]:
    """An array cannot be streamed, so it is held to the limit of one line."""
    content = bytearray()
    for line in lines:
        with located(str(path)):
            content += encoded(line)
            check_size(len(content))
    try:
        records = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not a valid JSON array ({error})") from error
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise UserError(f"{path}, item {number}: a task must be a JSON object")
        yield Row(number, f"item {number}", record.copy)


def _table_rows(lines: Iterable[str], path: str | Path, layout: Layout) -> Iterator[Row]:
    def values(cells: Mapping[str, str]) -> dict[str, str | None]:
        encoded("".join(cells.values()))
        return {name: cells[name] if cells.get(name, "").strip() else None for name in names}

    with located(str(path)):
        names, records = read_table(lines, layout.find, "documents", _AT_ONCE)
        if names:
            layout.check(names)
        for number, (where, cells) in enumerate(records, 1):
            yield Row(number, where, partial(values, cells))


def parquet_rows(path: str | Path, layout: Layout) -> Iterator[Row]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise UserError(f'{path}: Parquet needs pyarrow: pip install "sumfw[parquet]"') from error
    with located(str(path)):
        try:
            # Python opens it, since pyarrow would take some names for URLs.
            with open(path, "rb") as file:
                table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
                layout.check(names := table.schema_arrow.names)
                used = list({key for keys in layout.find(names).values() for key in keys})
                batches = table.iter_batches(_AT_ONCE, columns=used, use_threads=False)
                rows = (row for batch in batches for row in batch.to_pylist())
                for number, row in enumerate(rows, 1):
                    yield Row(number, f"row {number}", (dict.fromkeys(names) | row).copy)
        except (OSError, UnicodeError, ArrowException) as error:
            raise UserError(getattr(error, "strerror", None) or str(error)) from error
