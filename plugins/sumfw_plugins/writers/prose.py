"""Sentences put back in their paragraphs, lists and rows, and under their headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import sumfw
from sumfw.toolkit.outline import cells, outlined
from sumfw.toolkit.text import UNSPACED

from .changes import doubt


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
    headings = {_text(document, block) for block in document.outline if block.kind == "heading"}
    open_: tuple[str, ...] = ()
    last = ""
    for block, run in groupby(picks, key=lambda pick: document.block_at(pick.start)):
        block = block or sumfw.Block(0, 0)
        names = tuple(name for name in _names(block) if name != document.title)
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


def wording(pick: sumfw.Pick) -> str:
    """The sentence; or a table's row, with the name of each cell."""
    row = _row(pick)
    if row is None:
        return pick.text
    return " | ".join(": ".join(filter(None, cell)) for cell in cells(pick.document, row))


def heading_of(pick: sumfw.Pick) -> str:
    """`under`, less what is shown anyway: the document's title, and the columns of a row."""
    row = _row(pick)
    under = " > ".join(_names(row)) if row else pick.under
    return f"{under} > ".removeprefix(f"{pick.document.title} > ").removesuffix(" > ")


def _row(pick: sumfw.Pick) -> sumfw.Block | None:
    """The row that the pick is the whole of."""
    document = outlined(pick.document)
    block = document.block_at(pick.start)
    return block if block and block.kind == "row" and _text(document, block) == pick.text else None


def _text(document: sumfw.Document, block: sumfw.Block) -> str:
    return " ".join(document.text[block.start : block.end].split())


def _names(block: sumfw.Block) -> tuple[str, ...]:
    return block.under[:-1] if block.kind == "row" else block.under


def _marked(pick: sumfw.Pick) -> str:
    return f"{wording(pick)} [{doubt(pick)}]" if doubt(pick) else wording(pick)


def _joined(sentences: Iterable[str]) -> str:
    return re.sub(f"(?<=[。！？]) (?=[{UNSPACED}])", "", " ".join(sentences))
