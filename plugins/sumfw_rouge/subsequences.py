"""Which words of a reference sentence lie on a longest common subsequence with a summary sentence.

There may be several such subsequences, and the score depends on the choice. The script's is kept:
rows are the reference and columns the summary; walking back from the last cell, equal tokens go
diagonally, and a tie goes up. A set of reference positions is an integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from .profiles import Tokens


def union_lcs(reference: Tokens, sentences: Iterable[Tokens]) -> int:
    """The positions of `reference` on its LCS with any of `sentences`.

    A whole column of the table is one integer, and takes one step (Allison and Dix, 1986).

    >>> bin(union_lcs(("a", "b", "c"), [("a", "x"), ("c", "b")]))
    '0b11'
    """
    places = _places(reference)
    everywhere = (1 << len(reference)) - 1
    marks = 0
    for sentence in sentences:
        level = everywhere  # The rows of this column that are no greater than the row above.
        columns = []
        for token in sentence:
            if equal := places.get(token, 0):
                level = (level + (level & equal)) | (level & ~equal)
            columns.append((equal, equal | ~level))
        rows = everywhere
        for equal, stops in reversed(columns):
            if not (rows_to_stop := (stops & rows).bit_length()):
                break
            cell = 1 << rows_to_stop - 1
            marks |= cell & equal
            rows = cell - 1 if cell & equal else 2 * cell - 1
    return marks


def union_weighted_lcs(reference: Tokens, sentences: Iterable[Tokens], weight: float) -> int:
    """The same, where a run of k adjacent matches is worth k ** `weight`."""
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


def _places(tokens: Tokens) -> dict[str, int]:
    places: dict[str, int] = defaultdict(int)
    for position, token in enumerate(tokens):
        places[token] |= 1 << position
    return places
