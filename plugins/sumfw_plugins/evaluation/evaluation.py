"""What `sumfw.evaluate` returns."""

import io
from pathlib import Path
from typing import Any, TextIO

import sumfw
from sumfw.toolkit.display import rendered
from sumfw.toolkit.errors import unknown

from .formats import WRITERS
from .layout import Table
from .plot import check_plottable, plot


class Evaluation:
    """The scores of some systems. `str` gives their table, and a notebook shows it as HTML."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def to_dict(self) -> dict[str, Any]:
        """Every score of every task, as `--format json` writes them."""
        return self._table.results.to_dict()

    def write(self, out: TextIO, format: str = "text") -> None:
        """Write the table as text, json, csv, markdown or latex."""
        if format not in WRITERS:
            raise unknown("format", format, WRITERS)
        WRITERS[format](self._table, out)

    def plot(self, path: str | Path) -> None:
        """Draw the sweep in a PNG, PDF or SVG file."""
        if not any(row.system.step for row in self._table.results.systems):
            raise sumfw.UserError("a plot draws a sweep; give `sweeps`")
        check_plottable(Path(path))
        plot(self._table, Path(path))

    def __repr__(self) -> str:
        return self._written("text").rstrip("\n")

    def _repr_html_(self) -> str:
        return rendered(self._written("markdown"))

    def _written(self, format: str) -> str:
        self.write(out := io.StringIO(), format)
        return out.getvalue()
