"""The edits to the documents that came back changed."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

import sumfw
from sumfw.toolkit.text import count_words

from .shelf import Arrival

FELL_OFF = "fell off the end of the page"
KEPT_ENTRIES = 2  # With fewer between them, an addition and a removal do not make a list.


class Edit(NamedTuple):
    pick: sumfw.Pick
    removed: bool = False

    def cost(self, budget: sumfw.Budget) -> int:
        return count_words(self.pick.text) if budget.unit == "words" else 1

    def marked(self, mark: str | None) -> "Edit":
        return Edit(attrs.evolve(self.pick, mark=mark), self.removed)


def edits_of(arrival: Arrival, pipeline: sumfw.Pipeline) -> tuple[list[Edit], bool]:
    """Every edit, and whether the versions are unrelated. An edit with a mark is held back."""
    new, old = arrival.document, arrival.previous
    if old is None or "diff" not in dir(sumfw):
        return [], True
    fallen = _fallen_off(old, new)
    report = sumfw.diff(_without(old, fallen), new, config=pipeline.replace(all=True))
    gone = [
        sumfw.Pick(" ".join(entry[0].split()), old, *entry.span(), 0, mark=FELL_OFF)
        for entry in fallen
    ]
    edits = [Edit(attrs.evolve(pick, document=new)) for pick in report.sentences]
    edits += [Edit(attrs.evolve(p, document=old), True) for p in (*(report.removed or ()), *gone)]
    return edits, bool(report.diagnostics.get("diff", {}).get("unrelated"))


def fitting(edits: Iterable[Edit], budget: sumfw.Budget, room: int) -> list[Edit]:
    """Each of `edits`, in order, that fits in what is left of `room`."""
    chosen = []
    for edit in edits:
        if edit.cost(budget) <= room:
            chosen.append(edit)
            room -= edit.cost(budget)
    return chosen


def _fallen_off(old: sumfw.Document, new: sumfw.Document) -> list[re.Match[str]]:
    """The entries that an index page dropped at one end, to make room for others at the other.

    Any further edit but to a figure makes it an ordinary page, whose removals matter.
    """
    from rapidfuzz.distance import LCSseq

    before, after = (list(re.finditer(r"\S.*", document.text)) for document in (old, new))
    steps = LCSseq.opcodes(*([re.sub(r"\d+", "#", m[0]) for m in side] for side in (before, after)))
    changes = {step.tag: step for step in steps if step.tag != "equal"}
    if len(changes) != 2 or sum(step.tag != "equal" for step in steps) != 2:
        return []
    added, dropped = changes["insert"], changes["delete"]
    kept = max(dropped.src_start - added.src_start, added.src_start - dropped.src_end)
    fallen = before[dropped.src_start : dropped.src_end]
    is_list = kept >= KEPT_ENTRIES and kept + len(fallen) > len(before) / 2
    return fallen if is_list and len(fallen) <= 2 * (added.dest_end - added.dest_start) else []


def _without(document: sumfw.Document, lines: Sequence[re.Match[str]]) -> sumfw.Document:
    """`document` with a run of lines blanked out, so that all other offsets stay true."""
    if not lines:
        return document
    start, end, text = lines[0].start(), lines[-1].end(), document.text
    outline = [block for block in document.outline if not start <= block.start < end]
    return attrs.evolve(document, text=text[:start].ljust(end) + text[end:], outline=outline)
