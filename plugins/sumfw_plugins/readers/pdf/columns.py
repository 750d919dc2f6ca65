"""The reading order of a page whose columns were drawn side by side, one row at a time."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from .layout import Line

_ROWS = 3
_SLACK = 2  # Points by which the lines of one column may start apart.


def in_reading_order(page: Sequence[Line]) -> list[Line]:
    """`page` with each line and column whole. Lines that span the columns keep their places."""
    gutters = _gutters(page)

    def spans(line: Line) -> bool:
        return any(line.left < gutter < line.right for gutter in gutters)

    ordered = [
        line
        for is_spanning, run in groupby(page, spans)
        for line in sorted(run, key=lambda line: 0 if is_spanning else bisect(gutters, line.left))
    ]
    return list(_whole(ordered)) if ordered else []


def _gutters(page: Sequence[Line]) -> list[float]:
    """Where, row after row, running prose starts to the right of running prose."""
    rows = defaultdict(list)
    for left, right in pairwise(page):
        if _is_beside(right, left):
            rows[round(right.left / (2 * _SLACK))].append((left, right))
    return sorted(
        min(right.left for _, right in pairs) - _SLACK
        for pairs in rows.values()
        if len(pairs) >= _ROWS and all(map(is_prose, zip(*pairs, strict=True)))
    )


def is_prose(lines: Sequence[Line]) -> bool:
    """The cells of a table are short, or open with a capital or a figure."""
    return sum(len(line.text) >= 20 and line.text[0].islower() for line in lines) >= len(lines) / 4


def _is_beside(line: Line, before: Line) -> bool:
    """Whether `line` stands in the same row as `before`, and to its right."""
    size = max(line.size, before.size)
    is_level = line.page == before.page and abs(line.baseline - before.baseline) < 0.6 * size
    return is_level and line.left > before.right - size / 2


def _whole(lines: Sequence[Line]) -> Iterator[Line]:
    """`lines`, with those joined again that a gap or a raised or lowered piece has split."""
    whole = lines[0]
    for line in lines[1:]:
        if _is_beside(line, whole):
            text = whole.text + " " * (line.left - whole.right > line.size / 5) + line.text
            longer = max(whole, line, key=lambda piece: len(piece.text))
            whole = longer._replace(text=text, left=whole.left, right=line.right)
        else:
            yield whole
            whole = line
    yield whole
