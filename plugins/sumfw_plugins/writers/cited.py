"""Sentences with numbered sources, for a language model's prompt."""

from collections.abc import Iterator
from typing import TextIO

import attrs

import sumfw
from sumfw.toolkit.writing import published

from . import edits, gaps, outline, stories
from .changes import notes
from .places import section_of, wording


@attrs.frozen
class Cited:
    """Write one sentence a line, each ending in the number of its source, and then the sources."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        result = published(result)
        sources = _Sources()
        told = [line for each in result.summaries for line in _lines(result, each, sources)]
        remarks = [*gaps.failures(result), gaps.passed_over(result)]
        blocks = (filter(None, block) for block in (told, remarks, sources.lines()))
        text = "\n\n".join(filter(None, ("\n".join(map(outline.one_line, b)) for b in blocks)))
        print(text or "Nothing to show.", file=out)


class _Sources:
    """The documents in the order in which they are first cited."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str], int] = {}

    def cite(self, text: str, document: sumfw.Document) -> str:
        about = [outline.name(document), document.author, document.date, outline.link(document)]
        entry = ", ".join(map(str, dict.fromkeys(filter(None, about))))
        return f"{text} [{self._numbers.setdefault((document.id, entry), len(self._numbers) + 1)}]"

    def lines(self) -> list[str]:
        listed = [f"[{number}] {entry}" for (_, entry), number in self._numbers.items()]
        return ["Sources:", *listed] if listed else []


def _lines(
    result: sumfw.Summary | sumfw.Timeline, summary: sumfw.Summary, sources: _Sources
) -> Iterator[str]:
    if summary is result:
        yield summary.reason or ""
    elif summary.is_headline:
        yield sources.cite(f"# {summary.title}", stories.lead(summary))
    elif summary.has_news:
        yield f"# {summary.title or summary.id}"
    yield edits.warning(summary) or ""
    if summary.removed is None:
        said = [(wording(pick), pick) for pick in summary.sentences]
    else:
        said = [(f"{_label(edit)}: {edit.text}", edit.pick) for edit in edits.listed(summary)]
    for text, pick in said:
        yield sources.cite(text + "".join(f" ({note})" for note in notes(pick)), pick.document)
    yield from edits.remarks(summary)


def _label(edit: edits.ListedEdit) -> str:
    return f"{edit.label} in {under}" if (under := section_of(edit.pick)) else edit.label
