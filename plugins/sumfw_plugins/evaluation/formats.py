"""Write a table as text, JSON, CSV, Markdown or LaTeX. Names are escaped for each format."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import product
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from sumfw.toolkit.text import printable

from .experiment import Key
from .results import Row
from .tables import Cell, Sheet, Table

_UNLIMITED = 10_000

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # After \\ they would be arguments.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "†": r"$\dagger$",
}


def _flatten(text: str) -> str:
    """Return the text without line ends and control characters, which would break a table."""
    return printable(" ".join(text.split()))


def write_text(table: Table, out: TextIO) -> None:
    console = Console(file=out, width=None if out.isatty() else _UNLIMITED, force_jupyter=False)
    for number, sheet in enumerate(table.make_sheets("*")):
        if number:
            console.print()
        for grid in _fit_grids(sheet, console):
            console.print(grid, "")
        print(*map(_flatten, sheet.notes), sep="\n", file=out)
    print(*map(_flatten, table.results.signatures), sep="\n", file=out)


def _fit_grids(sheet: Sheet, console: Console) -> Iterator[Grid]:
    """Yield the sheet as one grid or, so that no number is broken, as several narrow ones."""

    def fits(grid: Grid) -> bool:
        unlimited = console.options.update_width(_UNLIMITED)
        return console.measure(grid, options=unlimited).maximum <= console.width

    columns = range(len(sheet.headings) - 1)
    separator = " " if fits(_make_grid(sheet, columns, " ", console.width)) else "\n"
    while columns:
        for count in range(len(columns), 0, -1):
            if fits(grid := _make_grid(sheet, columns[:count], separator, console.width)):
                break
        yield grid
        columns = columns[count:]


def _make_grid(sheet: Sheet, columns: range, separator: str, width: int) -> Grid:
    """Return a grid of some columns. `separator` stands between a mean and its interval."""

    def style(cell: Cell) -> Text:
        mean = cell.mean + ("*" if cell.is_significant else " ")
        # A dash between the bounds is shorter, but would be confusing beside a minus sign.
        is_negative = cell.interval.startswith("[-")
        interval = cell.interval if is_negative else cell.interval[1:-1].replace(", ", "-")
        detail = interval and separator + interval
        return Text.assemble((mean, "bold" if cell.is_best else ""), (detail, "dim"))

    grid = Grid(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    system, *headings = (Text(_flatten(heading)) for heading in sheet.headings)
    grid.add_column(system, overflow="fold", max_width=2 * width // 5)
    for column in columns:
        grid.add_column(headings[column], overflow="fold")
    for section in (sheet.lines, sheet.baselines):
        grid.add_section()
        for name, cells in section:
            grid.add_row(Text(_flatten(name)), *(style(cells[column]) for column in columns))
    return grid


def write_json(table: Table, out: TextIO) -> None:
    json.dump(table.results.to_dict(), out, indent=2)
    out.write("\n")


def write_csv(table: Table, out: TextIO) -> None:
    results = table.results

    def format_cell(value: object) -> object:
        if isinstance(value, str):  # A quote keeps a spreadsheet from taking it for a formula.
            return f"'{_flatten(value)}" if re.match(r"\s*[-=+@]", value) else _flatten(value)
        return f"{value:.5f}" if isinstance(value, float) else value

    def list_scores(row: Row, keys: list[Key]) -> Iterator[tuple[str, object]]:
        for key in keys:
            mean, low, high, _ = row.estimates.get(key) or [None] * 4
            name, p = " ".join(key), results.get_p_values(row).get(key)
            yield from [
                (name, mean),
                (f"{name} low", low),
                (f"{name} high", high),
                (f"{name} p", p),
            ]

    def list_fields(row: Row) -> Iterator[tuple[str, object]]:
        yield "system", row.system.name
        yield "kind", "system" if row in results.systems else "baseline"
        yield "tasks", row.tasks
        yield from list_scores(row, table.main_columns)
        yield "seconds per task", row.seconds
        yield "signature", " ".join(results.signatures)
        yield from list_scores(row, table.columns[len(table.main_columns) :])
        for key, rival in product(table.columns, results.systems if results.has_all_pairs else ()):
            p = results.get_p_values(row, rival).get(key)
            yield f"{' '.join(key)} p vs {rival.system.name}", p

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(format_cell(heading) for heading, _ in list_fields(results.rows[0]))
    writer.writerows((format_cell(value) for _, value in list_fields(row)) for row in results.rows)


def write_markdown(table: Table, out: TextIO) -> None:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|~&$]|<(?! )", r"\\\g<0>", _flatten(text))

    def format_cell(cell: Cell) -> str:
        mean = f"**{cell.mean}**" if cell.is_best else cell.mean
        return f"{mean}{'†' * cell.is_significant} {cell.interval}".strip()

    for sheet in table.make_sheets("†"):
        rows = [[*map(escape, sheet.headings)], ["---"] * len(sheet.headings)]
        rows += [[escape(name), *map(format_cell, cells)] for name, cells in sheet.lines]
        rows += [[f"*{escape(name)}*", *map(format_cell, cells)] for name, cells in sheet.baselines]
        out.writelines(f"| {' | '.join(row)} |\n" for row in rows)
        out.write(f"\n{escape(' '.join(sheet.notes))}\n\n")
    out.writelines(f"    {_flatten(signature)}\n" for signature in table.results.signatures)


def write_latex(table: Table, out: TextIO) -> None:
    def escape(text: str) -> str:
        return _flatten(text).translate(str.maketrans(_LATEX))

    def format_cell(cell: Cell) -> str:
        mean = rf"\textbf{{{cell.mean}}}" if cell.is_best else cell.mean
        return mean + r"\rlap{$^\dagger$}" * cell.is_significant

    lines = [r"% Needs \usepackage{booktabs}."]
    lines += [f"% {_flatten(signature)}" for signature in table.results.signatures]
    for sheet in table.make_sheets("†"):
        alignment = "l" + "c" * (len(sheet.headings) - 1)
        lines += [r"\begin{table}", r"\centering\small", rf"\begin{{tabular}}{{{alignment}}}"]
        lines += [r"\toprule", " & ".join(map(escape, sheet.headings)) + r" \\"]
        for section in filter(None, [sheet.lines, sheet.baselines]):
            lines.append(r"\midrule")
            for name, cells in section:
                lines.append(" & ".join([escape(name), *map(format_cell, cells)]) + r" \\[-2pt]")
                intervals = [c.interval and rf"{{\scriptsize {c.interval}}}" for c in cells]
                if any(intervals):
                    lines.append(" & ".join(["", *intervals]) + r" \\[2pt]")
        caption = escape(" ".join(sheet.notes))
        lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"]
    print(*lines, sep="\n", file=out)


WRITERS = {
    "text": write_text,
    "json": write_json,
    "csv": write_csv,
    "markdown": write_markdown,
    "latex": write_latex,
}
SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
