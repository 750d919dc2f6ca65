"""The difference between a read sentence and the one that changes it."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from sumfw.toolkit.text import UNSPACED

_LETTER = rf"[^\s{UNSPACED}.,;:!?()\[\]\"'«»“”‘’„—…،؛؟।、。，！？：；（）]"
# A token carries the space before it, so the tokens add up to the sentence. 1,200.5 is one token.
_TOKEN = rf"\s*(?:{_LETTER}+(?:[.,:'’]{_LETTER}+)*|\S)"
FEW = 3  # More differences than this are easier to see in the whole old sentence.


class Piece(NamedTuple):
    """A stretch of the old sentence, and what stands in its place in the new one."""

    old: str
    new: str
    changed: bool


def pieces(was: str, now: str) -> list[Piece]:
    """Both sentences, cut into the stretches that stayed and those that changed."""
    old, new = re.findall(_TOKEN, was), re.findall(_TOKEN, now)
    a, b = ([token.strip().casefold() for token in side] for side in (old, new))
    return [
        Piece("".join(old[i:j]), "".join(new[k:m]), tag != "equal")
        for tag, i, j, k, m in SequenceMatcher(None, a, b).get_opcodes()
    ]


def difference(was: str, now: str) -> str:
    """The change in a few words, or else the whole old sentence.

    >>> difference("The toll rose to 12.", "The toll rose to 40.")
    'changed: 12 -> 40'
    >>> difference("The road is open.", "The road is not open.")
    'changed: is -> is not'
    """
    found = []
    parts = pieces(was, now)
    for index, (old, new, changed) in enumerate(parts):
        if not changed or not any(map(str.isalnum, old + new)):
            continue
        # Words that were only added or dropped need a neighbour, to show where.
        if not (old and new) and index > 0:
            before = [re.findall(_TOKEN, side)[-1] for side in parts[index - 1][:2]]
            old, new = before[0] + old, before[1] + new
        elif not (old and new) and len(parts) > 1:
            after = [re.findall(_TOKEN, side)[0] for side in parts[1][:2]]
            old, new = old + after[0], new + after[1]
        found.append(f"{old.strip()} -> {new.strip()}")
    return f"changed: {'; '.join(found)}" if 0 < len(found) <= FEW else f"was: {was}"
