"""What is printed around the text: line numbers, running heads and the marks of footnotes."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from sumfw.toolkit.punctuation import ends_sentence

from ..content.formulas import join_runs
from .lines import find_body_size, is_prose
from .words import Span

Page = Sequence[Span]

_YEARS = range(1900, 2100)
_HEAD_ROWS = 3  # The most that a running head or foot has.
_HEAD_MARGIN = 60  # Points from the top or the foot of the paper, within which it stands.
_PAPER_EDGE = 26  # Only what a browser adds to a printed page lies further out.
_PAGE_NUMBER = re.compile(
    r"""(?ix) [-–—\[(\ ]* (?: (?:page|p\.|seite|p[aá]gina) \ ? )?
    (?: \d{1,3} | [ivx]{1,5} ) (?: \ ? (?:/|of|von|de|sur) \ ? \d+ )? [-–—\])\ ]*"""
)
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
# A raised number that ends a word, or one that opens a line and is no isotope or numerator.
_MARK = re.compile(
    rf"""(?x) ^ {_RAISED}+ (?! [B-HJ-Z]\b | [/⁄] | $ )
    | (?P<first> {_RAISED} ) (?: [⁻,]\ ? {_RAISED} )* (?! [\w/⁄] )"""
)
_NOTE_LABEL = re.compile(rf"(?:\d{{1,3}}(?![\d,])|{_RAISED})(?=.*[^\W\d]{{3}})")
_NEVER_A_BASE = re.compile(r"(?:^|[.,;:!?%”’\"»]|[^\W\d]{4}\)?)$")  # Of a power.
_SURELY_A_BASE = re.compile(r"(?:(?<![\d.,])10|(?<![^\W\d])[^\W\d]{1,2}|[⁻⁺⁽])$")


def drop_line_numbers(pages: Sequence[Page]) -> list[Page]:
    """Return `pages` without the margins of numbers that count lines of prose on any page."""
    stacks = [(stack, page) for page in pages for stack in _find_stacks(page)]
    margins = {
        (round(stack[-1].left), round(stack[-1].right))
        for stack, page in stacks
        if _counts_lines(stack, page) and not _count_crossing(stack, page)
    }
    numbers = {
        number
        for stack, page in stacks
        if any(left < stack[-1].right and stack[-1].left < right for left, right in margins)
        if _count_crossing(stack, page) <= len(stack) // 8
        for number in stack
    }
    return [[piece for piece in page if piece not in numbers] for page in pages]


def _find_stacks(page: Page) -> list[list[Span]]:
    """Return the groups of bare numbers that stand one above another, each from the top."""
    stacks: list[list[Span]] = []
    numbers = (piece for piece in page if piece.text.isdecimal() and len(piece.text) <= 5)
    for number in sorted(numbers, key=lambda piece: piece.left):
        if stacks and number.left < stacks[-1][0].right + number.size / 2:
            stacks[-1].append(number)
        else:
            stacks.append([number])
    return [sorted(stack, key=lambda piece: -piece.baseline) for stack in stacks]


def _counts_lines(stack: Sequence[Span], page: Page) -> bool:
    """Return whether the numbers rise by one for each line of running text, as a table's do not."""
    steps = [int(below.text) - int(above.text) for above, below in pairwise(stack)]
    if not steps or int(stack[0].text) in _YEARS:
        return False
    lines = _find_level_text(stack, page, reach=0.5)
    counted, rows = median(steps) * len(steps) + 1, len({round(line.baseline) for line in lines})
    has_stops = any(". " in line.text or ends_sentence(line.text) for line in lines)
    runs_on = is_prose(lines) and has_stops and not all(ends_sentence(line.text) for line in lines)
    return runs_on and max(3, rows / 3) <= counted <= 3 * rows


def _count_crossing(stack: Sequence[Span], page: Page) -> int:
    """Return how many lines near `stack` run through its column, which in a margin none does."""
    near = (line for line in _find_level_text(stack, page, reach=5) if line.margin > _HEAD_MARGIN)
    return sum(line.left < stack[-1].right and stack[-1].left < line.right for line in near)


def _find_level_text(stack: Sequence[Span], page: Page, reach: float) -> list[Span]:
    """Return the text beside `stack`, and within `reach` times its size above and below."""
    top, foot = stack[0].baseline, stack[-1].baseline
    texts = (each for each in page if not each.text.isdecimal())
    return [t for t in texts if foot - reach * t.size < t.baseline < top + reach * t.size]


def drop_running_heads(pages: Sequence[Page]) -> list[Span]:
    """Return all lines but those at the top or foot that recur or that count the pages."""
    lines = [line for page in pages for line in page]
    outer = [line for page in pages for side in (+1, -1) for line in _find_outermost(page, side)]
    seen_on = defaultdict(set)
    for line in outer:
        for pattern in _list_patterns(line):
            seen_on[pattern].add(line.page)
    often, small = (2 if len(pages) <= 5 else 3), 0.9 * find_body_size(lines)
    marginal = {
        line
        for line in outer
        if any(len(seen_on[pattern]) >= often for pattern in _list_patterns(line))
        or _PAGE_NUMBER.fullmatch(line.text)
        or (line.margin < _PAPER_EDGE and line.size < small)
    }
    return [line for line in lines if line not in marginal] or lines


def _find_outermost(page: Page, side: int) -> list[Span]:
    """Return the lines in the first or last few rows that white space sets off from the rest."""
    inward = sorted(page, key=lambda line: -side * line.baseline)
    rows = count = 0
    for index, (line, following) in enumerate(pairwise(inward), 1):
        gap = abs(line.baseline - following.baseline)
        count = index if gap > 1.7 * line.size else count
        rows += gap > line.size / 2
        if rows == _HEAD_ROWS:
            break
    return inward[:count]


def _list_patterns(line: Span) -> Iterator[Hashable]:
    """Yield what a running line has in common with its fellows on other pages.

    A number may differ only in step with the page, so that a figure which changes is not lost.
    """
    place = round(line.baseline / 3), line.size
    yield place, line.text
    for number in () if ends_sentence(line.text) else re.finditer(r"\d+", line.text[:200]):
        before, after = line.text[: number.start()], line.text[number.end() :]
        # Beside a page number at either end, a chapter's name may change.
        yield place, int(number[0]) - line.page, (before, after) if before and after else None


def drop_note_marks(page: Page) -> list[Span]:
    """Return `page` without the raised numbers that follow a word or stop, or have a footnote."""
    body = find_body_size(page)
    labels = ((line, _NOTE_LABEL.match(line.text)) for line in page)
    notes = {
        join_runs([(label[0], "^")])
        for line, label in labels
        if label and (line.size < body or not label[0].isascii())
    }

    def keep_power(mark: re.Match[str]) -> str:
        before = mark.string[: mark.start()][-8:]
        has_note = mark["first"] in notes and not _SURELY_A_BASE.search(before)
        return "" if has_note or _NEVER_A_BASE.search(before) else mark[0]

    texts = (" ".join(_MARK.sub(keep_power, line.text).split()) for line in page)
    return [line._replace(text=text) for line, text in zip(page, texts, strict=True) if text]
