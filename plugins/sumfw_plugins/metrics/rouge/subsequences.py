"""Which words of a reference sentence lie on a longest common subsequence with a summary sentence.

There may be several such subsequences, and the score depends on the choice. The script's is kept:
rows are the reference and columns the summary; walking back from the last cell, equal tokens go
diagonally, and a tie goes up.
"""

from collections.abc import Sequence
from itertools import accumulate, compress

from .profiles import Tokens

_ROW_0 = ""
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def find_union_lcs(reference: Sequence[Tokens], summary: Sequence[Tokens]) -> list[str]:
    """Return the tokens of each reference sentence that are on its LCS with any summary sentence.

    A column of the tables of all reference sentences is one integer, with a bit for each row and
    a spare one, row 0, before each sentence. An addition fills a column (Allison and Dix, 1986).
    Carries only run upwards, so the walk back is made on mirrored bits.

    >>> find_union_lcs([("a", "b", "c"), ("x",)], [("a", "x"), ("c", "b")])
    ['a', 'b', 'x']
    """
    wanted = {_ROW_0}.union(*summary)  # The walk goes straight up through any other row.
    rows = [token for sentence in reference for token in (_ROW_0, *sentence) if token in wanted]
    size, read = len(rows) // 8 + 1, int.from_bytes

    def mirror(bits: int) -> int:
        return read(bits.to_bytes(size, "little").translate(_MIRRORED_BYTES))

    places = dict.fromkeys(rows, 0)  # The rows of each token, as bits.
    for row, token in enumerate(rows):
        places[token] |= 1 << row
    mirrors = dict(zip(places, map(mirror, places.values()), strict=True))
    firsts = places.get(_ROW_0, 0)
    inner = (1 << len(rows)) - 1 - firsts
    lasts = mirror((firsts | 1 << len(rows)) >> 1)
    marks = 0
    for sentence in summary:
        level = inner  # The cells of this column that are no greater than the cell above.
        columns: list[tuple[int, int]] = []
        for token in sentence:
            if token in places:
                matched = level & places[token]
                level = (level + matched | level - matched) & inner
                equal, upwards = mirrors[token], mirror(level)
                columns.append((equal, upwards - (upwards & equal)))
            elif columns:  # This column repeats the last, but here no match stops the walk's rise.
                columns[-1] = equal, upwards
        cells = lasts
        for equal, upwards in reversed(columns):
            cells = (cells + upwards | upwards) ^ upwards
            if matched := cells & equal:
                marks |= matched
                cells += matched  # A match moves up a row, as well as left.
    return list(compress(rows, f"{marks:0{8 * size}b}".encode().replace(b"0", b"\0")))


def find_union_weighted_lcs(reference: Tokens, summary: Sequence[Tokens], w: float) -> set[int]:
    """Return the positions in `reference` that are on its weighted LCS with any summary sentence.

    A run of k adjacent matches is worth k ** w.
    """
    worth = [k**w for k in range(len(reference) + 1)]
    marks = set()
    for sentence in summary:
        table = _fill_weighted_table(reference, sentence, worth)
        row, column = len(reference), len(sentence)
        while row and column:
            if reference[row - 1] == sentence[column - 1]:
                row, column = row - 1, column - 1
                marks.add(row)
            elif table[row - 1][column] >= table[row][column - 1]:
                row -= 1
            else:
                column -= 1
    return marks


def _fill_weighted_table(
    reference: Tokens, sentence: Tokens, worth: list[float]
) -> list[list[float]]:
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
