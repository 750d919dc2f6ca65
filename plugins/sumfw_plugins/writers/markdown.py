"""Markdown, for notes, wikis and chats. A feed's entries and mail are made from it too."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TextIO

import attrs

import sumfw
from sumfw.toolkit.types import Result

from .layout import Report, lay_out
from .tree import EDITS, Node, make_one_line, walk

_SYNTAX = r"[\\`*_\[\]#|~$]|^[-+=>]"
_ENTITY = r"&(?=#?\w+;)"
_HEADINGS = "section", "part", "headlines", "prose", "edits", "edited section", "heading"


@attrs.frozen
class Markdown:
    """Write CommonMark: a list of sentences under each source, with its date and link."""

    entities: bool = sumfw.option(True, "Write < as &lt;. A chat may know only \\<.")

    def write(self, result: Result, out: TextIO) -> None:
        print(self.render_report(lay_out(result)), file=out)

    def render_report(self, report: Report) -> str:
        failures = "\n>\n".join(f"> {self._escape(each)}" for each in report.failures.values())
        footer = report.passed_over and f"{self._escape(report.passed_over)}."
        blocks = [f"# {self._escape(report.title)}", report.day, failures]
        return "\n\n".join(filter(None, [*blocks, *self.render(report.body, 2), footer]))

    def render(self, nodes: Iterable[Node], level: int) -> Iterator[str]:
        """Yield what stands between two blank lines, with headings from `level` down."""
        for is_list, run in groupby(nodes, key=lambda node: node.is_entry):
            if is_list:
                yield "\n".join(map(self._render_entry, walk([*run])))
            else:
                yield from (block for node in run for block in self._render_block(node, level))

    def _render_block(self, node: Node, level: int) -> Iterator[str]:
        byline = "" if node.kind == "part" else self._render_byline(node)
        if node.kind in _HEADINGS and node.text:
            yield f"{'#' * min(level + node.depth, 6)} {self._render_text(node)}{byline}"
            level += 1
        elif node.kind in ("sentences", "aside"):
            yield f"**{self._render_text(node)}**{byline}"
        elif node.text:
            yield node.text if node.kind == "code" else self._render_text(node)
        if node.kind == "part" and node.about:
            yield self._escape(node.about)
        yield from self.render(node.children, level)

    def _render_entry(self, node: Node) -> str:
        label = f"**{node.kind.title()}:** " if node.kind in EDITS else ""
        label = "from: " if node.kind == "origin" else label
        return f"{'  ' * node.depth}- {label}{self._render_text(node)}{self._render_byline(node)}"

    def _render_text(self, node: Node) -> str:
        text = "  \n".join(map(self._escape, node.lines))
        link = node.link if node.kind != "idle story" else None
        return f"[{text}](<{self._escape_html(link)}>)" if link else text

    def _render_byline(self, node: Node) -> str:
        return node.byline and f" {self._escape(node.byline)}"

    def _escape(self, text: str) -> str:
        """Return `text` with nothing left that Markdown, or its common extensions, would act on."""
        text = self._escape_html(re.sub(_SYNTAX, r"\\\g<0>", make_one_line(text)))
        return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)

    def _escape_html(self, text: str) -> str:
        if self.entities:  # Some wikis know no backslash before these.
            return re.sub(_ENTITY, "&amp;", text).replace("<", "&lt;")
        return re.sub(f"{_ENTITY}|<", r"\\\g<0>", text)
