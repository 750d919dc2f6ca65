"""Weigh any differ's edits by what is known of a page: its noise, its furniture and its links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import attrs

from sumfw import Change, Comparison, Document, Link, Mark, Pick
from sumfw.toolkit.noise import without_noise
from sumfw.toolkit.outline import under

BESIDE, HELD_BACK = 0.7, 0.05
"""What a score is multiplied by: beside the article, and for furniture or noise."""
MOVED_LINK = 0.9
"""The score of a link that leads to another host than before."""

# The label of a widget names an action, and the part of the interface that it acts on.
_WIDGET = re.compile(
    r"""(?ix) (?:\W* (?:open|close|collapse|expand|toggle|show|hide|scroll|skip|jump|back|go|copy
    |switch|dismiss|clear|next|previous) \ (?:\w+\ ){,2} (?:(?:side|tool|nav)bar|menu|navigation
    |tabs?|panel|dialog|modal|banner|search|filters?|contents?|details|slide|clipboard|link|code
    |theme|mode|all|more|less|top|bottom|left|right) )+"""
)
# All that may stand beside the noise in a line that says nothing else.
_BYLINE = re.compile(
    r"""(?ix) \W*+ (?: (?:last\ )? (?:posted|published|updated|edited|submitted|asked)\b )? \W*+
    (?: by (?:\ [\w.'’-]++){1,3} (?:\ in (?:\ \w++){1,3})? )?
    (?:\W*+ (?:hide|reply|share|discuss))* \W*"""
)
_LIST_MARKER = re.compile(r"(?m)^(?:•|\d+\.) ")


def weigh_edits(found: Comparison, old: Sequence[Document], new: Sequence[Document]) -> Comparison:
    """Return `found` with the moved links added, and with noise and furniture marked and last."""
    changes = [*_mark_noise(found.changes)]
    by_id = {document.id: document for document in old}
    for document in new:
        if previous := old[0] if len(old) == 1 else by_id.get(document.id):
            changes += map(Change, _find_moved_links(previous, document))
    changes = [Change(_weigh_place(_add_headings(pick)), gone) for pick, gone in changes]
    return attrs.evolve(found, changes=changes)


@lru_cache(maxsize=4096)  # Most lines are in both versions.
def is_only_noise(line: str) -> bool:
    """Return whether `line` holds nothing but clocks, ages, counters and a post's byline.

    >>> is_only_noise("48 points by ann 2 hours ago | hide"), is_only_noise("New pier (2 likes)")
    (True, False)
    """
    masked = without_noise(line)
    return masked != line and bool(_BYLINE.fullmatch(masked))


def _add_headings(pick: Pick) -> Pick:
    """Return `pick` under its headings, unless its differ gave it a place."""
    if pick.under or pick.start == pick.end:
        return pick
    return attrs.evolve(pick, under=under(pick.document, pick.start))


def _mark_noise(changes: Sequence[Change]) -> Iterator[Change]:
    """Yield `changes`, with those of a clock or a counter marked as minor.

    A differ may give a clock's tick as one change, or as a removal and an addition.
    """
    unpaired = {(without_noise(pick.text), gone) for pick, gone in changes if pick.was is None}
    for pick, gone in changes:
        masked = without_noise(pick.text)
        if pick.was is None:
            is_noise = (masked, not gone) in unpaired or is_only_noise(pick.text)
        else:
            are_bylines = is_only_noise(pick.was) and is_only_noise(pick.text)
            is_noise = are_bylines or without_noise(pick.was) == masked
        if is_noise and masked != pick.text and not pick.mark:
            pick = attrs.evolve(pick, score=pick.score * HELD_BACK, mark=Mark.MINOR)
        yield Change(pick, gone)


def _weigh_place(pick: Pick) -> Pick:
    """Return `pick` with a lower score if it is beside the page's article, or in its furniture."""
    page, text = pick.document.page, pick.document.text
    if not page or pick.mark or pick.start == pick.end:  # A title has no place in the text.
        return pick
    is_widget = all(map(_WIDGET.fullmatch, (pick.text, pick.was or pick.text)))
    if is_widget or pick.start >= page.furniture:
        return attrs.evolve(pick, score=pick.score * HELD_BACK, mark=Mark.FURNITURE)
    line = text[slice(*pick.document.line_at(pick.start))]
    if _LIST_MARKER.sub("", line) in _split_lines(page.article):
        return pick
    return attrs.evolve(pick, score=round(pick.score * BESIDE, 4))


@lru_cache(maxsize=2)
def _split_lines(article: str) -> set[str]:
    return set(_LIST_MARKER.sub("", article).splitlines())


def _find_moved_links(old: Document, new: Document) -> Iterator[Pick]:
    """Yield each link that kept its words and changed its host.

    Words that several links share, such as "here", name a link only together with their line.
    """
    if not (old.page and new.page):
        return
    was, now = (Counter(link.words for link in page.links) for page in (old.page, new.page))

    def name(link: Link, line: str) -> tuple[str, str]:
        return link.words, "" if was[link.words] == now[link.words] == 1 else line

    hosts = defaultdict(list)
    for link in old.page.links:
        hosts[name(link, " ".join(old.text[link.start : link.end].split()))].append(link.host)
    for link in new.page.links:
        line = " ".join(new.text[link.start : link.end].split())
        if (then := hosts.get(name(link, line))) and link.host not in then:
            a, b = (f"link to {host or 'this site'}" for host in (then[0], link.host))
            yield Pick(line, new, link.start, link.end, MOVED_LINK, line, difference=((a, b),))
