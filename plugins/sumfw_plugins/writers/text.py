"""Text, for a terminal or a pipe."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple, TextIO

import attrs

import sumfw
from sumfw.toolkit.types import Result

from .layout import lay_out
from .passages import is_explained
from .tree import PASSAGES, Kind, Node, find_place, make_one_line, walk

_WIDTH = 100  # Longer lines are hard to read, however wide the terminal.

# The margin and the style of each kind of node. Other kinds have neither.
_LOOKS: dict[Kind, tuple[str, str]] = {
    "section": ("# ", "bold underline"),
    "part": ("== ", "bold magenta"),
    "headlines": ("== ", "bold magenta"),
    "aside": ("", "bold"),
    "edited section": ("  ", "bold"),
    "remark": ("", "dim"),
    "warning": ("", "bold yellow"),
    "group": ("  ", "bold"),
    "sentence": ("  - ", ""),
    "bullet": ("- ", ""),
    "new": ("  + ", "green"),
    "changed": ("  ~ ", ""),
    "moved": ("  ~ ", ""),
    "removed": ("  - removed: ", "red"),
    "headline": ("  * ", ""),
    "idle story": ("  * ", "dim"),
    "article": ("  * ", ""),
    "omission": ("  x ", ""),
    "difference": ("  ", "bold yellow"),
    "note": ("  ", "bold yellow"),
    "detail": ("  ", "dim"),
    "preview": ("  ", ""),
    "origin": ("  from: ", "dim"),
}


@attrs.frozen
class Text:
    """Write sentences under their sources in a terminal, and one sentence a line elsewhere.

    A timeline, edits and explanations always name their sources. Under `all`, the text keeps its
    paragraphs and headings.
    """

    sources: bool = sumfw.option(False, "Name sources and changes outside a terminal too.")

    def write(self, result: Result, out: TextIO) -> None:
        report = lay_out(result)
        if out.isatty() or self.sources or _needs_sources(result):
            rows = [*_render(report.body, whole_paths=out.isatty() or out is sys.stdout)]
        else:
            rows = [*_render_bare(report.parts[0])]
        if report.passed_over:
            rows += [_BLANK, _Row("", report.passed_over, "dim")]
        if failures := [_Row("! ", words, "bold yellow") for words in report.failures.values()]:
            rows += [_BLANK, *failures]
        shown = dropwhile(lambda row: row == _BLANK, rows)
        if out.isatty():
            _show(shown, out)
        else:
            out.writelines(f"{row.margin}{make_one_line(row.text)}\n" for row in shown)


class _Row(NamedTuple):
    margin: str = ""
    """It is written as it is, and wrapped text is indented to match it."""
    text: str = ""
    style: str = ""
    wraps: bool = True


_BLANK = _Row()


def _needs_sources(result: Result) -> bool:
    """Return whether it would mislead as bare sentences."""
    if isinstance(result, sumfw.Timeline):
        return True
    return result.removed is not None or bool(result.failures) or is_explained(result)


def _render_bare(part: Node) -> Iterator[_Row]:
    """Yield one sentence a line; or prose, under its source's name if that tells anything."""
    passages = [node for node in part.children if node.kind in PASSAGES]
    for passage in passages:
        if passage.kind == "prose":
            if passages[1:] or (passage.document and passage.document.title):
                yield from (_BLANK, _Row("# ", passage.text))
            yield from _render(passage.children)
            continue
        for node in passage.children:
            if node.kind == "code":
                yield from _render_code(node)
            elif node.picks:
                yield _Row("", node.standalone)


def _render(nodes: Sequence[Node], whole_paths: bool = False) -> Iterator[_Row]:
    for node in walk(nodes):
        if node.kind == "part" and not node.text:
            continue
        if not node.is_entry:
            yield _BLANK
        if node.kind == "code":
            yield from _render_code(node)
        elif node.kind in PASSAGES and node.document:
            yield from _render_source(node, node.document, whole_paths)
        elif node.kind == "heading":
            yield _Row("#" * min(2 + node.depth, 6) + " ", node.text, "bold")
        elif node.kind != "bullets":
            yield from _render_text(node)


def _render_text(node: Node) -> Iterator[_Row]:
    margin, style = _LOOKS.get(node.kind, ("", ""))
    margin = "  " * node.depth + margin
    if node.kind == "part" and not node.all_picks:
        style = "dim"
    for line in node.lines:
        yield _Row(margin, line + node.byline, style)
        margin = " " * len(margin)
    if node.kind in ("headline", "article") and node.link:
        yield _Row(margin, node.link, "dim", wraps=False)


def _render_source(node: Node, document: sumfw.Document, whole_paths: bool) -> list[_Row]:
    """Return a source's name and place. A file's whole path is only for the user's own eyes."""
    name, place = node.text, find_place(document)
    if whole_paths and place:
        place = node.link or document.id
    elif whole_paths:
        name = document.title or document.id or name
    named = _Row("", name + node.byline, "bold cyan")
    return [named, _Row("", place, "dim", wraps=False)] if place else [named]


def _render_code(code: Node) -> list[_Row]:
    return [_Row(margin=line, style="none") for line in code.text.split("\n")]


def _show(rows: Iterable[_Row], terminal: TextIO) -> None:
    from rich.console import Console
    from rich.text import Text as Styled

    console = Console(file=terminal)
    for margin, text, style, wraps in rows:
        styled = Styled(make_one_line(text), style)
        width = max(min(console.width, _WIDTH) - len(margin), 1)
        for part in styled.wrap(console, width) if wraps else [styled]:
            part.rstrip()
            console.print(Styled.assemble((margin, style or "dim"), part), soft_wrap=True)
            margin = " " * len(margin)
