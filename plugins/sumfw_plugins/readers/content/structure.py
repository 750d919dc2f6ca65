"""From the paragraphs that a reader found to a document's text and outline."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby
from typing import Literal, NamedTuple

import sumfw
from sumfw.toolkit.outline import BULLETS, Part, is_statement, nested
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import printable

from .markup import join_lines, make_item

MINOR_HEADING = 7
"""The rank of a line that only looks like a heading, such as one in bold."""

_DEEPEST = 9  # Lists in lists.
_LABEL, _ROW = 80, 2_000  # The characters of a heading in bold or a column's name, and of a row.
_LETTERED = re.compile(rf"\(?[a-z]\) |\([ivx]+\) |[{BULLETS}–*-] ")


class Cell(NamedTuple):
    """A place in a table. The `table` and `row` are any values that tell them from the next."""

    table: object
    row: object
    column: int
    is_header: bool = False
    width: int = 1

    @property
    def columns(self) -> range:
        return range(self.column, self.column + self.width)


class Paragraph(NamedTuple):
    text: str
    kind: Literal["heading", "paragraph", "item", "code"] = "paragraph"
    level: int = 0
    """A heading's rank, or the number of lists around an item."""
    cell: Cell | None = None
    title: str = ""
    """A true heading as it was written, with its final punctuation."""
    links: tuple[tuple[str, str], ...] = ()
    """The words and the target of each link in it."""
    goes_on: bool = False
    """Whether it is a further paragraph of a list's item."""
    number: int = 0
    """If it opens an item of a numbered list: the item's number."""


class Body(NamedTuple):
    text: str
    outline: tuple[sumfw.Block, ...] = ()


def make_paragraph(
    text: str, rank: int = 0, lists: int = 0, cell: Cell | None = None, *, bold: bool = False
) -> Paragraph:
    """Return a heading of some `rank`, an item inside some `lists`, or else a plain paragraph."""
    text = join_lines(text)
    if rank:  # Without its final punctuation, it is not taken for a sentence.
        return Paragraph(text.rstrip(" .:!?。：！？؟।"), "heading", rank, cell, text)
    if lists:
        return Paragraph(make_item(text), "item", min(lists, _DEEPEST), cell)
    is_label = bold and len(text) <= _LABEL and not text.endswith((".", ":", "。"))
    if is_label and (cell or not is_statement(text)):  # Bold may as well stress a fact.
        return Paragraph(text, "heading", MINOR_HEADING, cell)
    if _LETTERED.match(text):  # A list that was typed by hand.
        return Paragraph(text, "item", 1, cell)
    return Paragraph(text, cell=cell)


def make_code_block(code: str, language: str = "") -> Paragraph:
    """Return `code` with its lines and indentation, between fences longer than any in it."""
    lines = printable("\n".join(map(str.rstrip, code.splitlines()))).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", lines))])
    return Paragraph(f"{fence}{language}\n{lines}\n{fence}" if lines else "", "code")


def find_headline(paragraphs: Sequence[Paragraph]) -> str | None:
    return next(filter(None, (each.title for each in paragraphs[:2])), None)


def assemble(paragraphs: Iterable[Paragraph]) -> Body:
    """Return the paragraphs, with a blank line between two. Each cell of a table is one."""
    found = [each for each in paragraphs if each.text]
    text = "\n\n".join(each.text for each in found)
    starts = accumulate((len(each.text) + 2 for each in found), initial=0)
    no_cell = Cell(None, 0, 0)
    placed = [
        _Placed(
            each.text, each.cell or no_cell, Part(at, at + len(each.text), each.kind, each.level)
        )
        for at, each in zip(starts, found, strict=False)
    ]
    tables = (list(run) for _, run in groupby(placed, lambda each: each.cell.table))
    return Body(text, tuple(nested(text, chain.from_iterable(map(_outline_table, tables)))))


class _Placed(NamedTuple):
    text: str
    cell: Cell
    part: Part


def _outline_table(placed: list[_Placed]) -> Iterator[Part]:
    """Yield the rows of a table, or else each paragraph by itself."""
    rows = [list(row) for _, row in groupby(placed, lambda each: each.cell.row)]
    if len({each.cell.column for each in placed}) < 2:  # No table, or only a frame.
        yield from (each.part for each in placed)
        return
    names: dict[int, list[str]] = defaultdict(list)
    last_column = max(each.cell.column for each in placed)
    plain_rows = [row for row in rows if not _spans_table(row, last_column)]
    in_head = True
    for row in rows:
        start, end = row[0].part.start, row[-1].part.end
        if _spans_table(row, last_column):  # As a paragraph, it introduces the rows below it.
            yield Part(start, end)
            in_head = in_head and not names
            continue
        is_marked = all(each.cell.is_header for each in row)
        in_head = in_head and row is not rows[-1] and (is_marked or _seems_header(row, plain_rows))
        has_section = any(each.part.kind == "heading" and each.part.level < 3 for each in row)
        if end - start > _ROW or (not in_head and has_section):
            yield from (each.part for each in row)  # The table only lays out a page.
        elif in_head:
            for each in row:
                for column in each.cell.columns:
                    names[column].append(each.text)
            yield Part(start, end, "columns", 1)
        else:
            columns = tuple(" ".join(names[each.cell.column][-3:])[:_LABEL] for each in row)
            yield Part(start, end, "row", 1, columns)


def _spans_table(row: Sequence[_Placed], last_column: int) -> bool:
    cell = row[0].cell
    return len(row) == 1 and cell.column == 0 and cell.width > last_column


def _seems_header(row: Sequence[_Placed], rows: Sequence[Sequence[_Placed]]) -> bool:
    """Return whether this is a first row of names, and not a key with its value."""
    texts = [each.text for each in row]
    if row is not rows[0] or any(len(text) > _LABEL or ends_sentence(text) for text in texts):
        return False
    if all(each.part.kind == "heading" for each in row):
        return True
    figures = [any(re.search(r"\d", each.text) for each in r) for r in rows[:2]]
    return not figures[0] and (len(row) > 2 or figures[1])
