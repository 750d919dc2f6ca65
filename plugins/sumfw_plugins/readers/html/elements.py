"""The paragraphs of some HTML, each with the elements around it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import attrs

from sumfw.toolkit.punctuation import ends_sentence

from ..content.formulas import Shift, join_runs, write_mathml
from ..content.markup import is_prose, separate_lines, split_paragraphs
from ..content.structure import (
    MINOR_HEADING,
    Body,
    Cell,
    Paragraph,
    assemble,
    make_code_block,
    make_paragraph,
)
from .parsing import Node
from .rendering import BLOCKS, CONTROL, render_fragment
from .tables import place_cells

_RANKS = {CONTROL: 0} | {f"h{rank}": rank for rank in range(1, 7)}
_SHIFTS: dict[str, Shift] = {"sup": "^", "super": "^", "sub": "_"}
_BOLD = {"b", "strong", "summary"}
_STYLING = {"a", "span", "sub", "sup", *_BOLD}
_SHIFTED = re.compile(r"vertical-align: *(super|sub)|\b(super|sub)script\b")
_CAPTION_NAME = re.compile(r"(?i)caption|credit|copyright")


@attrs.define(eq=False)
class Element:
    """A block, such as a <div>. Inline elements leave no trace but in their paragraph."""

    tag: str
    classes: str
    id: str
    parent: "Element | None"
    tags: tuple[str, ...] = ()
    """Its own tag and those of its ancestors, from the inside out."""
    cell: Cell | None = None
    """The table's cell that it is, or lies in."""
    rank: int = 0
    """The rank of the heading that it is, or lies in."""

    def lineage(self) -> Iterator["Element"]:
        """Yield this element and its ancestors."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


class Found(NamedTuple):
    paragraph: Paragraph
    element: Element
    linked: float
    """The share of its text that is in links. A heading's link to itself is none."""


def index_elements(page: Sequence[Found]) -> dict[Element, list[int]]:
    """Return the indexes of the paragraphs inside each element."""
    inside = defaultdict(list)
    for at, each in enumerate(page):
        for element in each.element.lineage():
            inside[element].append(at)
    return inside


def read_html_body(html: str) -> Body:
    """Return the text and outline of `html`, without code blocks and hidden or struck-out text."""
    return assemble(each.paragraph for each in read_html_paragraphs(html))


def read_html_paragraphs(html: str, *, code: bool = False) -> list[Found]:
    """Return the paragraphs of a fragment of HTML, and with `code` also its code blocks."""
    return find_paragraphs(render_fragment(html), code)


def find_paragraphs(root: Node, code: bool) -> list[Found]:
    """Return the paragraphs of a rendered tree, and with `code` also its code blocks."""
    walker = _Walker(place_cells(root))
    walker.visit(root, _Look())
    walker.end_paragraph()
    return [each for each in walker.found if code or each.paragraph.kind != "code"]


class _Look(NamedTuple):
    """What the inline elements around some words make of them."""

    shift: Shift = ""
    is_bold: bool = False
    link: Node = None


