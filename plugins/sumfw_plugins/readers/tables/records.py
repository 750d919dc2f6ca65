"""Documents from records: the rows of CSV and TSV, and the objects of JSON and JSON Lines."""

import datetime
import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

import attrs

import sumfw
from sumfw.toolkit.reading import Record, author_of, read_table
from sumfw.toolkit.text import parse_moment

from ..content.dates import ORDER_FIX, Dated, Order, infer_order, is_ambiguous, is_placeholder
from ..content.decoding import decode_source
from ..content.markup import keep_web_link
from .fields import read_field_body, read_field_title

# The usual names of each field, best first, in lower case and without spaces or marks.
_USUAL = {
    "text": "text fulltext body bodytext content contents contenttext contenthtml articletext"
    " articlebody article story document transcript message abstract summary description",
    "title": "title headline heading subject",
    "date": "date published datepublished publishedat publisheddate publishdate publicationdate"
    " pubdate datetime timestamp created createdat posted time day updated updatedat",
    "id": "id docid documentid articleid guid",
    "url": "htmlurl url link permalink weburl",
    "author": "author authors authorname byline creator sender from speaker username user",
}
_WRAPPERS = ("rendered", "$date", "$oid")
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"}
_VALUE_START = re.compile(r"[^\s\ufeff]")


