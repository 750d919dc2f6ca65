"""How much of a text the other version does not say anywhere."""

from collections.abc import Sequence
from itertools import pairwise

from .units import Unit

_WHOLLY = 0.6  # Even a sentence on a new subject has some known pairs, such as "of the".
_MARKS = b'.,;:!?()"'


def novelty(units: Sequence[Unit], other: Sequence[Unit]) -> dict[Unit, float]:
    """From 0 to 1, by the share of each unit's pairs of adjacent words that `other` lacks."""
    pairs = {unit: set(pairwise(_words(unit.wording))) for unit in units}
    unknown = set().union(*pairs.values())
    if unknown:
        unknown.difference_update(pairwise(_words(" ".join(unit.wording for unit in other))))
    return {
        unit: min(1, len(own & unknown) / len(own) / _WHOLLY) if own else 1
        for unit, own in pairs.items()
    }


def _words(text: str) -> list[bytes]:
    """As bytes, since dropping marks from a long `str` takes ten times as long."""
    return text.encode(errors="replace").lower().translate(None, _MARKS).split()
