"""Short units that mean nothing without the label or question above: a price, a "Yes"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .units import Unit

_LABEL = 6  # The most words in a label.
_ANSWER = 12  # The most in the first unit after it.
_FIGURE, _FRAGMENT = 6, 2  # The most in each further unit, with a figure and without.
_NAME = re.compile(r"[^\W\d][^$€£¥₹%]*[\w)+]")
_ASKS = ("?", ":", "？", "：", "؟")


def labelled(units: Sequence[Unit]) -> dict[Unit, list[Unit]]:
    """Each label, with the short units that belong to it. This also sets their `label`."""
    found: dict[Unit, list[Unit]] = {}
    labels = set(filter(_is_label, units))
    for above, unit in pairwise(units):
        label = above if above in labels else above.label
        if not label or unit in labels or not _goes_on(above, unit):
            continue
        leaning = found.setdefault(label, [])
        further = _FIGURE if re.search(r"\d", unit.wording) else _FRAGMENT
        if len(unit.wording.split()) <= (further if leaning else _ANSWER):
            unit.label = label
            leaning.append(unit)
    return found


def _is_label(unit: Unit) -> bool:
    text = unit.wording
    if text.endswith(_ASKS):
        return True
    return unit.kind == "paragraph" and text.count(" ") < _LABEL and bool(_NAME.fullmatch(text))


def _goes_on(above: Unit, unit: Unit) -> bool:
    """An item of a list does not belong to the item before it."""
    if (above.kind, above.path) != (unit.kind, unit.path) or above.document is not unit.document:
        return False
    on_one_line = "\n" not in unit.document.text[above.end : unit.start]
    return unit.kind == "paragraph" or (unit.kind == "item" and on_one_line)
