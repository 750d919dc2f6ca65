"""Which paragraphs of a page are its article.

Paragraphs whose elements are nested alike form a group, and the group with most prose is the
article's core. The article is that core and the text around it, as far out as prose outweighs
menus, teasers and labels. Only markup and the shape of the text count, never its wording.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from string import digits

from sumfw.toolkit.punctuation import ends_sentence

from ..content.structure import MINOR_HEADING
from .elements import Element, Found, index_elements
from .furniture import find_furniture_names
from .rendering import CONTROL

_NO_CONTENT = {"nav", "footer", "figcaption", CONTROL}
_CONTENT = {"article", "main"}
_INSIDE_TEXT = {"blockquote", "dd", "dl", "li", "ol", "p", "table", "td", "tr", "ul"}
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
        # Among many sections, an id is only an anchor: terms may well have one on cookies.
        sections = Counter(map(_describe_siblings, filter(self._is_section, self._inside)))
        self._names = {
            e: find_furniture_names(e, sections[_describe_siblings(e)] < 3) for e in self._inside
        }
        self._cards = [element for element in self._inside if self._is_teaser(element)]
        self._teasers = {at for card in self._cards for at in self._inside[card]}

    def find_article(self) -> Sequence[int]:
        """Return the indexes of the article's paragraphs."""
        everything = range(len(self._page))
        if not (core := self._find_core()):
            return [at for at in everything if not self._is_menu(at)] or everything
        top = self._find_headline(core[-1])
        heads = [] if top is None else [top]
        body = _find_common([_find_box(self._page[at].element) for at in core])
        story = _find_common([_find_marked(body) or body, *(self._page[i].element for i in heads)])
        dropped = self._find_menus(body) | self._find_teasers(core, body)
        dropped |= self._find_furniture(heads, core, story)

        # The frame is the story, or an element around it that adds more prose than clutter.
        start = 0 if top is None else top - 1
        text = {at for at in everything if at >= start and self._is_text(at)} - dropped
        frame = max(story.lineage(), key=lambda element: self._score_frame(element, start, text))
        framed = set(self._inside[frame]) - dropped
        kept = framed.intersection(self._inside[body])
        # A price list or a status page has no body that stands out, and its labels are content.
        kept |= framed & text if self._dominates(kept, framed) else framed
        return self._drop_empty_headings(sorted(kept.union(heads)), top)

    def _score_frame(self, element: Element, start: int, text: Set[int]) -> float:
        """Return the characters of prose in `element` from `start` on, less those of non-text."""
        places = [at for at in self._inside[element] if at >= start]
        prose = sum(self._prose[at] for at in places if at in text)
        return prose - self._count_characters(at for at in places if at not in text)

    def _find_furniture(self, heads: list[int], core: list[int], story: Element) -> set[int]:
        """Return what lies in boxes that are named as furniture.

        A name says nothing if the headline or the core bears it too. Nor does it on a box in the
        `story` that has more prose than the core, though readers' comments often do.
        """
        holders = {element for at in heads + core for element in self._page[at].element.lineage()}
        harmless = {name for element in holders for name in self._names[element]}
        found, size = set(), sum(self._prose[at] for at in core)
        for box, names in self._names.items():
            if names - harmless:
                is_larger = sum(self._prose[at] for at in self._inside[box]) > size
                is_comments = any(name.startswith("comment") for name in names)
                if is_comments or not (is_larger and story in box.lineage()):
                    found.update(self._inside[box])
        return found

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
                shape = tuple(map(self._describe, _find_box(each.element).lineage()))
                doubts = sum(bool(self._names[e]) for e in {*each.element.lineage()} - trusted)
                doubts += (at in self._teasers) + (at < (top or 0) or at not in within)
                scores[shape] += self._prose[at] * _DOUBT**doubts
                groups[shape].append(at)
        return groups[max(scores, key=scores.__getitem__)] if scores else []

    def _describe(self, element: Element) -> tuple[str, str, bool]:
        """Return what the elements of one kind share. Further classes and numbers only vary it."""
        return (
            element.tag,
            element.classes.partition(" ")[0].rstrip(digits),
            not self._names[element],
        )

    def _find_headline(self, end: int) -> int | None:
        """Return the heading that is the page's title, or else its last <h1> that is no link."""

        def rank(at: int) -> tuple[bool, bool]:
            paragraph, element, linked = self._page[at]
            return paragraph.title == self._title, element.tag == "h1" and not linked

        headings = [at for at in range(end) if self._page[at].paragraph.title and any(rank(at))]
        return max(reversed(headings), key=rank, default=None)

    def _is_section(self, element: Element) -> bool:
        first = self._page[self._inside[element][0]]
        return bool(element.id and first.paragraph.title and first.element.parent is element)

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

    def _find_menus(self, body: Element) -> set[int]:
        """Return the links that stand by themselves, but for the lists that the article offers."""
        menus = set(filter(self._is_menu, range(len(self._page))))
        inside, marked = self._inside[body], _find_marked(body)
        if marked and marked.tag == "article":
            if self._dominates(menus.intersection(inside), inside):  # It is a list of links.
                menus.difference_update(inside)
            inside = self._inside[marked]
        return menus - {at for at in menus.intersection(inside) if self._is_headed(at)}

    def _is_menu(self, at: int) -> bool:
        """Return whether this is a link by itself, and not in a list that a sentence introduces."""
        each = self._page[at]
        if not _is_link(each) or each.paragraph.title or each.paragraph.cell:
            return False
        if each.paragraph.kind != "item" or not each.element.parent:
            return True
        items = self._inside[each.element.parent]
        above = self._page[items[0] - 1].paragraph.text
        is_introduced = above.endswith((":", "：")) and above.count(" ") > 1
        return not is_introduced and all(_is_link(self._page[item]) for item in items[:_SAMPLE])

    def _is_headed(self, at: int) -> bool:
        """Return whether this is an item of a list that stands right below a section's heading."""
        paragraph, element, _ = self._page[at]
        if paragraph.kind != "item" or not (first := self._inside[element.parent or element][0]):
            return False
        above = self._page[first - 1]
        return above.paragraph.kind == "heading" and above.paragraph.level > 1 and not above.linked

    def _is_text(self, at: int) -> bool:
        """Return whether this is more than a stray label. A price under its plan's heading is."""
        paragraph, element, _ = self._page[at]
        box = self._inside[element.parent or element]
        is_titled = len(box) <= _CARD and self._page[box[0]].paragraph.title
        is_outlined = paragraph.title or paragraph.cell or paragraph.kind in ("item", "code")
        return bool(self._prose[at] or is_outlined or is_titled)

    def _dominates(self, part: Iterable[int], whole: Iterable[int]) -> bool:
        return 2 * self._count_characters(part) >= self._count_characters(whole)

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
    text, kind = each.paragraph[:2]
    if kind == "heading":  # Some pages set whole paragraphs as headings.
        is_prose = (
            len(text) >= _LONG and each.paragraph.level > 1 and each.paragraph.title.endswith(".")
        )
    else:
        is_prose = kind != "code" and (len(text) >= _LONG or ends_sentence(text))
    return len(text) * (1 - each.linked) if is_prose and each.linked < 0.5 else 0


def _is_link(each: Found) -> bool:
    """Return whether this is no more than a link. Few words of its own make an item or sentence."""
    is_statement = each.paragraph.kind == "item" or ends_sentence(each.paragraph.text)
    return each.linked > (0.9 if is_statement else 0.5)


def _describe_siblings(element: Element) -> tuple[Element | None, str, str]:
    return element.parent, element.tag, element.classes


def _find_box(element: Element) -> Element:
    """Return the element around a paragraph and its neighbours, outside any list or table."""
    box = element.parent or element
    while box.tag in _INSIDE_TEXT and box.parent:
        box = box.parent
    return box


def _find_marked(element: Element) -> Element | None:
    """Return the nearest <article> or <main> around `element`."""
    return next((each for each in element.lineage() if each.tag in _CONTENT), None)


def _find_common(elements: Sequence[Element]) -> Element:
    """Return the smallest element around all of `elements`."""
    shared = set.intersection(*(set(each.lineage()) for each in set(elements)))
    return next(each for each in elements[0].lineage() if each in shared)
