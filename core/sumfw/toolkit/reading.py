"""Read many places at once, each with its own outcome; and tables, as people save them."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, tee
from typing import Any, NamedTuple

from .._errors import UserError
from .._io.folders import restrict_reading, would_walk
from .._io.reading import Reading, read_each, read_with
from .._limits import SOURCE_BYTES
from .._secrets import split_login
from .._text.authors import author_of

__all__ = [
    "Reading",
    "Record",
    "author_of",
    "read_each",
    "read_table",
    "read_with",
    "restrict_reading",
    "split_login",
    "would_walk",
]

_SEPARATORS = ",;\t|^~:\x1f "
_HEADER_LINES = 50


class Record(NamedTuple):
    """A row of a table, or an object of a JSON file."""

    where: str
    """Its place in the file, such as "line 7"."""
    values: Mapping[str, Any]


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_table(
    lines: Iterable[str],
    fields: Callable[[list[str]], Collection[str]],
    main: str,
    trial_rows: int | None = None,
) -> tuple[list[str], Iterator[Record]]:
    """Return the names of a table's columns, and its rows as a stream.

    Each line near the top is tried as the header, with each separator. The winner is the one in
    which `fields` finds the field `main`, and then the most fields. The first `trial_rows` rows
    (by default all) show whether a TSV uses quoting.
    """

    def rate_header(header: _Header) -> tuple[int, ...]:
        # Split at spaces, any sentence that holds the word "story" would pass for a header.
        known = fields(header.names)
        if header.separator == " " and len(known) < max(2, len(header.names) / 2):
            return False, -1
        has_index = not header.names[0]  # A data frame's index column has no name.
        return main in known, len(known), sum(map(bool, header.names)) > 1, has_index

    csv.field_size_limit(max(csv.field_size_limit(), SOURCE_BYTES))
    top, trial, body = tee(lines, 3)
    header = max(_list_possible_headers(top), key=rate_header, default=_Header(0, ",", []))
    try:
        if header.separator == "\t":
            all(islice(_read_rows(trial, header, strict=True), trial_rows))
    except UserError:  # Many programs write TSV without quoting, so a quotation mark is only text.
        return header.names, _read_rows(body, header, quoting=csv.QUOTE_NONE)
    return header.names, _read_rows(body, header, strict=True)


def _list_possible_headers(lines: Iterable[str]) -> Iterator[_Header]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in islice(filled, _HEADER_LINES):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                names = next(
                    csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
                )
                # With one column there is nothing to separate, and a comma is only text.
                yield _Header(number, separator if names[1:] else "\x1f", names)


def _read_rows(lines: Iterable[str], header: _Header, **dialect: Any) -> Iterator[Record]:
    body = islice(lines, header.line, None)
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, **dialect)
    where = f"line {header.line + 1}"
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header.names) :])):
                raise UserError(
                    f"{where}: {len(cells)} cells under a header of {len(header.names)};"
                    f" put text that holds {header.separator!r} in double quotes"
                )
            if any(map(str.strip, cells)) and cells != header.names:
                # Reversed, so that the first of two columns with one name counts.
                yield Record(where, dict(reversed(list(zip(header.names, cells, strict=False)))))
            where = f"line {header.line + reader.line_num + 1}"
    except csv.Error as error:
        raise UserError(
            f'{where}: a quoted cell does not end properly ({error}); write " inside a cell as ""'
        ) from error
