"""The difference between a read sentence and the one that changes it."""

import re
from collections.abc import Iterator
from unicodedata import category

from sumfw.toolkit.edits import Piece, pieces, words_of
from sumfw.toolkit.text import count_words

# More differences than this, or longer ones, are easier to see in the whole old sentence.
FEW, WORDS = 3, 6
# English articles and words of attribution, which come and go as a sentence is retold.
_IDLE = {"a", "an", "the", "that", "also"}
_IDLE |= {"said", "says", "say", "reported", "reports", "told", "stated", "according"}


def difference(was: str, now: str) -> str:
    """The change in a few words, or else the changed figures and the whole old sentence.

    >>> difference("The toll rose to 12.", "The toll rose to 40.")
    'changed: 12 -> 40'
    >>> difference("The road is open.", "The road is not open.")
    'changed: is -> is not'
    """
    edits = list(_edits(pieces(was, now)))
    short = [edit for edit in edits if max(map(count_words, edit)) <= WORDS]
    if 0 < len(edits) <= FEW and short == edits:
        return _listed(edits)
    figures = [edit for edit in short if all(re.search(r"\d", side) for side in edit)]
    return f"{_listed(figures)}; was: {was}" if figures else f"was: {was}"


def _edits(parts: list[Piece]) -> Iterator[tuple[str, str]]:
    for index in _telling(parts):
        old, new, _ = parts[index]
        # Words that were only added or dropped need a neighbour, to show where.
        if not (old and new) and index > 0:
            before = [words_of(side)[-1] for side in parts[index - 1][:2]]
            old, new = before[0] + old, before[1] + new
        elif not (old and new) and len(parts) > 1:
            after = [words_of(side)[0] for side in parts[1][:2]]
            old, new = old + after[0], new + after[1]
        yield old.strip(), new.strip()


def _telling(parts: list[Piece]) -> list[int]:
    """Where the facts changed: not the punctuation, the attribution or the place of a phrase."""
    changed = {i: (_words(p.old), _words(p.new)) for i, p in enumerate(parts) if p.changed}
    dropped, added = ({sides[side] for sides in changed.values()} for side in (0, 1))
    # A lone word that moves, such as a name or "not", may well change the fact.
    idle = {(), *(phrase for phrase in dropped & added if len(phrase) > 1)}
    telling = [i for i, (old, new) in changed.items() if (old and new) or {old, new} - idle]
    return telling or [i for i in changed if any(map(str.isalnum, parts[i].old + parts[i].new))]


def _words(text: str) -> tuple[str, ...]:
    tokens = words_of(text.casefold().replace("according to", "according"))
    return tuple(t for t in map(str.strip, tokens) if t not in _IDLE and not _is_punctuation(t))


def _is_punctuation(token: str) -> bool:
    return all(category(character).startswith("P") and character != "%" for character in token)


def _listed(edits: list[tuple[str, str]]) -> str:
    return "changed: " + "; ".join(f"{old} -> {new}" for old, new in edits)
