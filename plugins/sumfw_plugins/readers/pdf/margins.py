"""Running heads, running feet and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from sumfw.toolkit.punctuation import ends_sentence

from .layout import Line, body_size

_ROWS = 3
_PAGE_NUMBER = r"""(?ix) [-–—\[(\ ]* (?: (?:page|p\.|seite|p[aá]gina) \ ? )?
    (?: \d{1,3} | [ivx]{1,5} ) (?: \ ? (?:/|of|von|de|sur) \ ? \d+ )? [-–—\])\ ]*"""
_PAPER_EDGE = 26  # In points. Only what a browser adds to a printed page lies further out.


def without_margins(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """The lines of all `pages`, but for those at the top or foot that recur or count the pages."""
    lines = [line for page in pages for line in page]
    outer = [line for page in pages for side in (+1, -1) for line in _outermost(page, side)]
    seen_on = defaultdict(set)
    for line in outer:
        for pattern in _patterns(line):
            seen_on[pattern].add(line.page)
    often, small = (2 if len(pages) <= 5 else 3), 0.9 * body_size(lines)
    marginal = {
        line
        for line in outer
        if any(len(seen_on[pattern]) >= often for pattern in _patterns(line))
        or re.fullmatch(_PAGE_NUMBER, line.text)
        or (line.margin < _PAPER_EDGE and line.size < small)
    }
    return [line for line in lines if line not in marginal] or lines


def _outermost(page: Sequence[Line], side: int) -> list[Line]:
    """The lines in the first or last few rows that white space sets off from the rest."""
    inward = sorted(page, key=lambda line: -side * line.baseline)
    rows = count = 0
    for index, (line, following) in enumerate(pairwise(inward), 1):
        gap = abs(line.baseline - following.baseline)
        count = index if gap > 1.7 * line.size else count
        rows += gap > line.size / 2
        if rows == _ROWS:
            break
    return inward[:count]


def _patterns(line: Line) -> Iterator[Hashable]:
    """What a running line has in common with its fellows on other pages.

    A number may differ only in step with the page, so that a figure which changes is not lost.
    """
    place = round(line.baseline / 3), line.size
    yield place, line.text
    for number in re.finditer(r"(?<!\d)\d{1,5}(?!\d)", line.text[:200]):
        before, after = line.text[: number.start()], line.text[number.end() :]
        if not ends_sentence(line.text):
            # Beside a page number at either end, a chapter's name may change.
            yield place, int(number[0]) - line.page, (before, after) if before and after else None
