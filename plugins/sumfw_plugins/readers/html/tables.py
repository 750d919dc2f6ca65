"""The row and column of each cell in a tree's tables."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from ..content.structure import Cell
from .parsing import Node, add_implied_parents, join_text

_MOST_COLUMNS, _MOST_ROWS = 50, 999  # That one cell is taken to span.
_CHARACTERS, _ELEMENTS = 200, 20  # The most in a merged cell that is repeated in each of its rows.


class _Merged(NamedTuple):
    """A cell that spans rows, down to the one above `end`."""

    cell: Cell
    end: int
    repeated: Node | None


def place_cells(root: Node) -> dict[Node, Cell]:
    """Return the place of each <td> and <th>.

    A cell that spans rows is copied into each of them, so that every row can be read alone.
    """
    groups: dict[Node, Node] = {}
    for table in [*root.iter("table")]:  # The rows of an inner table end up with that one.
        cells = table.iter("td", "th")
        add_implied_parents([cell for cell in cells if cell.getparent().tag != "tr"], "tr")
        groups |= {row.getparent(): table for row in table.iter("tr")}
    return dict(pair for group, table in groups.items() for pair in _place_group(group, table))


def _place_group(group: Node, table: Node) -> Iterator[tuple[Node, Cell]]:
    """Yield the cells of one group of rows, such as a <tbody>, beyond which none can reach."""
    merged: list[_Merged] = []
    for number, row in enumerate(group.findall("tr")):
        above = [each for each in merged if each.end > number]
        taken = {column for each in above for column in each.cell.columns}
        merged, cells, column = [*above], {}, 0
        for node in row.iterchildren("td", "th"):
            column = next(free for free in count(column) if free not in taken)
            width = min(_read_span(node, "colspan") or 1, _MOST_COLUMNS)
            cells[node] = Cell(table, row, column, node.tag == "th" or group.tag == "thead", width)
            height = _read_span(node, "rowspan") or _MOST_ROWS  # 0 means all the rows that follow.
            if height > 1 and column < _MOST_COLUMNS:
                repeated = node if _is_small(node) else None
                merged.append(_Merged(cells[node], number + height, repeated))
            column += width
        if above and any(_has_content(node) for node in cells if not cells[node].is_header):
            for cell, _, repeated in above:
                if repeated is not None:
                    copy = deepcopy(repeated)
                    copy.tail, cells[copy] = None, cell._replace(row=row)
            row.extend(sorted(cells, key=lambda node: cells[node].column))
        yield from cells.items()


def _read_span(node: Node, name: str) -> int:
    span = node.get(name, "").strip()[:3]
    return int(span) if span.isdecimal() else 1


def _has_content(node: Node) -> bool:
    return len(node) > 0 or bool(join_text(node).strip())


def _is_small(node: Node) -> bool:
    is_plain = node.find(".//table") is None and node.xpath("count(.//*)") <= _ELEMENTS
    return is_plain and len(" ".join(join_text(node).split())) <= _CHARACTERS
