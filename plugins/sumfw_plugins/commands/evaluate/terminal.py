"""A table for the terminal, folded to its width so that no number is ever broken."""

from collections.abc import Iterator
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from .layout import Cell, Table, one_line

_UNLIMITED = 10_000


def write_text(table: Table, out: TextIO) -> None:
    console = Console(file=out, width=None if out.isatty() else _UNLIMITED, force_jupyter=False)
    columns = range(len(table.headings) - 1)
    wide = _grid(table, columns, " ", console.width)
    for grid in [wide] if _fits(wide, console) else _folded(table, columns, console):
        console.print(grid)
        console.print()
    print(*map(one_line, [*table.notes("*"), *table.signatures]), sep="\n", file=out)


def _folded(table: Table, columns: range, console: Console) -> Iterator[Grid]:
    """Each interval under its mean, and the columns in as many blocks as they need."""
    while columns:
        for count in range(len(columns), 0, -1):
            if _fits(grid := _grid(table, columns[:count], "\n", console.width), console):
                break
        yield grid
        columns = columns[count:]


def _fits(grid: Grid, console: Console) -> bool:
    needed = console.measure(grid, options=console.options.update_width(_UNLIMITED)).maximum
    return needed <= console.width


def _grid(table: Table, columns: range, separator: str, width: int) -> Grid:
    grid = Grid(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    system, *headings = (Text(one_line(heading)) for heading in table.headings)
    grid.add_column(system, overflow="fold", max_width=2 * width // 5)
    for column in columns:
        grid.add_column(headings[column], overflow="fold")
    for row in table.results.rows:
        cells = table.cells(row)
        grid.add_row(
            Text(one_line(row.system.name)),
            *(_shown(cells[column], separator) for column in columns),
            end_section=row is table.results.systems[-1],
        )
    return grid


def _shown(cell: Cell, separator: str) -> Text:
    mean = Text(cell.mean + ("*" if cell.significant else " "), "bold" if cell.best else "")
    # A dash is shorter, but not beside a minus sign.
    interval = cell.interval if "-" in cell.interval else cell.interval[1:-1].replace(", ", "-")
    return Text.assemble(mean, (separator + interval, "dim") if interval else "")