class _Walker:
    """Gathers words as it goes through a tree, and makes a paragraph at each edge of a block."""

    def __init__(self, cells: dict[Node, Cell]) -> None:
        self.found: list[Found] = []
        self._cells = cells
        self._block = Element("", "", "", None)
        self._runs: list[tuple[str, _Look]] = []  # The words of the open paragraph.
        self._icon = ""  # The label of a picture in a cell, by which a price list says yes or no.
        self._follows_picture = False  # Or its caption, with no words since.
        self._numbers: Counter[Element | None] = Counter()  # The last number in each <ol>.
        self._new_item: int | None = None  # The number of an item that has no paragraph yet.

    def visit(self, node: Node, look: _Look) -> None:
        """Read `node` and all that is in it. `look` is that of the words around it."""
        tag = node.tag
        is_caption = tag not in BLOCKS and self._is_caption(node)
        if tag in _STYLING:
            look = self._change_look(node, look)
        if is_block := tag in BLOCKS or is_caption:
            self._open_block(node)
        elif self._block.tag == "td":
            self._icon = node.get("aria-label") or node.get("alt") or self._icon
        if tag == "pre":
            self.found += [Found(each, self._block, 0) for each in _read_pre(node) if each.text]
        elif tag == "math":
            self._add(_read_math(node), look)
        elif tag == "br" and self._runs:
            self._runs.append(("\n", look))
        else:
            self._add(f"“{node.text or ''}" if tag == "q" else node.text, look)
            for child in node:
                self.visit(child, look)
                self._add(child.tail, look)
            if tag == "q":
                self._add("”", look)
        if is_block:
            self._close_block()
        self._follows_picture |= is_caption or tag in ("img", "video")

    def _change_look(self, node: Node, around: _Look) -> _Look:
        """Return the look of the words inside `node`."""
        tag, (shift, is_bold, link) = node.tag, around
        if tag == "a" and (target := node.get("href")) is not None:
            is_anchor = "#" in target and (self._block.rank or CONTROL in self._block.tags)
            link = None if is_anchor else node
        if tag in ("a", "span"):
            found = _SHIFTED.search(f"{node.get('style', '')} {node.get('class', '')}")
            tag = found[1] or found[2] if found else tag
        return _Look(_SHIFTS.get(tag, shift), is_bold or tag in _BOLD, link)

    def _is_caption(self, node: Node) -> bool:
        """Return whether an inline element is a picture's caption, and no part of a sentence."""
        if not _CAPTION_NAME.search(node.get("class", "")):
            return False
        above = "".join(text for text, _ in self._runs[-3:]).strip()
        has_picture = self._follows_picture or node.find(".//img") is not None
        following = (node.tail or "").lstrip()[:1]
        goes_on = following.islower() or following in (",", ":", ";", ")")
        return has_picture and not goes_on and (not above or ends_sentence(above))

    def _add(self, text: str | None, look: _Look) -> None:
        if not text or (text.isspace() and not self._runs):
            return
        if text.isdecimal() and look.link is not None and look.link.get("href").startswith("#"):
            clings = self._runs and re.match(r"[\w.,%]", self._runs[-1][0][-1])
            look = look._replace(shift="^") if clings else look  # The number of a footnote.
        # Two ways to encode an accent must not pass for an edit.
        self._runs.append((unicodedata.normalize("NFC", text.replace("\n", " ")), look))
        self._follows_picture &= text.isspace()

    def _open_block(self, node: Node) -> None:
        self.end_paragraph()
        tag, parent = node.tag, self._block
        cell = None if tag == "table" else self._cells.get(node, parent.cell)
        rank = _RANKS.get(tag, parent.rank)
        names = node.get("class", ""), node.get("id", "")
        self._block = Element(tag, *names, parent, (tag, *parent.tags), cell, rank)
        if tag == "ol" and (first := node.get("start", "")[:4]).isdecimal():
            self._numbers[self._block] = int(first) - 1
        elif tag == "li":
            self._numbers[parent] += parent.tag == "ol"
            self._new_item = self._numbers[parent]

    def _close_block(self) -> None:
        self.end_paragraph()
        if self._block.tag == "li":
            self._new_item = 0
        self._block = self._block.parent or self._block

    def end_paragraph(self) -> None:
        """Make paragraphs of the words that were gathered."""
        if self._icon and not self._runs:
            self._add(self._icon, _Look())
        runs, self._runs, self._icon = self._runs, [], ""
        if not runs:
            return
        size = linked = bold = 0
        for text, look in runs:
            size += (characters := len(text.strip()))
            linked += characters * (look.link is not None)
            bold += characters * look.is_bold
        links = _find_links(runs) if linked else []
        text = join_runs([(text, look.shift) for text, look in runs])
        for made in _make_paragraphs(text, self._block, bold == size):
            if not made.text:
                continue
            if links:
                made = made._replace(links=tuple(link for link in links if link[0] in made.text))
            if self._new_item:
                made = made._replace(number=self._new_item)
            elif self._new_item is None and "li" in self._block.tags:
                made = made._replace(goes_on=True)
            self.found.append(Found(made, self._block, linked / size))
            self._new_item = None


def _find_links(runs: Sequence[tuple[str, _Look]]) -> list[tuple[str, str]]:
    """Return the words and the target of each link."""
    return [
        (words, link.get("href"))
        for link, own in groupby(runs, lambda run: run[1].link)
        if link is not None and (words := " ".join("".join(text for text, _ in own).split()))
    ]


def _make_paragraphs(text: str, block: Element, is_bold: bool) -> Iterator[Paragraph]:
    """Yield the paragraphs of a block's `text`, in which each <br> is a line break."""
    rank, lists = block.rank, block.tags.count("li")
    # In a heading, an item or a cell, one <br> only wraps a line.
    is_one = "\n" not in text or rank or lists or block.cell
    for line in split_paragraphs(text) if is_one else separate_lines(text):
        made = make_paragraph(line, rank, lists, block.cell, bold=is_bold)
        if rank or block.cell:
            yield made
        elif "dt" in block.tags and not lists:
            yield made._replace(kind="heading", level=MINOR_HEADING)
        elif "dd" in block.tags and made.kind != "heading":  # An item is shown with its term.
            yield made._replace(kind="item", level=made.level + 1)
        else:
            yield made


def _read_pre(pre: Node) -> list[Paragraph]:
    """Return a <pre> as a block of code, or as paragraphs if it only holds sentences."""
    from lxml import etree

    pieces: list[str] = []
    for event, node in etree.iterwalk(pre, ("start", "end")):
        # Highlighters put each line in a block of its own.
        is_edge = node.tag in ("div", "p", "li", "tr") and pieces and pieces[-1][-1] != "\n"
        if is_edge or (node.tag, event) == ("br", "start"):
            pieces.append("\n")
        if piece := node.text if event == "start" else node is not pre and node.tail:
            pieces.append(piece)
    text, code = unicodedata.normalize("NFC", "".join(pieces)), pre.find(".//code")
    if code is None and is_prose(text):
        return [*map(make_paragraph, split_paragraphs(text))]
    language = re.search(r"language-([\w+#-]+)", "" if code is None else code.get("class", ""))
    return [make_code_block(text, language[1] if language else "")]


def _read_math(node: Node) -> str:
    """Return the text of a MathML element."""
    parts = [" ".join((node.text or "").split())]
    for child in node:
        parts += _read_math(child), " ".join((child.tail or "").split())
    return write_mathml(node.tag, [*filter(None, parts)])
