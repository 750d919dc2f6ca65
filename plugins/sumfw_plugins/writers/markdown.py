"""Markdown, for notes, wikis and mail."""

import re
from collections.abc import Iterator
from typing import TextIO

import attrs

import sumfw
from sumfw.toolkit.writing import published

from . import edits, gaps, outline, stories
from .changes import notes
from .outline import Bylines
from .places import wording
from .prose import paragraphs, runs_of


@attrs.frozen
class Markdown:
    """Write CommonMark: a list of sentences under each source, with its date and link."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        print(markdown_of(published(result)), file=out)


def markdown_of(result: sumfw.Summary | sumfw.Timeline) -> str:
    return "\n\n".join(_blocks(result))


def _blocks(result: sumfw.Summary | sumfw.Timeline) -> Iterator[str]:
    yield f"# {_escaped(outline.title(result))}"
    if day := outline.day(result):
        yield day
    if failures := gaps.failures(result):
        yield "\n>\n".join(f"> {_escaped(failure)}" for failure in failures)
    for section in outline.sections(result):
        level = 3 if section.name else 2
        if section.name:
            yield f"## {_escaped(section.name)}"
        for heading, summary in section.told:
            if heading:
                yield f"{'#' * level} {_escaped(heading)}"
            yield from body(result, summary, level + bool(heading))
        if section.lines:
            yield f"{'#' * level} {section.label}"
            yield "\n".join(f"- {story_line(story)}" for story in section.lines)
    if passed_over := gaps.passed_over(result):
        yield f"{_escaped(passed_over)}."


def story_line(story: sumfw.Summary) -> str:
    about = stories.about(story)
    title = _linked(stories.lead(story)) if story.is_headline else _escaped(story.title or "")
    return title + (about and f" ({_escaped(about)})")


def body(result: sumfw.Summary | sumfw.Timeline, summary: sumfw.Summary, top: int) -> Iterator[str]:
    """The blocks of one summary of `result`, with headings from the level `top` down."""
    bylines, remark = Bylines(summary), stories.about(summary) or summary.reason
    yield from map(_escaped, filter(None, [remark, edits.warning(summary)]))
    yield from (_sentences if summary.removed is None else _edits)(summary, bylines, top)
    yield from map(_escaped, edits.remarks(summary))
    if summary.headlines:
        listed, more = outline.headlines(result, summary)
        items = [
            _cited(document, bylines, "") + (glimpse and f": {_escaped(glimpse)}")
            for document, glimpse in listed
        ]
        yield f"**{outline.also(summary)}**"
        yield "\n".join(f"- {item}" for item in items + [f"and {more:,} more"] * bool(more))
    if summary.omitted:
        yield "**Left out**"
        yield "\n".join(_omission(each, bylines) for each in outline.left_out(summary))


def _sentences(summary: sumfw.Summary, bylines: Bylines, top: int) -> Iterator[str]:
    for document, picks in outline.by_source(summary):
        if outline.is_prose(summary):
            yield f"{'#' * top} {_cited(document, bylines, '')}"
            for run in runs_of(paragraphs(document, picks)):
                yield "\n".join(each.margin(top + 1) + _escaped(each.text) for each in run)
        else:
            yield _cited(document, bylines)
            yield "\n".join(_item(_escaped(wording(pick)), pick) for pick in picks)


def _edits(summary: sumfw.Summary, bylines: Bylines, top: int) -> Iterator[str]:
    for document, headed in edits.edits(summary):
        yield f"{'#' * top} {_cited(document, bylines, '')}"
        for heading, listed in headed.items():
            if any(headed):
                yield f"{'#' * (top + 1)} {_escaped(heading or '(top)')}"
            yield "\n".join(_item(f"**{e.label}:** {_escaped(e.text)}", e.pick) for e in listed)


def _item(markdown: str, pick: sumfw.Pick) -> str:
    below = [*notes(pick), *([f"why: {'; '.join(pick.why)}"] if pick.why else [])]
    return "\n  - ".join([f"- {markdown}", *map(_escaped, below)])


def _omission(omission: sumfw.Omission, bylines: Bylines) -> str:
    reason = _escaped(": ".join(filter(None, [omission.reason, omission.like])))
    source = _cited(omission.document, bylines)
    return f"- {_escaped(omission.text)}\n  - from: {source}\n  - {reason}"


def _cited(document: sumfw.Document, bylines: Bylines, stress: str = "**") -> str:
    return f"{stress}{_linked(document)}{stress} {_escaped(bylines.after_name(document))}".rstrip()


def _linked(document: sumfw.Document) -> str:
    label, url = _escaped(outline.name(document)), outline.link(document)
    return f"[{label}](<{url.replace('&', '&amp;')}>)" if url else label


def _escaped(text: str) -> str:
    """`text` with nothing left that Markdown, or its common extensions, would act on."""
    text = outline.one_line(text).replace("&", "&amp;").replace("<", "&lt;")
    text = re.sub(r"[\\`*_\[\]#|~$]|^[-+=>]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
