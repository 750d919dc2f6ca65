"""Finished runs: one system's summaries, from a file, a folder of files or a dict."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.errors import located
from sumfw.toolkit.evaluation import unmarked
from sumfw.toolkit.reading import read_table
from sumfw.toolkit.text import json_or_text_lines

Summaries = str | Path | Mapping[str, str | sumfw.Summary]
_Record = tuple[str, Mapping[str, Any] | str]
"""Where a summary is, and its fields or its plain line."""


class Finished(NamedTuple):
    """A summary from a run."""

    text: str
    origin: str
    error: str | None = None
    """The error that `batch` wrote in place of a summary."""


class Run(NamedTuple):
    name: str
    summaries: dict[str | int, Finished]
    """By the id of the task or, in a file of plain lines, by its number."""
    folder: str = ""

    @property
    def is_by_line(self) -> bool:
        return 1 in self.summaries

    def find(self, id: str, number: int) -> Finished | None:
        """Return the summary of the task with this id and number. A failed one is an error."""
        found = self.summaries.get(number if self.is_by_line else id)
        if found and found.error is not None:
            raise sumfw.UserError(f"{found.origin}: task {id!r} failed in this run: {found.error}")
        return found

    def check_fit(self, ids: Sequence[str]) -> None:
        """Raise a `UserError` if a summary belongs to no task, or if lines are missing."""
        if not self.is_by_line:
            known = set(ids)
            for id, summary in self.summaries.items():
                if id not in known:
                    raise sumfw.UserError(f"{summary.origin}: unknown id {id!r}; no task has it")
            return
        texts = [summary.text for summary in self.summaries.values()]
        while len(texts) > len(ids) and not texts[-1]:  # Blank lines at the end do not count.
            texts.pop()
        if len(texts) != len(ids):
            raise sumfw.UserError(
                f"{self.name} has {counted(len(texts), 'line')} for {counted(len(ids), 'task')};"
                " give one summary a line, in their order, or JSON Lines with `id` and `text`"
            )


def read_runs(source: Summaries, number: int = 1) -> list[Run]:
    """Return the run in a file or dict, or one for each file of a folder, in numeric order."""
    if isinstance(source, Mapping):
        name = f"summaries {number}"
        texts = {id: s.text if isinstance(s, sumfw.Summary) else s for id, s in source.items()}
        records = [(f"{name}, {id!r}", {"id": id, "text": text}) for id, text in texts.items()]
        return [Run(name, _index(records))]
    if not isinstance(source, str | Path):
        kind = type(source).__name__
        raise sumfw.UserError(f"a finished run is a file or a dict from ids to texts, not {kind}")
    if source == "-" or not Path(source).is_dir():
        return [Run(str(source), _index(_read_file(str(source))))]
    files = [str(path) for path in Path(source).glob("[!.]*") if path.is_file()]
    if not files:
        raise sumfw.UserError(f"{source}: no finished runs in this folder")
    files.sort(key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file))
    return [Run(file, _index(_read_file(file)), str(Path(source))) for file in files]


def _read_file(path: str) -> Sequence[_Record]:
    def find_fields(names: list[str]) -> set[str]:
        return {"id", "text"}.intersection(name.strip().lower() for name in names)

    lines = list(json_or_text_lines(path))
    is_json = lines and isinstance(lines[0][1], dict)  # `batch` writes JSON under any name.
    if is_json or not path.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return lines
    with located(path):
        names, rows = read_table((f"{line}\n" for _, line in lines), find_fields, "text")
        if len(find_fields(names)) < 2:
            raise sumfw.UserError(
                "a table of summaries needs the columns `id` and `text`;"
                " one summary a line goes in a .txt file"
            )
        return [(f"{path}, {where}", cells) for where, cells in rows]


def _index(records: Sequence[_Record]) -> dict[str | int, Finished]:
    """Return the summaries by id, or plain lines by number."""
    summaries: dict[str | int, Finished] = {}
    for number, (origin, record) in enumerate(records, 1):
        if isinstance(record, str):
            summaries[number] = Finished(unmarked(record).strip(), origin)
            continue
        fields = {key.strip().lower(): value for key, value in record.items()}
        id, text = fields.get("id"), fields.get("text")
        with located(origin):
            if type(id) not in (str, int):
                raise sumfw.UserError("a summary needs an `id`: a string or a whole number")
            if earlier := summaries.get(str(id)):
                raise sumfw.UserError(f"the id {id!r} is already used at {earlier.origin}")
            if isinstance(text, str):
                summaries[str(id)] = Finished(unmarked(text), origin)
            elif "error" in fields:
                summaries[str(id)] = Finished("", origin, str(fields["error"]))
            else:
                raise sumfw.UserError("a summary needs `text`: a string, with a sentence a line")
    return summaries
