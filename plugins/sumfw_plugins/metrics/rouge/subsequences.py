"""Which words of a reference sentence lie on a longest common subsequence with a summary sentence.

There may be several such subsequences, and the score depends on the choice. The script's is kept:
rows are the reference and columns the summary; walking back from the last cell, equal tokens go
diagonally, and a tie goes up. A set of positions is an integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from .profiles import Tokens

_ROW_0 = ""
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def union_lcs(reference: Sequence[Tokens], summary: Iterable[Tokens]) -> list[str]:
    """The tokens of each reference sentence that are on its LCS with any summary sentence.

    A column of the tables of all reference sentences is one integer, with a bit for each row and
    a spare one, row 0, before each sentence. An addition fills a column (Allison and Dix, 1986).
    Carries only run upwards, so the walk back is made on mirrored bits.

    >>> union_lcs([("a", "b", "c"), ("x",)], [("a", "x"), ("c", "b")])
    ['a', 'b', 'x']
    """
    rows = [token for sentence in reference for token in (_ROW_0, *sentence)]
    size = len(rows) // 8 + 1

    def mirrored(bits: int) -> int:
        return int.from_bytes(bits.to_bytes(size, "little").translate(_MIRRORED_BYTES), "big")

    places = _places(rows)
    firsts = places.get(_ROW_0, 0)
    inner = (1 << len(rows)) - 1 - firsts
    lasts = mirrored((firsts | 1 << len(rows)) >> 1)
    marks = 0
    for sentence in summary:
        level = inner  # The cells of this column that are no greater than the cell above.
        columns = []
        for token in sentence:
            equal = places.get(token, 0)
            level = (level + (level & equal) | level & ~equal) & inner
            columns.append((equal and mirrored(equal), mirrored(level & ~equal)))
        cells = lasts
        for equal, upwards in reversed(columns):
            cells = (cells + upwards) & ~upwards
            marks |= cells & equal
            cells += cells & equal  # A match moves up a row, as well as left.
    return [token for token, bit in zip(rows, f"{marks:0{8 * size}b}", strict=False) if bit == "1"]


def union_weighted_lcs(reference: Tokens, sentences: Iterable[Tokens], weight: float) -> int:
    """The marked positions of one reference sentence, where a run of k is worth k ** weight."""
    worth = [k**weight for k in range(len(reference) + 1)]
    marks = 0
    for sentence in sentences:
        table = _weighted_table(reference, sentence, worth)
        row, column = len(reference), len(sentence)
        while row and column:
            if reference[row - 1] == sentence[column - 1]:
                row, column = row - 1, column - 1
                marks |= 1 << row
            elif table[row - 1][column] >= table[row][column - 1]:
                row -= 1
            else:
                column -= 1
    return marks


def _weighted_table(reference: Tokens, sentence: Tokens, worth: list[float]) -> list[list[float]]:
    words = set(sentence)
    table = [[0.0] * (len(sentence) + 1)]
    runs: dict[int, int] = {}  # The length of the run that ends at each column of the row above.
    for token in reference:
        above = table[-1]
        if token not in words:  # Most rows: a running maximum, which changes only after a match.
            table.append(list(accumulate(above, max)) if runs else above)
            runs = {}
            continue
        row, cell, runs_above, runs = [0.0], 0.0, runs, {}
        for column, other in enumerate(sentence, 1):
            if token == other:
                k = runs_above.get(column - 1, 0)
                cell = above[column - 1] + worth[k + 1] - worth[k]
                runs[column] = k + 1
            elif above[column] > cell:
                cell = above[column]
            row.append(cell)
        table.append(row)
    return table


def _places(tokens: Iterable[str]) -> dict[str, int]:
    places: dict[str, int] = defaultdict(int)
    for position, token in enumerate(tokens):
        places[token] |= 1 << position
    return places