@attrs.frozen
class Records(Dated):
    """The options and the work that the readers of records share."""

    text_column: str | None = sumfw.option(None, "The column or key that holds the text.")
    title_column: str | None = sumfw.option(None, "The column or key of titles, or `none`.")
    date_column: str | None = sumfw.option(None, "The column or key of dates, or `none`.")
    author_column: str | None = sumfw.option(None, "The column or key of authors, or `none`.")
    code: bool | None = sumfw.option(None, "Keep the code blocks of a text that is Markdown.")

    def find_columns(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Return, for each field of a document that some of `names` may hold, those, best first."""
        spelled = defaultdict(list)
        for name in names:
            spelled[_normalise(name)].append(name)
        found = {}
        for field, usual in _USUAL.items():
            wanted = [_normalise(chosen)] if (chosen := self._chosen[field]) else usual.split()
            found[field] = [name for each in wanted for name in spelled[each]]
        return {field: names for field, names in found.items() if names}

    def require_columns(self, names: Collection[str]) -> dict[str, list[str]]:
        """Return the columns, or refuse a file that lacks the text or one that an option names."""
        found = self.find_columns(names)
        for field, chosen in self._chosen.items():
            if field not in found and (field == "text" or chosen not in (None, "none")):
                listed = [repr(name[:30]) for name in names if name.strip()][:20]
                raise sumfw.UserError(
                    f"no column or key is named {chosen or field!r} (found: {', '.join(listed)});"
                    f" name the right one with --set reader.{field}_column=NAME"
                )
        return found

    def make_documents(
        self, source: sumfw.Source, records: Sequence[Record]
    ) -> list[sumfw.Document]:
        if not records:
            return [sumfw.Document("", source.name)]
        columns = self.require_columns(dict.fromkeys(n for each in records for n in each.values))
        rows = [_read_fields(record, columns) for record in records]
        dates = [row["date"] for row in rows if "date" in row]
        order = self.date_order or infer_order(dates)
        of_file = None if dates else self.choose_date(source)
        documents = []
        for number, (record, row) in enumerate(zip(records, rows, strict=True), 1):
            body = read_field_body(row.get("text", ""), bool(self.code))
            document = sumfw.Document(
                body.text,
                row.get("id", f"{source.name}#{number}"),
                read_field_title(row.get("title", "")),
                _parse_date(row["date"], order, record.where) if "date" in row else of_file,
                keep_web_link(row.get("url")),
                outline=body.outline,
                author=row.get("author"),
                metadata=record.values.get("metadata"),
            )
            documents.append(document)
        blank = [each.where for each, row in zip(records, rows, strict=True) if "text" not in row]
        if 0 < len(blank) < len(records):
            more = f" and {len(blank) - 1:,} more" if blank[1:] else ""
            sumfw.warn(f"{source.name}: passed over {blank[0]}{more}: no text")
        return documents

    @property
    def _chosen(self) -> dict[str, str | None]:
        return {field: getattr(self, f"{field}_column", None) for field in _USUAL}


def _normalise(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _read_fields(record: Record, columns: Mapping[str, list[str]]) -> dict[str, str]:
    """Return the fields that `record` has a value for. An empty text gives way to the next best."""
    fields = {}
    for field, names in columns.items():
        values = (_read_value(record, name, field) for name in names if name in record.values)
        if value := next(filter(None, values) if field == "text" else values, ""):
            fields[field] = value
    return fields


def _read_value(record: Record, name: str, field: str) -> str:
    """Return a value as text; empty if it means that there is none."""
    value = author_of(record.values[name]) if field == "author" else record.values[name]
    if isinstance(value, dict):  # WordPress's {"rendered": ...}, MongoDB's {"$date": ...}
        value = next((value[key] for key in _WRAPPERS if key in value), value or "")
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n\n".join(value)
    if isinstance(value, list | dict):
        raise sumfw.UserError(f"{record.where}: {name!r} must be text, not {value!r:.40}")
    text = str(value).strip()
    if value is False or text.lower() in _NO_VALUE:  # PHP writes false for no value.
        return ""
    return str(value) if field == "text" else text


def _parse_date(spelled: str, order: Order | None, where: str) -> datetime.date | None:
    if is_placeholder(spelled):
        return None
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", spelled):  # A spreadsheet's count of days.
        day = datetime.datetime(1899, 12, 30) + datetime.timedelta(int(spelled[:5]))
        seconds = min(round(float(f"0.{spelled[6:]}") * 86_400), 86_399)
        return day + datetime.timedelta(seconds=seconds) if seconds else day.date()
    try:
        return parse_moment(spelled, order)
    except sumfw.UserError as error:
        skip = "ignore the dates with --set reader.date_column=none"
        fix = ORDER_FIX if is_ambiguous(spelled) else skip
        raise sumfw.UserError(f"{where}: {error}, or {fix}") from error


@attrs.frozen
class Table(Records):
    """Read a CSV or TSV file, one document a row.

    The header is the line near the top that names the most known columns, and the separator is
    the one that makes it so.
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        text = decode_source(source)
        if not any(map(str.isalnum, text)):
            return self.make_documents(source, [])
        names, records = read_table(io.StringIO(text), self.find_columns, "text")
        self.require_columns(names)
        return self.make_documents(source, list(records))


@attrs.frozen
class Json(Records):
    """Read documents from JSON: one object a line, a list, or an object that holds the list."""

    def read(self, source: sumfw.Source) -> list[sumfw.Document | sumfw.Source]:
        values = list(parse_json_values(decode_source(source)))
        is_feed = len(values) == 1 and is_json_feed(values[0][1])
        if is_feed and not any(self._chosen.values()):
            return [attrs.evolve(source, kind="rss")]
        if len(values) == 1 and (items := self._find_items(values[0][1])) is not None:
            values = [(f"item {number}", item) for number, item in enumerate(items, 1)]
        return [*self.make_documents(source, [self._make_record(*each) for each in values])]

    def _find_items(self, value: object, depth: int = 3) -> list[object] | None:
        """Return the list of documents that `value` is, or wraps as an API's answer does."""
        if not isinstance(value, dict):
            return value if isinstance(value, list) else None
        # A list called "documents" is surely the one, whatever stands beside it.
        for name in sorted(value, key=lambda name: name != "documents") if depth else ():
            items = self._find_items(value[name], depth - 1)
            if items and isinstance(items[0], dict):
                is_listing = name in ("documents", "items") or not self._has_text(value)
                if is_listing and self._has_text(items[0]):
                    return items
        return None

    def _has_text(self, names: Iterable[str]) -> bool:
        return "text" in self.find_columns(names)

    def _make_record(self, where: str, value: object) -> Record:
        if isinstance(value, str):
            return Record(where, {self.text_column or "text": value})
        if not isinstance(value, dict):
            raise sumfw.UserError(
                f"{where}: a document is an object or a string, not {value!r:.40}"
            )
        if "documents" in value and not self._has_text(value):
            raise sumfw.UserError(f"{where}: a task, not a document; use `sumfw batch`")
        return Record(where, value)


def is_json_feed(value: object) -> TypeGuard[dict[str, Any]]:
    return isinstance(value, dict) and "jsonfeed.org" in str(value.get("version"))


def parse_json_values(text: str) -> Iterator[tuple[str, object]]:
    """Yield each JSON value in `text`, with the line on which it starts."""
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # NaN is no value.
    line, start, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise sumfw.UserError(f"line {line}: not valid JSON ({error})") from error
        yield f"line {line}", value
