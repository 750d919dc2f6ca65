"""Cards: small boxes side by side, each about one thing. No line may seem to belong to the next."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from sumfw.toolkit.punctuation import ends_sentence

from ..content.structure import Cell, Paragraph
from .elements import Element, Found, index_elements

Boxes = dict[Element, list[int]]

_CARD_LINES, _CARD_WORDS = range(2, 5), 6  # The lines of a card, and the most words of one.
_BADGES = 3  # The most lines above a card's heading.


def arrange_cards(page: Sequence[Found]) -> dict[int, Found]:
    """Return the paragraphs by their indexes, in the order in which they are best compared."""
    boxes = index_elements(page)
    marked = _mark_rows(page, boxes)
    return {at: marked[at] for at in _order_badges(marked, boxes)}


def _order_badges(page: Sequence[Found], boxes: Boxes) -> list[int]:
    """Return the indexes of `page`, with each card's heading before the badges above it.

    A badge such as "Sold out" would otherwise stand under the heading of the card before. A long
    line is a badge too, if a card beside it has a short one in that place.
    """
    series: dict[object, list[range]] = defaultdict(list)
    for element, places in boxes.items():
        if len(headings := [at for at in places if page[at].paragraph.title]) == 1:
            kind = element.parent, element.tag, element.classes.partition(" ")[0]
            series[kind].append(range(places[0], headings[0]))
    place: dict[int, float] = {}  # For a heading that moves: just before its first badge.
    for alike in (each for each in series.values() if each[1:]):
        tops = [top for top in alike if 0 < len(top) <= _BADGES]
        sizes = {len(top) for top in tops if all(_is_badge(page[at]) for at in top)}
        place |= {top.stop: top.start - 0.5 for top in tops if len(top) in sizes}
    return sorted(range(len(page)), key=lambda at: place.get(at, at))


def _is_badge(line: Found) -> bool:
    return _is_short(line) and not line.paragraph.cell and line.paragraph.kind != "code"


def _mark_rows(page: Sequence[Found], boxes: Boxes) -> list[Found]:
    """Return `page` with each card as a table's row, so that no state joins the wrong name.

    A card is a box of a few lines, beside other boxes with as many. Its row is the short lines
    that open it. The card with most decides for all, so that a row stays when its state grows long.
    """
    series: dict[object, list[list[int]]] = defaultdict(list)
    for element, places in boxes.items():
        if len(places) in _CARD_LINES and _may_be_card([page[at] for at in places]):
            series[element.parent, element.tag, len(places)].append(places)
    marked = list(page)
    cards: list[list[int]] = []
    for alike in series.values():
        size = max(len([*takewhile(lambda at: _is_short(page[at]), card)]) for card in alike)
        if alike[1:] and size > 1:
            cards += (card[:size] for card in alike)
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
