"""The parts of a page that its markup sets apart: menus, footers and the like, and cards."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import takewhile

from sumfw.toolkit.punctuation import ends_sentence

from ..content.structure import Cell, Paragraph
from .elements import Element, Found, index_elements

_NAMES = re.compile(
    r"""(?x) (?<![a-z]) ( ads? | advert\w* | author | banner | bio | breadcrumbs? | byline | caption
    | comment(?:s|list)? | consent | cookies? | copyright | credits? | dialog | footer | gallery
    | login | menu | meta | modal | nav\w* | newsletter | pagination | popular | popup | promo
    | recommended | related\w* | respond | share\w* | sharing | sidebar | social | subscribe | tags
    | toc | trending | (?<!elementor-)widget ) (?![a-z])"""
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEVER_CONTENT = re.compile(r"(?i)(?<![a-z])(?:ads?|advert\w*|consent|cookie-\w+)(?![a-z])")
_CARD_LINES, _CARD_WORDS = range(2, 5), 6  # The lines of a card, and the most words of one.


def find_furniture_names(element: Element, by_id: bool = True) -> set[str]:
    """Return the words in its classes, id or tag by which `element` calls itself furniture."""
    if element.tag in ("article", "main", "body"):  # Their classes describe the story.
        return {"comment"}.intersection(element.classes.split())
    words = _CAMEL_HUMP.sub(" ", f"{element.classes} {element.id if by_id else ''}")
    names = set(_NAMES.findall(words.lower()))
    if "hidden" in element.classes.split() and ":" not in element.classes:
        names.add("hidden")  # But "hidden md:block" hides only on a small screen.
    return names | ({element.tag} & {"form"})


def split_furniture(
    page: Sequence[Found], article: Set[int]
) -> tuple[list[Paragraph], list[Paragraph]]:
    """Return the main content, which includes all of the `article`, and the furniture.

    A name that the article's own boxes bear, such as "widget", says nothing on this page.
    """
    main: list[Paragraph] = []
    furniture: list[Paragraph] = []
    holders = {element for at in article for element in page[at].element.lineage()}
    harmless = {name for element in holders for name in find_furniture_names(element)}
    for at, each in enumerate(page):
        is_main = at in article or not _is_furniture(each, harmless)
        (main if is_main else furniture).append(each.paragraph)
    return (main, furniture) if main else (furniture, [])


def _is_furniture(each: Found, harmless: Set[str]) -> bool:
    """Return whether a paragraph is in a menu, an advertisement or the frame of the page."""
    boxes = [*takewhile(lambda box: box.tag not in ("main", "body"), each.element.lineage())]
    names = " ".join(f"{box.classes} {box.id}" for box in boxes if box.tag != "article")
    if any(box.tag == "nav" for box in boxes) or _NEVER_CONTENT.search(names):
        return True
    if "main" in each.element.tags:  # Here a header or a footer belongs to the text.
        return False
    is_edge = False  # The links of a header or a sidebar are furniture, but a notice in it is not.
    for box in reversed(boxes):
        if box.tag == "article" and not is_edge:
            return False
        if "footer" in (box.tag, box.id, box.classes):
            return True
        is_edge |= box.tag in ("header", "aside") or bool(find_furniture_names(box) - harmless)
    is_in_row = each.element.tag in ("td", "th")  # Its row must not lose it.
    return is_edge and each.linked > 0.5 and not is_in_row


def mark_cards(page: Sequence[Found]) -> list[Found]:
    """Return `page` with each card as a table's row, so that no state joins the wrong name.

    A card is a box of a few lines, beside other boxes with as many. One of them that has only
    short lines decides for all, so that a card stays a row when its state grows long.
    """
    series: dict[object, list[list[int]]] = defaultdict(list)
    for element, places in index_elements(page).items():
        if len(places) in _CARD_LINES and _may_be_card([page[at] for at in places]):
            series[element.parent, element.tag, len(places)].append(places)
    marked = list(page)
    cards: list[list[int]] = []
    for alike in series.values():
        if alike[1:] and any(all(_is_short(page[at]) for at in card) for card in alike):
            cards += alike
    for card in sorted(cards, key=len, reverse=True):  # Of two nested cards, the inner one counts.
        for column, at in enumerate(card):
            old, cell = page[at].paragraph, Cell(tuple(card), 0, column)
            new = Paragraph(old.text.removeprefix("• "), cell=cell, links=old.links)
            marked[at] = page[at]._replace(paragraph=new)
    return marked


def _may_be_card(lines: Sequence[Found]) -> bool:
    """Return whether one line may be a name, and no heading, list or table ties them together."""
    is_list = sum(each.element.tag == "li" for each in lines) > 1
    if is_list or lines[0].paragraph.title or all(each.linked for each in lines):
        return False
    is_plain = not any(each.paragraph.cell or each.paragraph.kind == "code" for each in lines)
    return is_plain and any(map(_is_short, lines))


def _is_short(line: Found) -> bool:
    text = line.paragraph.text
    return text.count(" ") < _CARD_WORDS and not ends_sentence(text)
