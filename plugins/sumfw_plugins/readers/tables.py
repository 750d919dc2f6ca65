"""CSV and TSV, as spreadsheets and databases export them."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

from .charsets import decoded
from .records import Record, Records

_SEPARATORS = ",;\t|^~:\x1f "
_HEADER_LINES = 50


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


@attrs.frozen
class Table(Records):
    """Read a CSV or TSV file, one document a row.

    The header is the line near the top that names the most known columns, and the separator is
    the one that makes it so.
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        csv.field_size_limit(max(csv.field_size_limit(), SOURCE_BYTES))
        lines = io.StringIO(decoded(source)).readlines()
        if not any(character.isalnum() for line in lines for character in line):
            return self.documents(source, [])
        header = max(_possible_headers(lines), key=self._likelihood)
        self.check_columns(header.names)
        try:
            records = list(_records(lines, header, strict=True))
        except sumfw.UserError:
            if header.separator != "\t":
                raise
            # Many programs write TSV without quoting, so a quotation mark is only text.
            records = list(_records(lines, header, quoting=csv.QUOTE_NONE))
        return self.documents(source, records)

    def _likelihood(self, header: _Header) -> tuple[bool, int, bool]:
        # Split at spaces, any sentence that holds the word "story" would pass for a header.
        known = self.columns(header.names)
        if header.separator == " " and len(known) < max(2, len(header.names) / 2):
            return False, -1, False
        return "text" in known, len(known), sum(map(bool, header.names)) > 1


def _possible_headers(lines: list[str]) -> Iterator[_Header]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in islice(filled, _HEADER_LINES):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                names = next(
                    csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
                )
                # With one column there is nothing to separate, and a comma is only text.
                yield _Header(number, separator if names[1:] else "\x1f", names)


def _records(lines: list[str], header: _Header, **dialect: Any) -> Iterator[Record]:
    body = lines[header.line :]
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, **dialect)
    where = f"line {header.line + 1}"
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header.names) :])):
                raise sumfw.UserError(
                    f"{where}: {len(cells)} cells under a header of {len(header.names)};"
                    f" put text that holds {header.separator!r} in double quotes"
                )
            if any(map(str.strip, cells)) and cells != header.names:
                # Reversed, so that the first of two columns with one name counts.
                yield Record(where, dict(reversed(list(zip(header.names, cells, strict=False)))))
            where = f"line {header.line + reader.line_num + 1}"
    except csv.Error as error:
        raise sumfw.UserError(
            f'{where}: a quoted cell does not end properly ({error}); write " inside a cell as ""'
        ) from error
