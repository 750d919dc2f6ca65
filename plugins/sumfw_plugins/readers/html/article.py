"""Which paragraphs of a page are its article.

Paragraphs whose elements are nested alike form a group, and the group with most prose is the
article's core. The article is that core and the text around it, as far out as prose outweighs
menus, teasers and labels. Only markup and the shape of the text count, never its wording.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

from sumfw.toolkit.punctuation import ends_sentence

from ..content.structure import MINOR_HEADING
from .elements import Element, Found, index_elements
from .furniture import find_furniture_names
from .rendering import CONTROL

_NO_CONTENT = {"nav", "footer", "figcaption", CONTROL}
_CONTENT = {"article", "main"}
_INSIDE_TEXT = {"blockquote", "dd", "dl", "li", "ol", "p", "table", "td", "tr", "ul"}
_LONG_FURNITURE = ("comment", "consent", "cookie", "nav")
_LONG = 60  # The characters of a paragraph that is prose even without a stop.
_HEADLINE = 12  # The fewest characters of a teaser's link. A version or a plan has a shorter name.
_CARD = 6  # The most paragraphs of a teaser, or of a plan in a price list.
_DOUBT = 0.2  # The weight of prose for each sign that it is not the article.
_SAMPLE = 20  # The items of a list by which it is judged.


def find_article(page: Sequence[Found], title: str | None, with_extras: bool) -> list[int]:
    """Return the indexes of the article's paragraphs. The extras are its code and its asides."""
    places = [at for at, each in enumerate(page) if _may_be_content(each, with_extras)]
    layout = _Layout([page[at] for at in places], title)
    return [places[at] for at in layout.find_article()]


def _may_be_content(each: Found, with_extras: bool) -> bool:
    tags = set(each.element.tags)
    if "aside" in tags and tags.isdisjoint(_CONTENT):
        return False
    if "figure" in tags and tags.isdisjoint(["blockquote", "pre", "table"]):
        return False
    is_extra = each.paragraph.kind == "code" or "aside" in tags
    return tags.isdisjoint(_NO_CONTENT) and (with_extras or not is_extra)


