"""The parts of a page that its markup sets apart: menus, footers and the like."""

import re
from collections.abc import Mapping, Set
from functools import lru_cache
from itertools import takewhile

from ..content.structure import Paragraph
from .elements import Element, Found

_NAMES = re.compile(
    r"""(?x) (?<![a-z]) ( ads? | advert\w* | author | banner | bio | breadcrumbs? | byline | caption
    | comment(?:s|list)? | consent | cookies? | copyright | credits? | dialog | footer | gallery
    | login | menu | meta | modal | nav\w* | newsletter | pagination | popular | popup | promo
    | recommended | related\w* | respond | share\w* | sharing | sidebar | social | subscribe | tags
    | toc | trending | (?<!elementor-)widget ) (?![a-z])"""
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEVER_CONTENT = re.compile(r"(?i)(?<![a-z])(?:ads?|advert\w*|consent|cookie-\w+)(?![a-z])")


def find_furniture_names(element: Element, by_id: bool = True) -> set[str]:
    """Return the words in its classes, id or tag by which `element` calls itself furniture."""
    if element.tag in ("article", "main", "body"):  # Their classes describe the story.
        return {"comment"}.intersection(element.classes.split())
    names = set(_list_names(f"{element.classes} {element.id if by_id else ''}"))
    if "hidden" in element.classes.split() and ":" not in element.classes:
        names.add("hidden")  # But "hidden md:block" hides only on a small screen.
    return names | ({element.tag} & {"form"})


@lru_cache(maxsize=1024)  # A page has few names, and each is asked about for every paragraph.
def _list_names(words: str) -> tuple[str, ...]:
    return tuple(_NAMES.findall(_CAMEL_HUMP.sub(" ", words).lower()))


def split_furniture(
    page: Mapping[int, Found], article: Set[int]
) -> tuple[list[Paragraph], list[Paragraph]]:
    """Return the main content, which includes all of the `article`, and the furniture.

    A name that the article's own boxes bear, such as "widget", says nothing on this page.
    """
    main: list[Paragraph] = []
    furniture: list[Paragraph] = []
    holders = {element for at in article for element in page[at].element.lineage()}
    harmless = {name for element in holders for name in find_furniture_names(element)}
    for at, each in page.items():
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
