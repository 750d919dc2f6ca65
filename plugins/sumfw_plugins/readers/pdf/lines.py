"""From the words of a page to its lines, in reading order."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from sumfw.toolkit.spelling import is_english

from ..content.formulas import Run, join_runs
from .words import Span

_CAPITAL = re.compile(r"\s?[\"“‘«„]?[^\W\d_]['’]?")
_LARGER = 1.6  # How much larger than its text a drop capital is, at least.
_COLUMN_ROWS = 3
_SLACK = 2  # Points by which the lines of one column may start apart.


def find_body_size(spans: Iterable[Span]) -> float:
    """Return the size in which most of the text is set."""
    characters: dict[float, int] = defaultdict(int)
    for span in spans:
        characters[span.size] += len(span.text)
    return max(characters, key=characters.__getitem__, default=0)


def is_prose(lines: Sequence[Span]) -> bool:
    """Return whether many `lines` are long and open in lower case, unlike a table's cells."""
    return sum(len(line.text) >= 20 and line.text[0].islower() for line in lines) >= len(lines) / 4


def join_words(words: Sequence[Span]) -> list[Span]:
    """Return each row's pieces, between the gaps that may part columns or set off a number."""
    pieces: list[list[Span]] = []
    for row in _group_rows(_join_drop_capitals(words)):
        pieces.append(row[:1])
        for before, word in pairwise(row):
            gap = _measure_gap(before, word) / max(before.size, word.size, 0.1)
            if gap > 1.2 or (gap > 0.7 and any(w.text.strip().isdecimal() for w in (before, word))):
                pieces.append([])
            pieces[-1].append(word)
    return [_join(piece, with_superscripts=True) for piece in pieces]


def join_pieces(pieces: Sequence[Span]) -> list[Span]:
    """Return the page's lines, column by column. A line across columns keeps its place."""
    gutters = _find_gutters(pieces)

    def spans_gutter(piece: Span) -> bool:
        return any(piece.left < gutter < piece.right for gutter in gutters)

    ordered = [
        piece
        for spans, run in groupby(pieces, spans_gutter)
        for piece in (run if spans else sorted(run, key=lambda each: bisect(gutters, each.left)))
    ]
    return [_join(row) for row in _group_rows(ordered)]


def _group_rows(spans: Sequence[Span]) -> list[list[Span]]:
    """Return the runs of `spans` that stand in one row."""
    rows: list[list[Span]] = []
    for span in spans:
        if rows and _is_in_row(span, rows[-1][-1]):
            rows[-1].append(span)
        else:
            rows.append([span])
    return rows


def _is_in_row(span: Span, before: Span) -> bool:
    """Return whether it is level with `before`. A symbol right after it may be further off."""
    shift = abs(span.baseline - before.baseline)
    if shift < 0.6 * span.size or shift < 0.6 * before.size:
        return True
    smaller = min(span.size, before.size)
    return before.left < span.left < before.right + smaller and shift < 0.95 * smaller


def _measure_gap(one: Span, other: Span) -> float:
    return max(other.left - one.right, one.left - other.right)


def _join(row: Sequence[Span], *, with_superscripts: bool = False) -> Span:
    """Return `row` as one span, with the size and baseline of most of its text."""
    if len(row) == 1:
        return row[0]._replace(text=" ".join(row[0].text.split()))
    largest = max(span.size for span in row)
    base = max(row, key=lambda span: (span.size > 0.9 * largest, len(span.text)))
    runs: list[Run] = []
    for before, span in pairwise([row[0], *row]):
        text = span.text
        if not -span.size < _measure_gap(before, span) < span.size / 5:
            text = f" {text}"
        elif span.size != before.size:
            text = text.lstrip("\n")  # pdfium breaks the line around a superscript.
        is_raised = span.size < 0.9 * base.size and span.baseline > base.baseline + base.size / 5
        runs.append((text, "^" if is_raised and with_superscripts else ""))
    size = find_body_size(row)
    main = max(row, key=lambda span: (span.size == size, len(span.text)))
    left, right = min(span.left for span in row), max(span.right for span in row)
    return main._replace(text=" ".join(join_runs(runs).split()), left=left, right=right)


def _find_gutters(pieces: Sequence[Span]) -> list[float]:
    """Return the places where, row after row, prose starts to the right of other prose."""
    rows = defaultdict(list)
    for left, right in pairwise(pieces):
        if _is_in_row(right, left) and left.right < right.left:
            rows[round(right.left / (2 * _SLACK))].append((left, right))
    return sorted(
        min(right.left for _, right in pairs) - _SLACK
        for pairs in rows.values()
        if len(pairs) >= _COLUMN_ROWS and all(map(is_prose, zip(*pairs, strict=True)))
    )


def _join_drop_capitals(words: Sequence[Span]) -> list[Span]:
    """Return `words` with each large letter joined to the top word of those beside it."""
    joined, large = list(words), _LARGER * find_body_size(words)
    for capital in words:
        if capital.size > large and capital.text.isupper() and _CAPITAL.fullmatch(capital.text):
            beside = [word for word in joined if _is_beside(word, capital)]
            first = max(beside, key=lambda word: (word.baseline, -word.left), default=None)
            if first and not first.text.strip().istitle():  # Else it is a label, as in an index.
                space = " " if _is_a_word(capital, first, beside) else ""
                text = capital.text + space + first.text.strip()
                joined[joined.index(first)] = first._replace(text=text, left=capital.left)
                joined.remove(capital)
    return joined


def _is_beside(word: Span, capital: Span) -> bool:
    is_level = -0.5 * word.size < word.baseline - capital.baseline < 0.8 * capital.size
    is_next = -word.size < word.left - capital.right < 2 * word.size
    return is_level and is_next and capital.size > _LARGER * word.size


def _is_a_word(capital: Span, first: Span, beside: Sequence[Span]) -> bool:
    """Return whether `capital` is the "A" of "A storm", and not of "After"."""
    if first.left - min(word.left for word in beside) > 0.15 * first.size:  # A space is printed.
        return True
    letter, rest = capital.text[-1], re.split(r"\W", first.text.strip())[0]
    if letter not in "AI" or is_english(letter + rest):
        return False
    return is_english(rest) or not rest.isalpha()
