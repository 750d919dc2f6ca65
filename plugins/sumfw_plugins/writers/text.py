"""Text, for a terminal or a pipe."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

import attrs

import sumfw
from sumfw.toolkit.text import printable

from .changes import difference
from .outline import by_source, left_out, name, one_line, place, sections

WIDTH = 100  # Longer lines are hard to read, however wide the terminal.


@attrs.frozen
class Text:
    """Write sentences under their sources in a terminal, and one sentence a line elsewhere.

    A timeline, and a summary with explanations, always name their sources.
    """

    sources: bool = sumfw.option(False, "Name sources and changes outside a terminal too.")

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        if out.isatty():
            _show(_lines(result), out)
        elif self.sources or isinstance(result, sumfw.Timeline) or _explained(result):
            out.writelines(f"{line.margin}{one_line(line.text)}\n" for line in _lines(result))
        else:
            out.writelines(f"{printable(pick.text)}\n" for pick in result.sentences)


class Line(NamedTuple):
    margin: str = ""
    text: str = ""
    style: str = ""
    wraps: bool = True


def _explained(summary: sumfw.Summary) -> bool:
    return bool(summary.omitted) or any(pick.why for pick in summary.sentences)


def _lines(result: sumfw.Summary | sumfw.Timeline) -> list[Line]:
    """The blocks of lines, with a blank line between each two."""
    blocks = []
    for heading, summary in sections(result):
        if heading and summary.sentences:
            blocks.append([Line("== ", heading, "bold magenta")])
        elif heading:
            blocks.append([Line("== ", f"{heading} ({summary.reason})", "dim")])
        blocks += [list(_source(*run)) for run in by_source(summary)]
        if summary.omitted:
            blocks.append(list(_omissions(left_out(summary))))
    return [line for block in blocks for line in (Line(), *block)][1:]


def _source(document: sumfw.Document, picks: Iterable[sumfw.Pick]) -> Iterator[Line]:
    yield Line("", _cited(document), "bold cyan")
    if where := place(document):
        yield Line("", where, "dim", wraps=False)
    for pick in picks:
        yield Line("  - ", pick.text)
        if pick.was is not None:
            yield Line("    ", difference(pick.was, pick.text), "bold yellow")
        if pick.why:
            yield Line("    ", f"why: {'; '.join(pick.why)}", "dim")


def _omissions(omitted: Iterable[sumfw.Omission]) -> Iterator[Line]:
    yield Line("", "Left out", "bold")
    for omission in omitted:
        yield Line("  x ", omission.text)
        yield Line("    ", f"from: {_cited(omission.document)}", "dim")
        yield Line("    ", ": ".join(filter(None, [omission.reason, omission.like])), "dim")


def _cited(document: sumfw.Document) -> str:
    return f"{name(document)} ({document.date})" if document.date else name(document)


def _show(lines: Iterable[Line], out: TextIO) -> None:
    from rich.console import Console
    from rich.text import Text as Styled

    console = Console(file=out)
    for margin, text, style, wraps in lines:
        styled = Styled(one_line(text), style)
        width = max(min(console.width, WIDTH) - len(margin), 1)
        for part in styled.wrap(console, width) if wraps else [styled]:
            part.rstrip()
            console.print(Styled.assemble((margin, style or "dim"), part), soft_wrap=True)
            margin = " " * len(margin)
