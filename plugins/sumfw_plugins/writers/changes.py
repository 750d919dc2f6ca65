"""How a sentence differs from a read one, and why it may be no news."""

import re
from collections.abc import Iterator, Sequence

import sumfw
from sumfw.toolkit.edits import Piece, pieces, words_of
from sumfw.toolkit.text import count_words

# More differences than this, or longer ones, may be easier to see in the whole old sentence.
_FEW, _WORDS = 3, 6

Pair = tuple[str, str]


def describe_doubt(pick: sumfw.Pick) -> str:
    """Return why the sentence may not be worth reading, if there is a reason."""
    mark = (pick.mark or (sumfw.Mark.RETOLD if pick.retells else "")).replace("_", " ")
    return f"{mark}; you read: {pick.retells}" if pick.retells else mark


def describe_difference(was: str, now: str, known: Sequence[Pair] = ()) -> str:
    """Return the `known` change, or else a word diff; with the old sentence where that is unclear.

    >>> describe_difference("Police said that 12 died.", "Now 40 are dead.", [("12", "40")])
    'changed: 12 -> 40'
    >>> describe_difference("The road is open.", "The road is not open.")
    'changed: is -> is not'
    """
    changes = _list_changes(pieces(was, now, cased=bool(known)))
    if known:
        in_context = [shown for bare, shown in changes if bare in known]
        pairs = in_context if len(in_context) == len(known) else [*known]
    else:
        pairs = [shown for bare, shown in changes if re.search(r"[\w%]", "".join(bare))]
    short = [pair for pair in pairs if max(map(count_words, pair)) <= _WORDS]
    is_brief = (short == pairs and len(pairs) <= _FEW) or len(list_pairs(pairs)) < len(was)
    if pairs and is_brief and all(old and new for old, new in pairs):
        return list_pairs(pairs)
    # A changed figure is easily missed in a rewritten sentence.
    figures = [pair for pair in short if all(re.search(r"\d", side) for side in pair)]
    listed = pairs if is_brief else figures
    return f"{list_pairs(listed)}; was: {was}" if listed else f"was: {was}"


def list_pairs(pairs: Sequence[Pair]) -> str:
    return f"changed: {'; '.join(_describe_pair(*pair) for pair in pairs)}"


def _describe_pair(old: str, new: str) -> str:
    """Return "old -> new", with the name of a table's cell only once."""
    if not (old and new):
        return f'without "{old}"' if old else f'with "{new}"'
    name, colon, _ = old.partition(": ")
    return f"{old} -> {new.removeprefix(name + colon) if colon else new}"


def _list_changes(parts: list[Piece]) -> Iterator[tuple[Pair, Pair]]:
    """Yield each change, alone and as shown. Added or dropped words get a word of context."""
    for at, (old, new, changed) in enumerate(parts):
        bare = old.strip(), new.strip()
        if not (old and new) and at > 0:
            before = [words_of(side)[-1] for side in parts[at - 1][:2]]
            old, new = before[0] + old, before[1] + new
        elif not (old and new) and len(parts) > 1:
            after = [words_of(side)[0].lstrip() for side in parts[1][:2]]
            old, new = f"{old} {after[0]}", f"{new} {after[1]}"
        if changed:
            yield bare, (old.strip(), new.strip())
