"""Changes to a tree that leave only what a browser would show."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sumfw
from sumfw.toolkit.punctuation import ends_sentence

from .parsing import Node, compile_selector, erase, join_text, parse_page

CONTROL = "sumfw-control"
"""The tag that is given to a button, a form's field or a drawing outside any sentence."""

BLOCKS = frozenset(
    f"{CONTROL} address article aside blockquote body caption center dd details div dl dt"
    " figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section"
    " summary table td th tr ul".split()
)
_UNSEEN = frozenset(
    "del iframe noscript rp rt s script select strike style svg template textarea title".split()  # noqa: SIM905
)
_TAG = re.compile(r"</?([A-Za-z][\w:-]*+)[^<>]*>")

_NO_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml refuses to store these.
_STRUCK = re.compile(r"(?i)text-decoration(?:-line)?\s*:[^;]*line-through")
_STRUCK_CLASSES = {"line-through", "text-decoration-line-through"}  # Tailwind's and Bootstrap's.
_RULES = 100  # Of a style sheet. Each one costs a search of the page.
_NO_HEIGHT = re.compile(r"(?<![\w-])(?:max-)?height:0(?![.\d])")
_FOLDED_NAME = re.compile(r"(?i)more|spoiler|collaps|expand|toggle")
_UNFOLD_LABEL = re.compile(r"(?i)\W*(?:(?:read|show|see) more|(?:continue|keep) reading)\W*$")
_HIDING_CLASSES = {"hidden", "hide", "noprint", "d-none"}
_ICON_NAME = re.compile(r"icon|material-symbols|katex-html")
_SCREEN_READER_NAME = re.compile(r"sr-only|visually-?hidden|screen-reader")
_MENU_ROLES = {"navigation", "contentinfo", "dialog", "search", "menu"}
_LABELS = ("a", "b", "button", "em", "label", "small", "span", "strong", "time")
_TEXT_ABOVE = "preceding::text()[normalize-space(translate(., '\xa0\u200c', ''))][1]"
# The marks of footnotes, and the signs with which a heading links to itself.
_LINK_MARKS = """//sup[.//a[starts-with(@href, '#')]]
    | //a[starts-with(@href, '#')][.='#' or .='¶' or (sup and not(text()[normalize-space()]))]"""
# A button in a sentence is one of its words, and one that is all of a heading opens a section.
_LONE_BUTTONS = """//button[not(parent::h2 or parent::h3 or parent::h4 or parent::dt)]
    [not(preceding-sibling::text()[normalize-space()]
         and following-sibling::text()[normalize-space()])]"""


def render_fragment(html: str) -> Node:
    """Return the tree of a feed's entry, a mail or a field, less what is hidden or struck out."""
    try:
        root = parse_page(f"<body>{html}")
    except sumfw.UserError:  # One entry whose tags are never closed must not cost the whole feed.
        root = parse_page(f"<body>{_TAG.sub(_flatten_tag, html)}")
    apply_style_sheets(root)
    _remove_unseen(root)
    lowered = html.lower()
    if any(sign in lowered for sign in ("style", "hidden", "line-through")):  # Most have none.
        _empty_struck(root)
        for node in root.xpath("//body//*[@hidden or @style]"):
            if _is_hidden_for_good(node):
                erase(node)
    return root


def _flatten_tag(tag: re.Match[str]) -> str:
    """Return what stands for a tag in HTML that is read without its nesting."""
    name = tag[1].lower()
    return "<br><br>" if name in BLOCKS else tag[0] if name in ("br", *_UNSEEN) else ""


def _is_hidden_for_good(node: Node) -> bool:
    """Return whether an element of a fragment is hidden, and no click on its site would show it."""
    style = _read_style(node)
    is_flat = "overflow:hidden" in style and _NO_HEIGHT.search(style)
    if not (_is_undisplayed(node) or is_flat or "visibility:hidden" in style):
        return False
    # A script finds what it unfolds by an id. A newsletter's preview stands above all text.
    return not (_has_folded_name(node) or (node.get("id") and node.xpath(_TEXT_ABOVE)))


def render_page(page: Node, task_boxes: bool) -> None:
    """Remove what is hidden or struck out, and spell out what is shown by other means than text."""
    for node in page.xpath("//body//*[@hidden or @style]"):
        if _is_undisplayed(node) and not _is_revealed(node):
            erase(node)
        elif _is_invisible(node) and not _is_revealed(node):
            _replace_content(node, " ")  # It keeps its room, such as its column in a table.
    for node in page.xpath("//body//*[@class or @aria-hidden]"):
        if _is_ornament(node) and next(node.iter(*BLOCKS), None) is None:
            _replace_content(node, "")
    for node in page.xpath("//*[@role] | //dialog"):
        if node.get("role", node.tag) in _MENU_ROLES:
            node.tag = "nav"
    for node in page.xpath("//noscript[.//p] | //legend"):
        node.tag = "div"
    for node in page.xpath(_LINK_MARKS):
        erase(node)
    _mark_controls(page, task_boxes)
    _remove_unseen(page)
    _empty_struck(page)
    _space_labels(page)


