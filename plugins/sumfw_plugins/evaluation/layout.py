"""What a table shows, whatever its format: its columns, its cells and the notes under it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sumfw.toolkit.errors import unknown
from sumfw.toolkit.text import printable

from .metrics import RETOLD, Key
from .results import Pair, Results, Row

SIGNIFICANCE = 0.05
_SELDOM_REPORTED = {"ROUGE-3", "ROUGE-4", "ROUGE-L", "ROUGE-W-1.2"}
_HIGHER_IS_BETTER = {"recall", "precision", "f"}


class Cell(NamedTuple):
    mean: str = ""
    interval: str = ""
    significant: bool = False
    best: bool = False


class Line(NamedTuple):
    name: str
    cells: list[Cell]


class Sheet(NamedTuple):
    """One grid, ready for any format."""

    headings: list[str]
    lines: list[Line]
    baselines: list[Line]
    notes: list[str]


def one_line(text: str) -> str:
    """A name with no line end or control character, which would break any table."""
    return printable(" ".join(text.split()))


def choose_columns(
    available: Iterable[Key], measures: Sequence[str], statistics: Sequence[str]
) -> list[Key]:
    """The scores asked for. By default, recall where there is one, and the usual ROUGE measures."""
    keys = list(available)
    names = list(dict.fromkeys(key.measure for key in keys))
    hidden = _SELDOM_REPORTED if _SELDOM_REPORTED.issubset(names) else set()
    shown = _spelled("measure", measures, names) or [n for n in names if n not in hidden] or names
    wanted = _spelled("statistic", statistics, [k.statistic for k in keys if k.measure in shown])
    columns = []
    for name in shown:
        own = [key for key in keys if key.measure == name]
        asked = [Key(name, each) for each in wanted if Key(name, each) in own]
        columns += asked or [key for key in own if key.statistic == "recall"] or own
    return columns


def _spelled(what: str, given: Sequence[str], known: Sequence[str]) -> list[str]:
    """The metric's own spelling of each name: "rouge2" is ROUGE-2."""

    def bare(name: str) -> str:
        return re.sub("[-_ ]", "", name.lower())

    spelling = {bare(name): name for name in known}
    for name in given:
        if bare(name) not in spelling:
            raise unknown(what, name, spelling.values())
    return list(dict.fromkeys(spelling[bare(name)] for name in given))


class Table(NamedTuple):
    results: Results
    columns: list[Key]

    def sheets(self, mark: str) -> list[Sheet]:
        """The scores, and any pairs; `mark` is how they show significance."""
        systems, baselines = (
            [Line(row.system.name, self._cells(row)) for row in rows]
            for rows in (self.results.systems, self.results.baselines)
        )
        headings = ["System", *self._headings, *(["s/task"] if self.timed else [])]
        scores = Sheet(headings, systems, baselines, self._notes(mark))
        if not self.results.pairs:
            return [scores]
        note = (
            f"The first system's mean less the second's. {mark} marks p < {SIGNIFICANCE}"
            " (paired randomization test, with Holm's correction)."
        )
        pairs = [*map(self._pair, self.results.pairs)]
        return [scores, Sheet(["Pair", *self._headings], pairs, [], [note])]

    @property
    def timed(self) -> bool:
        return any(row.times for row in self.results.systems)

    @property
    def main_columns(self) -> list[Key]:
        """The columns without a final retold share, which has a heading of its own."""
        *others, last = self.columns
        beside = last == RETOLD and others and all(key.measure != last.measure for key in others)
        return others if beside else self.columns

    @property
    def _headings(self) -> list[str]:
        """The headings of the scores. A statistic that all of them share is named in the notes."""
        scores = [key.measure if self._statistic else " ".join(key) for key in self.main_columns]
        return scores + [key.statistic for key in self.columns[len(scores) :]]

    def _pair(self, pair: Pair) -> Line:
        cells = [
            Cell(f"{pair.differences[key]:+.3f}", f"(p={p:.3g})", p < SIGNIFICANCE)
            if (p := pair.p_values.get(key))
            else Cell()
            for key in self.columns
        ]
        return Line(f"{pair.one.system.name} vs {pair.other.system.name}", cells)

    def _cells(self, row: Row) -> list[Cell]:
        """What follows the row's name."""
        cells = [self._cell(row, key) for key in self.columns]
        if self.timed:
            cells.append(Cell("" if row.seconds is None else f"{row.seconds:.3f}"))
        return cells

    def _notes(self, mark: str) -> list[str]:
        """The sentences under the table that explain it."""
        count, (first, *others) = len(self.results.ids), self.results.systems
        mean = f"Mean {self._statistic}" if self._statistic else "Means"
        notes = [
            f"{mean} over {count:,} tasks, with 95% bootstrap intervals."
            if count > 1
            else f"{mean} over one task."
        ]
        if others and 2 / 2**count >= SIGNIFICANCE:
            notes.append("So few tasks cannot show a significant difference.")
        elif others:
            notes.append(
                f"{mark} marks a difference from {first.system.name}"
                f" (p < {SIGNIFICANCE}, paired randomization test with Holm's correction)."
            )
        goals = [row.system.chosen_for for row in self.results.baselines]
        notes += [f"The oracle is chosen for {goal}." for goal in goals if goal]
        if self.main_columns != self.columns:
            notes.append("retold is the share of a summary that retells its task's history.")
        if len(self.signatures) > 1:
            notes.append("The tasks differ in language, so the means mix several scales.")
        return notes + [
            f"The {row.system.name} row covers {row.tasks:,} of the tasks."
            for row in self.results.rows
            if row.tasks < count
        ]

    @property
    def signatures(self) -> list[str]:
        return sorted(set().union(*(row.signatures for row in self.results.rows)))

    @property
    def _statistic(self) -> str | None:
        statistics = {key.statistic for key in self.main_columns}
        return statistics.pop() if len(statistics) == 1 else None

    def _cell(self, row: Row, key: Key) -> Cell:
        if not (estimate := row.estimates.get(key)):
            return Cell()
        rivals = [each.estimates[key].mean for each in self.results.systems if key in each.scores]
        competes = key.statistic in _HIGHER_IS_BETTER and row in self.results.systems
        return Cell(
            f"{estimate.mean:.3f}",
            f"[{estimate.low:.3f}, {estimate.high:.3f}]" if row.tasks > 1 else "",
            significant=row.p_values.get(key, 1) < SIGNIFICANCE,
            best=competes and len(rivals) > 1 and estimate.mean == max(rivals),
        )
