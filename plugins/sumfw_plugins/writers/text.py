"""Text, for a terminal or a pipe."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

import attrs

import sumfw
from sumfw.toolkit.text import printable
from sumfw.toolkit.writing import published

from . import edits, gaps, outline, stories
from .changes import notes
from .outline import Bylines, one_line
from .places import wording
from .prose import paragraphs, runs_of

WIDTH = 100  # Longer lines are hard to read, however wide the terminal.
_COLOURS = {"+": "green", "~": "", "-": "red"}


@attrs.frozen
class Text:
    """Write sentences under their sources in a terminal, and one sentence a line elsewhere.

    A timeline, edits and explanations always name their sources. Under `all`, the text keeps its
    paragraphs and headings.
    """

    sources: bool = sumfw.option(False, "Name sources and changes outside a terminal too.")

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        result = published(result)
        if out.isatty():
            _show(_spaced(_blocks(result)), out)
        elif self.sources or isinstance(result, sumfw.Timeline) or _needs_sources(result):
            _print(_spaced(_blocks(result)), out)
        elif result.pipeline.get("all"):
            _print(_spaced(_text_alone(result)), out)
        else:
            out.writelines(f"{printable(pick.wording)}\n" for pick in result.sentences)


class Line(NamedTuple):
    margin: str = ""
    text: str = ""
    style: str = ""
    wraps: bool = True
    private: str = ""
    """The text with a file's whole path, for the user's own eyes."""


Blocks = Iterator[list[Line]]


def _needs_sources(summary: sumfw.Summary) -> bool:
    return summary.removed is not None or bool(summary.failures) or outline.is_explained(summary)


def _spaced(blocks: Blocks) -> list[Line]:
    return [line for block in blocks if block for line in (Line(), *block)][1:]


def _blocks(result: sumfw.Summary | sumfw.Timeline) -> Blocks:
    for section in outline.sections(result):
        if section.name:
            yield [Line("# ", section.name, "bold underline")]
        for heading, summary in section.told:
            yield from _told(result, heading, summary)
        if section.lines:
            lines = (line for story in section.lines for line in _story_line(story))
            yield [Line("== ", section.label, "bold magenta"), *lines]
    if passed_over := gaps.passed_over(result):
        yield [Line("", passed_over, "dim")]
    yield [Line("! ", failure, "bold yellow") for failure in gaps.failures(result)]


def _told(result: sumfw.Summary | sumfw.Timeline, heading: str, summary: sumfw.Summary) -> Blocks:
    bylines = Bylines(summary)
    if heading:
        remark = stories.about(summary) or summary.reason
        style = "bold magenta" if summary.has_news else "dim"
        yield [Line("== ", f"{heading} ({remark})" if remark else heading, style)]
    yield from (_sentences if summary.removed is None else _edits)(summary, bylines)
    yield [Line("", remark, "dim") for remark in edits.remarks(summary)]
    if summary.headlines:
        listed = _headlines(*outline.headlines(result, summary), bylines)
        yield [Line("", outline.also(summary), "bold"), *listed]
    if summary.omitted:
        yield list(_omissions(outline.left_out(summary), bylines))


def _story_line(story: sumfw.Summary) -> Iterator[Line]:
    about = stories.about(story)
    text = f"{story.title} ({about})" if about else str(story.title)
    yield Line("  * ", text, "" if story.is_headline else "dim")
    if story.is_headline and (url := outline.link(stories.lead(story))):
        yield Line("    ", url, "dim", wraps=False)


def _sentences(summary: sumfw.Summary, bylines: Bylines) -> Blocks:
    for document, picks in outline.by_source(summary):
        if outline.is_prose(summary):
            yield _source(document, bylines)
            yield from _prose(document, picks)
        else:
            lines = (line for p in picks for line in (Line("  - ", wording(p)), *_notes(p)))
            yield [*_source(document, bylines), *lines]


def _edits(summary: sumfw.Summary, bylines: Bylines) -> Blocks:
    if warning := edits.warning(summary):
        yield [Line("", warning, "bold yellow")]
    for document, headed in edits.edits(summary):
        yield _source(document, bylines)
        for heading, listed in headed.items():
            lines = [Line("  ", heading or "(top)", "bold")] if any(headed) else []
            for edit in listed:
                margin = "  - removed: " if edit.sign == "-" else f"  {edit.sign} "
                lines += [Line(margin, edit.text, _COLOURS[edit.sign]), *_notes(edit.pick)]
            yield lines


def _text_alone(summary: sumfw.Summary) -> Blocks:
    runs = outline.by_source(summary)
    for document, picks in runs:
        if document.title or runs[1:]:
            yield [Line("# ", outline.name(document))]
        yield from _prose(document, picks)


def _prose(document: sumfw.Document, picks: list[sumfw.Pick]) -> Blocks:
    for run in runs_of(paragraphs(document, picks)):
        yield [Line(p.margin(2), p.text, "bold" if p.kind == "heading" else "") for p in run]


def _source(document: sumfw.Document, bylines: Bylines) -> list[Line]:
    where = outline.place(document)
    named = Line("", _cited(document, bylines), "bold cyan")
    if not where:
        private = (document.title or document.id) + bylines.after_name(document)
        return [named._replace(private=private)]
    return [named, Line("", where, "dim", False, outline.link(document) or document.id)]


def _notes(pick: sumfw.Pick) -> Iterator[Line]:
    yield from (Line("    ", note, "bold yellow") for note in notes(pick))
    if pick.why:
        yield Line("    ", f"why: {'; '.join(pick.why)}", "dim")


def _headlines(listed: Iterable[outline.Headline], more: int, bylines: Bylines) -> Iterator[Line]:
    for document, glimpse in listed:
        yield Line("  * ", _cited(document, bylines))
        if url := outline.link(document):
            yield Line("    ", url, "dim", wraps=False)
        if glimpse:
            yield Line("    ", glimpse)
    if more:
        yield Line("  ", f"and {more:,} more", "dim")


def _omissions(omitted: Iterable[sumfw.Omission], bylines: Bylines) -> Iterator[Line]:
    yield Line("", "Left out", "bold")
    for omission in omitted:
        yield Line("  x ", omission.text)
        yield Line("    ", f"from: {_cited(omission.document, bylines)}", "dim")
        yield Line("    ", ": ".join(filter(None, [omission.reason, omission.like])), "dim")


def _cited(document: sumfw.Document, bylines: Bylines) -> str:
    return outline.name(document) + bylines.after_name(document)


def _print(lines: Iterable[Line], out: TextIO) -> None:
    for line in lines:
        text = line.private if line.private and out is sys.stdout else line.text
        out.write(f"{line.margin}{one_line(text)}\n")


def _show(lines: Iterable[Line], out: TextIO) -> None:
    from rich.console import Console
    from rich.text import Text as Styled

    console = Console(file=out)
    for margin, text, style, wraps, private in lines:
        styled = Styled(one_line(private or text), style)
        width = max(min(console.width, WIDTH) - len(margin), 1)
        for part in styled.wrap(console, width) if wraps else [styled]:
            part.rstrip()
            console.print(Styled.assemble((margin, style or "dim"), part), soft_wrap=True)
            margin = " " * len(margin)
