"""Sentences put back in their paragraphs, lists and rows, and under their headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import sumfw
from sumfw.toolkit.outline import outlined
from sumfw.toolkit.text import UNSPACED

from .changes import doubt
from .places import names_above, text_of, wording


class Paragraph(NamedTuple):
    kind: Literal["heading", "paragraph", "item"]
    text: str
    depth: int = 0
    """The headings above a heading, or the items above an item."""

    def margin(self, top: int) -> str:
        """Its mark in Markdown, where the highest heading has the rank `top`."""
        if self.kind == "heading":
            return "#" * min(top + self.depth, 6) + " "
        return "  " * self.depth + "- " if self.kind == "item" else ""


def paragraphs(document: sumfw.Document, picks: Iterable[sumfw.Pick]) -> Iterator[Paragraph]:
    """The picks of one document. A list keeps its introduction, even one that is known."""
    document = outlined(document)
    headings = {text_of(document, block) for block in document.outline if block.kind == "heading"}
    open_: tuple[str, ...] = ()
    last = ""
    for block, run in groupby(picks, key=lambda pick: document.block_at(pick.start)):
        block = block or sumfw.Block(0, 0)
        names = tuple(name for name in names_above(block) if name != document.title)
        for at, name in enumerate(names):
            if names[: at + 1] == open_[: at + 1]:
                continue
            if name in headings:
                yield Paragraph("heading", name, at)
            elif not last.endswith(name.removeprefix("… ")):
                depth = sum(name not in headings for name in names[:at])
                yield Paragraph("item" if depth else "paragraph", name, max(depth - 1, 0))
        open_, last = names, _joined(map(_marked, run))
        if block.kind in ("item", "row"):
            yield Paragraph("item", last, max(sum(name not in headings for name in names) - 1, 0))
        else:
            yield Paragraph("paragraph", last)


def runs_of(found: Iterable[Paragraph]) -> Iterator[list[Paragraph]]:
    """What stands between two blank lines: a heading, a paragraph or a whole list."""
    for is_list, run in groupby(found, key=lambda paragraph: paragraph.kind == "item"):
        together = list(run)
        yield from [together] if is_list else ([paragraph] for paragraph in together)


def _marked(pick: sumfw.Pick) -> str:
    return f"{wording(pick)} [{doubt(pick)}]" if doubt(pick) else wording(pick)


def _joined(sentences: Iterable[str]) -> str:
    return re.sub(f"(?<=[。！？]) (?=[{UNSPACED}])", "", " ".join(sentences))