def _remove_unseen(root: Node) -> None:
    """Remove the elements whose tag is never shown."""
    from lxml import etree

    etree.strip_elements(root, *_UNSEEN, with_tail=False)


def _empty_struck(root: Node) -> None:
    for node in root.xpath("//*[@style or contains(@class, 'line-through')]"):
        classes = node.get("class", "").split()
        if _STRUCK.search(_read_style(node)) or _STRUCK_CLASSES.intersection(classes):
            _replace_content(node, "")  # A struck-out cell still fills its column.


def _replace_content(node: Node, text: str) -> None:
    node.text = _NO_XML.sub("", text)
    del node[:]


def _read_style(node: Node) -> str:
    return "".join(node.get("style", "").lower().split())


def _is_undisplayed(node: Node) -> bool:
    return "hidden" in node.attrib or "display:none" in _read_style(node)


def _is_invisible(node: Node) -> bool:
    return "visibility:hidden" in _read_style(node) and not any(
        "visibility:visible" in _read_style(inner) for inner in node.iter()
    )


def _is_revealed(node: Node) -> bool:
    """Return whether a hidden element is a click away, or is a page that a script will show."""
    return (
        node.get("role") in ("tabpanel", "region")
        or node.get("hidden") == "until-found"
        or next(node.iter("article", "main", "h1"), None) is not None
        or (_has_folded_name(node) and ends_sentence(join_text(node).strip()))
        or any(_UNFOLD_LABEL.match(join_text(each)) for each in _find_neighbours(node))
    )


def _has_folded_name(node: Node) -> bool:
    return bool(_FOLDED_NAME.search(f"{node.get('id', '')} {node.get('class', '')}"))


def _find_neighbours(node: Node) -> list[Node]:
    return [each for each in (node.getprevious(), node.getnext()) if each is not None]


def _is_ornament(node: Node) -> bool:
    """Return whether this is an icon, a copy of a screen reader's text, or hidden by its class."""
    classes = node.get("class", "")
    if not _HIDING_CLASSES.isdisjoint(classes.split()):
        return not re.search(":|d-..-", classes)  # "hidden md:inline" hides only on a small screen.
    return node.get("aria-hidden") == "true" and bool(
        _ICON_NAME.search(classes)
        or not any(map(str.isalnum, join_text(node)))
        or any(_SCREEN_READER_NAME.search(n.get("class", "")) for n in _find_neighbours(node))
    )


def _mark_controls(page: Node, task_boxes: bool) -> None:
    """Make a `CONTROL` of each button, field and drawing, with the words that it shows."""
    for node in page.xpath("//svg[.//text]"):
        node.tag = CONTROL
        _replace_content(node, " ".join(map(join_text, node.iter("text"))))
    for node in [*page.iter("select", "textarea", "option"), *page.xpath(_LONE_BUTTONS)]:
        node.tag = CONTROL
    for node in page.xpath("//input[@type]"):
        if (kind := node.get("type").lower()) in ("submit", "button", "reset"):
            node.tag = CONTROL
            _replace_content(node, node.get("value", ""))
        # A box with no words beside it only opens a menu.
        elif kind == "checkbox" and task_boxes and join_text(node.getparent()).strip():
            node.text = " ☑ " if "checked" in node.attrib else " ☐ "


def _space_labels(page: Node) -> None:
    """Put a space between a name and its badge, which only a style sheet sets apart."""
    for right in page.iter(*_LABELS):
        left = right.getprevious()
        if left is None or left.tail or left.tag in BLOCKS:
            continue
        joint = join_text(left)[-1:] + join_text(right)[:1]
        if re.fullmatch(r"[^\W_A-Z][A-Z$€£]|[^\W\d_]\d", joint) or left.tag == right.tag == "a":
            left.tail = " "


def apply_style_sheets(page: Node) -> None:
    """Mark the elements that the page's own <style> strikes out, where no rule may undo that."""
    styles = (node for node in page.iter("style") if node.get("media", "all") in ("all", "screen"))
    sheet = "".join(map(join_text, styles))
    if "line-through" not in sheet:
        return
    rules = [rule for rule in _parse_rules(sheet) if "text-decoration" in rule[1]]
    striking = [selector for selector, style in rules if _STRUCK.search(style)]
    # A rule for a bare tag, such as "a", is weaker than any that names a class or an id.
    undoing = [s for s, style in rules if {".", "#"} & set(s) and not _STRUCK.search(style)]
    struck = _match_rules(page, striking)
    for node in struck and struck - _match_rules(page, undoing):
        if "text-decoration" not in _read_style(node):
            node.set("class", _NO_XML.sub("", f"{node.get('class', '')} line-through"))


def _parse_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Yield the selector and declarations of each rule outside any condition such as @media."""
    depth = 0
    for piece in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet).split("}"):
        *openings, declarations = piece.split("{")
        if not depth and len(openings) == 1:
            yield openings[0].rpartition(";")[2].strip(), declarations
        depth = max(0, depth + len(openings) - 1)


def _match_rules(page: Node, selectors: Sequence[str]) -> set[Node]:
    found: set[Node] = set()
    for selector in selectors[:_RULES]:
        with suppress(sumfw.UserError, SyntaxError, RecursionError):
            found.update(compile_selector(selector)(page))
    return found
