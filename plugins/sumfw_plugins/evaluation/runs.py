"""Finished runs: their summaries, by id or one a line in the order of the tasks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.errors import located
from sumfw.toolkit.evaluation import unmarked
from sumfw.toolkit.reading import read_table
from sumfw.toolkit.text import json_or_text_lines

Summaries = str | Path | Mapping[str, str | sumfw.Summary]
_Record = tuple[str, dict[str, Any] | str]


class Run(NamedTuple):
    """The finished summaries of one system."""

    name: str
    source: Summaries
    folder: str = ""
    """The folder of runs that it was found in."""

    @classmethod
    def of(cls, source: object, number: int = 1) -> Self:
        if isinstance(source, str | Path):
            return cls(str(source), source)
        if isinstance(source, Mapping):
            return cls(f"summaries {number}", source)
        kind = type(source).__name__
        raise sumfw.UserError(f"a finished run is a file or a dict from ids to texts, not {kind}")

    def unfolded(self) -> list["Run"]:
        """A run for each file if this is a folder, in numeric order of name; else just itself."""
        if isinstance(self.source, Mapping) or self.source == "-" or not Path(self.name).is_dir():
            return [self]
        files = [str(path) for path in Path(self.name).glob("[!.]*") if path.is_file()]
        if not files:
            raise sumfw.UserError(f"{self.name}: no finished runs in this folder")
        files.sort(key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), file))
        return [Run(file, file, str(Path(self.name))) for file in files]

    def records(self) -> Iterable[_Record]:
        """Each summary as a line of a file has it, and where it is."""
        if not isinstance(self.source, Mapping):
            lines = json_or_text_lines(self.name)
            is_table = re.search(r"(?i)\.[ct]sv(\.gz)?$", self.name)
            return _table_records(self.name, [*lines]) if is_table else lines
        texts = {id: s.text if isinstance(s, sumfw.Summary) else s for id, s in self.source.items()}
        return [(f"{self.name}, {id!r}", {"id": id, "text": text}) for id, text in texts.items()]


class Finished(NamedTuple):
    """A summary from a run."""

    text: str
    origin: str
    error: str | None = None
    """The error that `batch` wrote in place of a summary."""


class Reading:
    """A run, read task by task. Only the summaries that come before their turn are held."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.is_by_line = False
        self._waiting: dict[str, Finished] = {}
        self._unread = self._read()
        self._tasks = self._taken = 0

    def take(self, id: str) -> Finished | None:
        self._tasks += 1
        while id not in self._waiting and (entry := next(self._unread, None)):
            self._waiting[id if self.is_by_line else entry[0]] = entry[1]
        self._taken += id in self._waiting
        return self._waiting.pop(id, None)

    def check_used_up(self, tasks: str) -> None:
        if self.is_by_line:
            rest = enumerate(self._unread, self._taken + 1)  # Blank lines at the end do not count.
            lines = max((n for n, (_, summary) in rest if summary.text), default=self._taken)
            if lines != self._tasks:
                raise sumfw.UserError(
                    f"{self.run.name} has {counted(lines, 'line')}, but {tasks} has"
                    f" {counted(self._tasks, 'task')}; give one summary a line, in their order,"
                    " or JSON Lines with `id` and `text`"
                )
        for id, summary in self._waiting.items() or self._unread:
            raise sumfw.UserError(f"{summary.origin}: unknown id {id!r}; no task in {tasks} has it")

    def _read(self) -> Iterator[tuple[str, Finished]]:
        seen: dict[str, str] = {}
        for origin, record in self.run.records():
            if isinstance(record, str):
                self.is_by_line = True
                yield "", Finished(unmarked(record).strip(), origin)
                continue
            with located(origin):
                id, summary = _identified(record, origin)
                check_first(id, origin, seen)
            yield id, summary


def _table_records(path: str, lines: list[_Record]) -> Iterator[_Record]:
    def fields(names: list[str]) -> set[str]:
        return {"id", "text"}.intersection(name.strip().lower() for name in names)

    if lines and isinstance(lines[0][1], dict):  # `batch` writes JSON under any name.
        yield from lines
        return
    with located(path):
        names, records = read_table((f"{line}\n" for _, line in lines), fields, "text")
        if len(fields(names)) < 2:
            raise sumfw.UserError(
                "a table of summaries needs the columns `id` and `text`;"
                " one summary a line goes in a .txt file"
            )
        for where, cells in records:
            yield f"{path}, {where}", dict(cells)


def _identified(record: dict[str, Any], origin: str) -> tuple[str, Finished]:
    fields = {key.strip().lower(): value for key, value in record.items()}
    id, text = fields.get("id"), fields.get("text")
    if type(id) not in (str, int):
        raise sumfw.UserError("a summary needs an `id`: a string or a whole number")
    if text is None and "error" in fields:
        return str(id), Finished("", origin, str(fields["error"]))
    if not isinstance(text, str):
        raise sumfw.UserError("a summary needs `text`: a string, with a sentence on each line")
    return str(id), Finished(unmarked(text), origin)


def check_first(id: str, origin: str, seen: dict[str, str]) -> None:
    if seen.setdefault(id, origin) != origin:
        raise sumfw.UserError(f"the id {id!r} is already used at {seen[id]}")
