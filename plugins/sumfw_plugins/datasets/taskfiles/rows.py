"""The rows of a task file in JSON Lines, JSON, CSV or Parquet."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import tee
from pathlib import Path

from sumfw import UserError
from sumfw.toolkit.errors import located
from sumfw.toolkit.reading import read_table
from sumfw.toolkit.tasks import Columns, TaskRow, encoded, filled_lines, parse_object, sniffed_lines
from sumfw.toolkit.text import check_size

from .fields import Layout

_AT_ONCE = 32  # Few, since one row can hold a hundred articles.


def read_text(path: str | Path, columns: Columns | None) -> Iterator[TaskRow]:
    """Return the rows of a file in JSON Lines, JSON, CSV or TSV, which may be gzipped."""
    layout = Layout(columns)
    is_json, lines = sniffed_lines(path)
    return (_read_json if is_json else _read_table)(lines, path, layout)


def _read_json(lines: Iterator[str], path: str | Path, layout: Layout) -> Iterator[TaskRow]:
    lines, top = tee(lines)
    first = next(filter(None, map(str.strip, top)), "")
    del top  # Otherwise `tee` would keep every line in memory for it.
    if re.match(r"\[\s*(\{|$)", first):
        yield from _read_array(lines, path, layout)
    elif re.match(r'\{"[^"]*":\s*\{"\d+":(?!.*"documents":\s*\[)', first):
        raise UserError(
            f"{path}: one JSON object for the whole table; write one for each task,"
            ' as pandas does with to_json(orient="records", lines=True)'
        )
    else:
        for number, line in filled_lines(lines, path):
            yield layout.read(number, f"line {number}", partial(parse_object, line))


def _read_array(lines: Iterable[str], path: str | Path, layout: Layout) -> Iterator[TaskRow]:
    """Yield the rows of a JSON array. It cannot be streamed, so it has the limit of one line."""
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
        yield layout.read(number, f"item {number}", record.copy)


def _read_table(lines: Iterable[str], path: str | Path, layout: Layout) -> Iterator[TaskRow]:
    def parse(cells: Mapping[str, str]) -> dict[str, str | None]:
        encoded("".join(cells.values()))
        return {name: cells[name] if cells.get(name, "").strip() else None for name in names}

    with located(str(path)):
        names, records = read_table(lines, layout.find, "documents", _AT_ONCE)
        if names:
            layout.check(names)
        for number, (where, cells) in enumerate(records, 1):
            yield layout.read(number, where, partial(parse, cells))


def read_parquet(path: str | Path, columns: Columns | None) -> Iterator[TaskRow]:
    layout = Layout(columns)
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise UserError(f'{path}: Parquet needs pyarrow: pip install "sumfw[parquet]"') from error
    with located(str(path)):
        try:
            with open(path, "rb") as file:  # pyarrow itself would take some names for URLs.
                table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
                layout.check(names := table.schema_arrow.names)
                used = list({key for keys in layout.find(names).values() for key in keys})
                batches = table.iter_batches(_AT_ONCE, columns=used, use_threads=False)
                rows = (row for batch in batches for row in batch.to_pylist())
                for number, row in enumerate(rows, 1):
                    yield layout.read(number, f"row {number}", (dict.fromkeys(names) | row).copy)
        except (OSError, UnicodeError, ArrowException) as error:
            raise UserError(getattr(error, "strerror", None) or str(error)) from error
