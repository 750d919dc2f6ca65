"""What a table shows, whatever its format: its columns, its cells and the notes under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sumfw.toolkit.errors import unknown

from .experiment import RETOLD, Key
from .results import Pair, Results, Row

SIGNIFICANCE = 0.05
_TEST = f"p < {SIGNIFICANCE}, paired randomization test with Holm's correction"
_SELDOM_REPORTED = {"ROUGE-3", "ROUGE-4", "ROUGE-L", "ROUGE-W-1.2"}
_HIGHER_IS_BETTER = {"recall", "precision", "f"}


class Cell(NamedTuple):
    mean: str = ""
    interval: str = ""
    is_significant: bool = False
    is_best: bool = False


Line = tuple[str, list[Cell]]


class Sheet(NamedTuple):
    """One grid, ready for any format."""

    headings: list[str]
    lines: list[Line]
    baselines: list[Line]
    notes: list[str]


def choose_columns(
    available: Iterable[Key], measures: Sequence[str], statistics: Sequence[str]
) -> list[Key]:
    """Return the scores to show: by default the usual measures, and recall if they have one."""
    keys = list(dict.fromkeys(available))
    names = list(dict.fromkeys(key.measure for key in keys))
    hidden = _SELDOM_REPORTED if set(names) > _SELDOM_REPORTED else set()
    shown = _spell("measure", measures, names) or [name for name in names if name not in hidden]
    wanted = _spell("statistic", statistics, [k.statistic for k in keys if k.measure in shown])
    columns = []
    for name in shown:
        own = [key for key in keys if key.measure == name]
        asked = [Key(name, each) for each in wanted if Key(name, each) in own]
        columns += asked or [key for key in own if key.statistic == "recall"] or own
    return columns


def _spell(what: str, given: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the metric's own spelling of each name: "rouge2" is ROUGE-2."""

    def simplify(name: object) -> str:
        return re.sub("[-_ ]", "", str(name).lower())

    spelling = {simplify(name): name for name in known}
    for name in given:
        if simplify(name) not in spelling:
            raise unknown(what, str(name), spelling.values())
    return list(dict.fromkeys(spelling[simplify(name)] for name in given))


class Table:
    """Some columns of the results."""

    def __init__(self, results: Results, columns: list[Key]) -> None:
        self.results, self.columns = results, columns
        self.is_timed = any(row.times for row in results.systems)
        # A retold share that follows other measures has a heading and a note of its own.
        *others, last = columns
        is_apart = last == RETOLD and others and all(key.measure != last.measure for key in others)
        self.main_columns = others if is_apart else columns
        statistics = {key.statistic for key in self.main_columns}
        self.shared_statistic = statistics.pop() if len(statistics) == 1 else None

    def make_sheets(self, mark: str) -> Iterator[Sheet]:
        """Yield the grid of scores, and that of any pairs. `mark` is the sign of significance."""
        results = self.results
        headings = [k.measure if self.shared_statistic else " ".join(k) for k in self.main_columns]
        headings += [key.statistic for key in self.columns[len(headings) :]]
        yield Sheet(
            ["System", *headings, *(["s/task"] if self.is_timed else [])],
            [*map(self._make_line, results.systems)],
            [*map(self._make_line, results.baselines)],
            [*self.list_notes(mark)],
        )
        if results.has_all_pairs:
            note = f"The first system's mean less the second's. {mark} marks {_TEST}."
            lines = [*map(self._make_pair_line, results.pairs.values())]
            yield Sheet(["Pair", *headings], lines, [], [note])

    def list_notes(self, mark: str) -> Iterator[str]:
        """Yield the sentences that explain the table."""
        count, (first, *others) = len(self.results.ids), self.results.systems
        mean = f"Mean {self.shared_statistic}" if self.shared_statistic else "Means"
        tasks = f"{count:,} tasks, with 95% bootstrap intervals" if count > 1 else "one task"
        yield f"{mean} over {tasks}."
        if others and 2 / 2**count >= SIGNIFICANCE:
            yield "So few tasks cannot show a significant difference."
        elif others:
            yield f"{mark} marks a difference from {first.system.name} ({_TEST})."
        if self.main_columns != self.columns:
            yield "retold is the share of a summary that retells its task's history."
        if len(self.results.signatures) > 1:
            yield "The tasks differ in language, so the means mix several scales."
        for row in self.results.rows:
            if row.system.chosen_for:
                yield f"The oracle is chosen for {row.system.chosen_for}."
            if row.tasks < count:
                yield f"The {row.system.name} row covers {row.tasks:,} of the tasks."

    def _make_line(self, row: Row) -> Line:
        cells = [self._make_cell(row, key) for key in self.columns]
        if self.is_timed:
            cells.append(Cell("" if row.seconds is None else f"{row.seconds:.3f}"))
        return row.system.name, cells

    def _make_cell(self, row: Row, key: Key) -> Cell:
        if not (estimate := row.estimates.get(key)):
            return Cell()
        rivals = [each.estimates[key].mean for each in self.results.systems if key in each.scores]
        competes = key.statistic in _HIGHER_IS_BETTER and row in self.results.systems
        return Cell(
            f"{estimate.mean:.3f}",
            f"[{estimate.low:.3f}, {estimate.high:.3f}]" if row.tasks > 1 else "",
            is_significant=self.results.get_p_values(row).get(key, 1) < SIGNIFICANCE,
            is_best=competes and len(rivals) > 1 and estimate.mean == max(rivals),
        )

    def _make_pair_line(self, pair: Pair) -> Line:
        cells = {
            key: Cell(f"{pair.differences[key]:+.3f}", f"(p={p:.3g})", p < SIGNIFICANCE)
            for key, p in pair.p_values.items()
        }
        name = f"{pair.one.system.name} vs {pair.other.system.name}"
        return name, [cells.get(key, Cell()) for key in self.columns]
