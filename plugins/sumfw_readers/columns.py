"""The reading order of a page whose columns were drawn side by side, one row at a time."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from .layout import Line, is_beside

_ROWS = 3
_SLACK = 2  # Points by which the lines of one column may start apart.


def in_reading_order(page: Sequence[Line]) -> list[Line]:
    """`page` with each column whole. Lines that span the columns keep their places."""
    gutters = _gutters(page)

    def spans(line: Line) -> bool:
        return any(line.left < gutter < line.right for gutter in gutters)

    return [
        line
        for is_spanning, run in groupby(page, spans)
        for line in sorted(run, key=lambda line: 0 if is_spanning else bisect(gutters, line.left))
    ]


def _gutters(page: Sequence[Line]) -> list[float]:
    """Where, row after row, running prose starts to the right of running prose."""
    rows = defaultdict(list)
    for left, right in pairwise(page):
        if is_beside(right, left):
            rows[round(right.left / (2 * _SLACK))].append((left, right))
    return sorted(
        min(right.left for _, right in pairs) - _SLACK
        for pairs in rows.values()
        if len(pairs) >= _ROWS and all(map(_is_prose, zip(*pairs, strict=True)))
    )


def _is_prose(lines: Sequence[Line]) -> bool:
    """The cells of a table are short, or open with a capital or a figure."""
    return sum(len(line.text) >= 20 and line.text[0].islower() for line in lines) >= len(lines) / 4