class _Layout:
    """The paragraphs of a page, and what the elements around them say about each."""

    def __init__(self, page: Sequence[Found], title: str | None) -> None:
        self._page, self._title = page, title
        self._prose = [*map(_count_prose, page)]
        self._inside = index_elements(page)
        self._names = self._find_names()
        self._cards = [element for element in self._inside if self._is_teaser(element)]
        self._teasers = {at for card in self._cards for at in self._inside[card]}

    def find_article(self) -> Sequence[int]:
        """Return the indexes of the article's paragraphs."""
        everything = range(len(self._page))
        if not (core := self._find_core()):
            return [at for at in everything if not self._is_menu(at, None)] or everything
        body = self._find_holders(_find_box(self._page[core[0]].element), core)[0]
        marked, top = _find_marked(body) or body, self._find_headline(core[-1])
        heads = [] if top is None else [top]
        own = marked if marked.tag == "article" else body
        dropped = {at for at in everything if self._is_menu(at, own)}
        dropped |= self._find_teasers(core, body) | self._find_furniture(heads, core)

        # The frame holds the body and headline, and reaches out while that adds enough prose.
        start = 0 if top is None else top - 1
        text = {at for at in everything if at >= start and self._is_text(at)} - dropped
        frames = self._find_holders(marked, heads)
        frame = max(frames, key=lambda element: self._score_frame(element, start, text))
        framed = set(self._inside[frame]) - dropped
        kept = framed.intersection(self._inside[body])
        # A price list or a status page has no body that stands out, and its labels are content.
        stands_out = 2 * self._count_characters(kept) >= self._count_characters(framed)
        kept |= framed & text if stands_out else framed
        return self._drop_empty_headings(sorted(kept.union(heads)), top)

    def _find_core(self) -> list[int]:
        """Return the group of paragraphs with most prose, discounted by signs against it."""
        top = self._find_headline(len(self._page))
        trusted = set() if top is None else set(self._page[top].element.lineage())
        story = None if top is None else _find_marked(self._page[top].element)
        within = set(self._inside[story] if story else range(len(self._page)))
        scores: dict[object, float] = defaultdict(float)
        groups: dict[object, list[int]] = defaultdict(list)
        for at, each in enumerate(self._page):
            if self._prose[at]:
                box, around = _find_box(each.element), set(each.element.lineage())
                names = frozenset(name for element in around for name in self._names[element])
                shape = box.tags, box.classes.partition(" ")[0], names
                doubts = sum(bool(self._names[element]) for element in around - trusted)
                doubts += (at in self._teasers) + (at < (top or 0) or at not in within)
                scores[shape] += self._prose[at] * _DOUBT**doubts
                groups[shape].append(at)
        return groups[max(scores, key=scores.__getitem__)] if scores else []

    def _find_holders(self, element: Element, places: Sequence[int]) -> list[Element]:
        """Return those of `element` and its ancestors that hold all of `places`."""
        return [each for each in element.lineage() if set(places).issubset(self._inside[each])]

    def _find_headline(self, end: int) -> int | None:
        """Return the heading that is the page's title, or else its last <h1> that is no link."""

        def rank(at: int) -> tuple[bool, bool]:
            paragraph, element, linked = self._page[at]
            return paragraph.title == self._title, element.tag == "h1" and not linked

        headings = [at for at in range(end) if self._page[at].paragraph.title and any(rank(at))]
        return max(reversed(headings), key=rank, default=None)

    def _score_frame(self, element: Element, start: int, text: Set[int]) -> float:
        """Return the characters of prose in `element` from `start` on, less those of non-text."""
        places = [at for at in self._inside[element] if at >= start]
        prose = sum(self._prose[at] for at in places if at in text)
        return prose - self._count_characters(at for at in places if at not in text)

    def _find_names(self) -> dict[Element, set[str]]:
        """Return the words by which each element calls itself furniture.

        Among many sections, an id is only an anchor: terms may well have one on cookies.
        """
        headed = (each.element.parent for each in self._page if each.paragraph.title)
        sections = Counter((e.parent, e.tag, e.classes) for e in set(headed) if e and e.id)
        return {
            e: find_furniture_names(e, by_id=sections[e.parent, e.tag, e.classes] < 3)
            for e in self._inside
        }

    def _find_furniture(self, heads: list[int], core: list[int]) -> set[int]:
        """Return what lies in boxes that are named as furniture.

        A name says nothing if the headline or the core bears it too. Nor does it on a box that has
        more prose than the core, unless it is one of those that often do.
        """
        holders = {element for at in heads + core for element in self._page[at].element.lineage()}
        harmless = {name for element in holders for name in self._names[element]}
        found, size = set(), sum(self._prose[at] for at in core)
        for box, names in self._names.items():
            if names - harmless:
                may_be_long = any(name.startswith(_LONG_FURNITURE) for name in names)
                if may_be_long or sum(self._prose[at] for at in self._inside[box]) <= size:
                    found.update(self._inside[box])
        return found

    def _is_teaser(self, element: Element) -> bool:
        """Return whether this holds one blurb, with a linked headline or a link to its story."""
        places = self._inside[element]
        blurbs = [at for at in places[: _CARD + 1] if self._prose[at]]
        if len(places) > _CARD or len(blurbs) != 1:
            return False
        card = [self._page[at] for at in places]
        if any(each.element.tag == "h1" or each.paragraph.cell for each in card):
            return False
        above = card[: blurbs[0] - places[0]]
        if any(each.linked > 0.9 and len(each.paragraph.text) >= _HEADLINE for each in above):
            return True
        return len(card) == 3 and bool(card[0].paragraph.title) and card[2].linked > 0.9

    def _find_teasers(self, core: Sequence[int], body: Element) -> set[int]:
        """Return the teasers for other stories. Those of an index or a top ten are its content."""
        if self._teasers.issuperset(core):
            return set()
        listed = [card for card in self._cards if _find_box(card) is body]
        return self._teasers - {at for card in listed if listed[1:] for at in self._inside[card]}

    def _is_menu(self, at: int, story: Element | None) -> bool:
        """Return whether this is a link by itself, and not in a list that `story` introduces."""
        paragraph, element, _ = each = self._page[at]
        if not _is_link(each) or paragraph.title or paragraph.cell:
            return False
        if paragraph.kind != "item" or not element.parent:
            return True
        items = self._inside[element.parent]
        if items[0] and story and story in element.lineage():
            above, _, linked = self._page[items[0] - 1]
            if not linked and (above.kind == "heading" or above.text.endswith((":", "："))):
                return False
        return all(_is_link(self._page[item]) for item in items[:_SAMPLE])

    def _is_text(self, at: int) -> bool:
        """Return whether this is more than a stray label. A price under its plan's heading is."""
        paragraph, element, _ = self._page[at]
        box = self._inside[element.parent or element]
        is_titled = len(box) <= _CARD and self._page[box[0]].paragraph.title
        is_outlined = paragraph.title or paragraph.cell or paragraph.kind in ("item", "code")
        return bool(self._prose[at] or is_outlined or is_titled)

    def _count_characters(self, places: Iterable[int]) -> int:
        return sum(len(self._page[at].paragraph.text) for at in places)

    def _drop_empty_headings(self, places: Sequence[int], top: int | None) -> list[int]:
        """Return `places` without the headings of what was left out."""
        kept: list[int] = []
        below = 0  # The rank of what follows. Text ranks below every heading.
        for at in reversed(places):
            paragraph = self._page[at].paragraph
            rank = paragraph.level if paragraph.title and not paragraph.cell else MINOR_HEADING
            if rank == MINOR_HEADING or rank < below or at == top or self._prose[at]:
                kept.append(at)
                below = rank
        return kept[::-1]


def _count_prose(each: Found) -> float:
    """Return the characters of running text outside links, or 0 for a label, a heading or code."""
    paragraph, _, linked = each
    is_long = len(paragraph.text) >= _LONG
    if paragraph.kind == "heading":  # Some pages set whole paragraphs as headings.
        is_prose = is_long and paragraph.level > 1 and paragraph.title.endswith(".")
    else:
        is_prose = paragraph.kind != "code" and (is_long or ends_sentence(paragraph.text))
    return len(paragraph.text) * (1 - linked) if is_prose and linked < 0.5 else 0


def _is_link(each: Found) -> bool:
    """Return whether this is no more than a link. Few words of its own make an item or sentence."""
    is_statement = each.paragraph.kind == "item" or ends_sentence(each.paragraph.text)
    return each.linked > (0.9 if is_statement else 0.5)


def _find_box(element: Element) -> Element:
    """Return the element around a paragraph and its neighbours, outside any list or table."""
    box = element.parent or element
    while box.tag in _INSIDE_TEXT and box.parent:
        box = box.parent
    return box


def _find_marked(element: Element) -> Element | None:
    """Return the nearest <article> or <main> around `element`."""
    return next((each for each in element.lineage() if each.tag in _CONTENT), None)
