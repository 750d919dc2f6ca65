"""A table as JSON, CSV, Markdown or LaTeX. Names are escaped for each format."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import TextIO

from .layout import Cell, Line, Table, one_line
from .metrics import Key
from .results import Row
from .terminal import write_text

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # After \\ they would be arguments.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def write_json(table: Table, out: TextIO) -> None:
    json.dump(table.results.to_dict(), out, indent=2)
    out.write("\n")


def write_csv(table: Table, out: TextIO) -> None:
    def inert(text: str) -> str:
        """A spreadsheet takes a cell that opens with one of these for a formula."""
        return f"'{one_line(text)}" if re.match(r"\s*[-=+@]", text) else one_line(text)

    def headings(keys: list[Key]) -> list[str]:
        return [inert(" ".join(key) + part) for key in keys for part in ("", " low", " high", " p")]

    def numbers(row: Row, keys: list[Key]) -> Iterator[str]:
        for key in keys:
            estimate = row.estimates[key][:3] if key in row.estimates else [None] * 3
            yield from map(shown, [*estimate, row.p_values.get(key)])

    def shown(number: float | None) -> str:
        return "" if number is None else f"{number:.5f}"

    main = table.main_columns
    last = table.columns[len(main) :]  # Last, since only tasks with a history have it.
    writer = csv.writer(out, lineterminator="\n")
    usual = ["system", "kind", "tasks", *headings(main), "seconds per task", "signature"]
    p_values = {(pair.one, pair.other): pair.p_values for pair in table.results.pairs}
    p_values |= {(other, one): each for (one, other), each in p_values.items()}
    rivals = [*product(table.columns, table.results.systems if p_values else ())]
    against = [inert(f"{' '.join(key)} p vs {rival.system.name}") for key, rival in rivals]
    writer.writerow([*usual, *headings(last), *against])
    for row in table.results.rows:
        writer.writerow(
            [
                inert(row.system.name),
                "system" if row in table.results.systems else "baseline",
                row.tasks,
                *numbers(row, main),
                shown(row.seconds),
                inert(row.signature),
                *numbers(row, last),
                *(shown(p_values.get((row, rival), {}).get(key)) for key, rival in rivals),
            ]
        )


def write_markdown(table: Table, out: TextIO) -> None:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|~&$]|<(?! )", r"\\\g<0>", one_line(text))

    def shown(cell: Cell) -> str:
        mean = f"**{cell.mean}**" if cell.best else cell.mean
        return f"{mean}{'†' * cell.significant} {cell.interval}".strip()

    def line(cells: Iterable[str]) -> None:
        print("|", " | ".join(cells), "|", file=out)

    for sheet in table.sheets("†"):
        line(map(escaped, sheet.headings))
        line("---" for _ in sheet.headings)
        for emphasis, lines in [("", sheet.lines), ("*", sheet.baselines)]:
            for name, cells in lines:
                line([f"{emphasis}{escaped(name)}{emphasis}", *map(shown, cells)])
        print("", escaped(" ".join(sheet.notes)), "", sep="\n", file=out)
    for signature in table.signatures:
        print(f"    {one_line(signature)}", file=out)


def write_latex(table: Table, out: TextIO) -> None:
    def escaped(text: str) -> str:
        return one_line(text).translate(str.maketrans(_LATEX)).replace("†", r"$\dagger$")

    def shown(cell: Cell) -> str:
        mean = rf"\textbf{{{cell.mean}}}" if cell.best else cell.mean
        return mean + r"\rlap{$^\dagger$}" * cell.significant

    def lines(rows: list[Line]) -> Iterator[str]:
        if rows:
            yield r"\midrule"
        for name, cells in rows:
            yield " & ".join([escaped(name), *map(shown, cells)]) + r" \\[-2pt]"
            intervals = (cell.interval and rf"{{\scriptsize {cell.interval}}}" for cell in cells)
            if any(cell.interval for cell in cells):
                yield " & ".join(["", *intervals]) + r" \\[2pt]"

    print(r"% Needs \usepackage{booktabs}.", file=out)
    out.writelines(f"% {one_line(signature)}\n" for signature in table.signatures)
    for sheet in table.sheets("†"):
        print(
            r"\begin{table}",
            r"\centering\small",
            rf"\begin{{tabular}}{{l{'c' * (len(sheet.headings) - 1)}}}",
            r"\toprule",
            " & ".join(map(escaped, sheet.headings)) + r" \\",
            *lines(sheet.lines),
            *lines(sheet.baselines),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{escaped(' '.join(sheet.notes))}}}",
            r"\end{table}",
            sep="\n",
            file=out,
        )


WRITERS: dict[str, Callable[[Table, TextIO], None]] = {
    "text": write_text,
    "json": write_json,
    "csv": write_csv,
    "markdown": write_markdown,
    "latex": write_latex,
}
SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
