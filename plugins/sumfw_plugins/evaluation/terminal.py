"""A table for the terminal, folded to its width so that no number is ever broken."""

import re
from collections.abc import Iterator
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from .layout import Cell, Sheet, Table, one_line

_UNLIMITED = 10_000


def write_text(table: Table, out: TextIO) -> None:
    console = Console(file=out, width=None if out.isatty() else _UNLIMITED, force_jupyter=False)
    for number, sheet in enumerate(table.sheets("*")):
        if number:
            console.print()
        columns = range(len(sheet.headings) - 1)
        wide = _grid(sheet, columns, " ", console.width)
        for grid in [wide] if _fits(wide, console) else _folded(sheet, columns, console):
            console.print(grid)
            console.print()
        print(*map(one_line, sheet.notes), sep="\n", file=out)
    for signature in table.signatures:
        print(one_line(signature), file=out)


def _folded(sheet: Sheet, columns: range, console: Console) -> Iterator[Grid]:
    """Each interval under its mean, and the columns in as many blocks as they need."""
    while columns:
        for count in range(len(columns), 0, -1):
            if _fits(grid := _grid(sheet, columns[:count], "\n", console.width), console):
                break
        yield grid
        columns = columns[count:]


def _fits(grid: Grid, console: Console) -> bool:
    needed = console.measure(grid, options=console.options.update_width(_UNLIMITED)).maximum
    return needed <= console.width


def _grid(sheet: Sheet, columns: range, separator: str, width: int) -> Grid:
    grid = Grid(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    system, *headings = (Text(one_line(heading)) for heading in sheet.headings)
    grid.add_column(system, overflow="fold", max_width=2 * width // 5)
    for column in columns:
        grid.add_column(headings[column], overflow="fold")
    for line in sheet.lines + sheet.baselines:
        grid.add_row(
            Text(one_line(line.name)),
            *(_shown(line.cells[column], separator) for column in columns),
            end_section=line is sheet.lines[-1],
        )
    return grid


def _shown(cell: Cell, separator: str) -> Text:
    mean = Text(cell.mean + ("*" if cell.significant else " "), "bold" if cell.best else "")
    # A dash between the bounds is shorter, but would be confusing beside a minus sign.
    is_negative = re.search(r"[\[ ]-", cell.interval)
    interval = cell.interval if is_negative else cell.interval[1:-1].replace(", ", "-")
    return Text.assemble(mean, (separator + interval, "dim") if interval else "")
