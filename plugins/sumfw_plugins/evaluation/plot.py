"""Draw a sweep: a panel for each score, and a curve with its interval for each pipeline."""

import io
import math
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import sumfw
from sumfw.toolkit.text import printable
from sumfw.toolkit.writing import write_file

from .experiment import Key
from .results import Row
from .tables import Table

_METADATA = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}  # No dates.
_MARKERS = "osD^v<>"  # So that curves differ in print without colour too.


def check_plottable(path: Path, has_sweep: bool) -> None:
    """Raise a `UserError` if the plot could not be drawn."""
    if not has_sweep:
        raise sumfw.UserError("a plot draws a sweep; add --sweep KEY=A,B,C, or `sweeps`")
    if path.suffix.lower() not in _METADATA:
        raise sumfw.UserError(f"{path}: --plot writes {', '.join(_METADATA)} files")
    if not find_spec("matplotlib"):
        raise sumfw.UserError('--plot needs matplotlib: pip install "sumfw[plots]"')


def plot(table: Table, path: Path) -> None:
    check_plottable(path, any(row.system.step for row in table.results.systems))
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    count = len(table.columns)
    across = count if count <= 3 else math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    with rc_context({"text.parse_math": False, "svg.hashsalt": "sumfw", "pdf.fonttype": 42}):
        figure = Figure((4.2 * across, 3.1 * down + 0.5), dpi=150, layout="constrained")
        for number, key in enumerate(table.columns, 1):
            lines = _draw_panel(
                figure.add_subplot(down, across, number), table.results.systems, key
            )
        if len(lines) > 1:
            names, place = map(printable, lines), "outside upper center"
            figure.legend(lines.values(), names, loc=place, ncols=across + 1, frameon=False)
        figure.supxlabel(next(table.list_notes("")), fontsize="small")
        suffix, picture = path.suffix.lower(), io.BytesIO()
        figure.savefig(picture, format=suffix[1:], metadata=_METADATA[suffix])
    write_file(path, picture.getvalue())


def _draw_panel(axes: Any, rows: list[Row], key: Key) -> dict[str, Any]:
    """Draw one score, and return its lines by name. A finished run is a horizontal line."""
    lines: dict[str, Any] = {}
    scored = (row for row in rows if key in row.estimates)
    for name, group in groupby(scored, lambda row: row.system.curve or row.system.name):
        curve, colour, marker = list(group), f"C{len(lines)}", _MARKERS[len(lines) % len(_MARKERS)]
        if curve[0].system.step:
            lines[name] = _draw_curve(axes, curve, key, colour, marker)
        else:
            lines[name] = axes.axhline(curve[0].estimates[key].mean, color=colour, linestyle="--")
    axes.set_ylabel(" ".join(key))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    return lines


def _draw_curve(axes: Any, rows: list[Row], key: Key, colour: str, marker: str) -> Any:
    """Draw the steps of one sweep, and return their line. Only numbers are joined by it."""
    swept, *others = rows[0].system.step
    axes.set_xlabel(f"{swept}, with {', '.join(others)} in step" if others else swept)
    points = [(row.system.step[swept], *row.estimates[key][:3]) for row in rows]
    try:
        x, mean, low, high = zip(*sorted((float(x), *rest) for x, *rest in points), strict=True)
    except ValueError:
        x, mean, low, high = zip(*points, strict=True)
        axes.vlines(x, low, high, color=colour, alpha=0.4)
        axes.margins(x=0.15)
        return axes.plot(x, mean, marker, color=colour, markersize=4)[0]
    axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
    if min(x) > 0 and max(x) >= 100 * min(x):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    else:
        axes.locator_params(axis="x", nbins=5)
    return axes.plot(x, mean, f"{marker}-", color=colour, markersize=4)[0]
