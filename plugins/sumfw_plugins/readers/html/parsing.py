"""From HTML to a tree, and the parts of it that CSS selectors name."""

import re
from collections.abc import Iterable, Sequence, Sized
from typing import Any, TypeAlias

import sumfw

from ..content.decoding import decode_html
from ..content.markup import strip_pictures

Node: TypeAlias = Any
"""An element of lxml's, which has no types."""

_DEPTH, _ATTRIBUTES = 500, 1000
_SHORT = 10_000  # So few bytes are parsed quickly, however many attributes they hold.
_CONTROLS = bytes(code for code in range(1, 32) if chr(code) not in "\t\n\r")
_SPACE_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def load_page(source: sumfw.Source) -> Node:
    """Return the root element of the page in `source`."""
    return parse_page(decode_html(source))


def parse_page(html: str) -> Node:
    """Return the root element of `html`."""
    from lxml import etree

    html = re.sub(r"</(?i:body|html)\s*>", " ", strip_pictures(html))  # Browsers read on.
    content = f"{html} ".encode(errors="replace").translate(_SPACE_CONTROLS)
    settings = {"encoding": "utf-8", "huge_tree": True, "remove_comments": True, "remove_pis": True}
    if len(content) > _SHORT or content.count(b"<") > _DEPTH:
        etree.fromstring(content, etree.HTMLParser(target=_Limits(), **settings))
    page = etree.fromstring(content, etree.HTMLParser(**settings))
    return etree.Element("html") if page is None else page


class _Limits:
    """A parser's target that refuses what a tree would cut short, or take minutes to hold."""

    depth = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self.depth += 1
        if self.depth > _DEPTH:
            raise sumfw.UserError(f"its elements are nested deeper than the limit of {_DEPTH}")
        if len(attributes) > _ATTRIBUTES:
            raise sumfw.UserError(f"<{tag:.20}> is over the limit of {_ATTRIBUTES:,} attributes")

    def end(self, _tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass


def join_text(node: Node) -> str:
    """Return all the text inside `node`, as it is written."""
    return "".join(node.itertext())


def erase(node: Node) -> None:
    """Leave nothing of `node` but an empty element of a kind that is never shown."""
    node.clear(keep_tail=True)
    node.tag = "template"


def add_implied_parents(nodes: Iterable[Node], tag: str) -> None:
    """Put each run of siblings in a new element, as a browser puts bare rows in a <tbody>."""
    added = set()
    for node in nodes:
        if (parent := node.getprevious()) not in added:
            node.addprevious(parent := node.makeelement(tag))
            added.add(parent)
        parent.append(node)


def compile_selector(selector: str) -> Any:
    """Return a function that lists the elements of a page that `selector` matches."""
    from lxml.cssselect import CSSSelector, SelectorError

    try:
        return CSSSelector(selector, translator="html")
    except SelectorError as error:
        raise sumfw.UserError(f"{selector!r} is not a CSS selector: {error}") from error


def narrow(page: Node, select: Sequence[str], ignore: Sequence[str]) -> None:
    """Leave in the page's body only what `select` matches, and nothing that `ignore` does."""
    matches = _match_selectors(page, [*select, *ignore])
    if missed := [selector for selector in select if not matches[selector]]:
        raise sumfw.UserError(f"nothing on the page matches the selector {missed[0]!r}")
    chosen = {node for selector in select for node in matches[selector]}
    body = page.find("body")
    if select and body is not None and chosen.isdisjoint([page, body]):
        parts = [n for n in body.iter() if n in chosen and chosen.isdisjoint(n.iterancestors())]
        body.clear()
        for part in parts:
            body.append(frame := page.makeelement("div"))
            frame.append(part)
            part.tail = None
    for selector in ignore:
        for node in matches[selector]:
            erase(node)


def _match_selectors(page: Node, selectors: Sequence[str]) -> dict[str, list[Node]]:
    """Return each selector's matches, with or without the <tbody> that a browser would add."""
    as_written = {selector: compile_selector(selector)(page) for selector in selectors}
    if selectors:
        add_implied_parents(page.xpath("//table/tr"), "tbody")
    return {each: compile_selector(each)(page) or as_written[each] for each in selectors}
