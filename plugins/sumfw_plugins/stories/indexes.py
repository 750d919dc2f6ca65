"""Index pages, which drop old entries at one end to make room for new ones at the other."""

import re
from collections.abc import Sequence

import attrs

import sumfw
from sumfw.toolkit.lexicon import ROLES

Line = re.Match[str]

KEPT = 2  # With fewer lines between them, an addition and a removal do not make a list.


def fallen_off(old: sumfw.Document, new: sumfw.Document) -> Sequence[Line]:
    """The lines that fell off the end of a list that is most of the page.

    Hiding a removal from a company's terms is worse than showing noise from an index. So there
    are none if the page has another edit (figures and dates aside), if the lines are plain
    paragraphs, or if a list without dates grows at its end.
    """
    from rapidfuzz.distance import LCSseq

    before, after = (list(re.finditer(r"\S.*", document.text)) for document in (old, new))
    steps = LCSseq.opcodes(*([_undated(line[0]) for line in side] for side in (before, after)))
    changes = sorted((step for step in steps if step.tag != "equal"), key=lambda step: step.tag)
    if [step.tag for step in changes] != ["delete", "insert"]:
        return []
    gone, come = changes
    start, end, at = gone.src_start, gone.src_end, come.src_start
    fallen, added = before[start:end], after[come.dest_start : come.dest_end]
    low, high = min(at, start), max(at, end)
    shapes = [_shape(old, line) for line in before]
    entry, is_dated = shapes[start], shapes[start][-1]
    is_list = (
        entry == _shape(new, added[0])
        and entry not in (*shapes[:low], *shapes[high:])
        and (is_dated or (at < start and entry[0] != "paragraph"))
        and high - low >= max(KEPT + len(fallen), len(before) / 2)
    )
    return fallen if is_list and len(fallen) <= 2 * len(added) else []


def without(document: sumfw.Document, lines: Sequence[Line]) -> sumfw.Document:
    """`document` with a run of lines blanked out, so that all other offsets stay true."""
    if not lines:
        return document
    start, end, text = lines[0].start(), lines[-1].end(), document.text
    outline = [block for block in document.outline if not start <= block.start < end]
    return attrs.evolve(document, text=text[:start].ljust(end) + text[end:], outline=outline)


def _shape(document: sumfw.Document, line: Line) -> tuple[str, int, bool]:
    """A line's kind, its depth, and whether it opens on a date or time."""
    block = document.block_at(line.end() - 1) or sumfw.Block(0, 0)
    is_headline = block.kind == "paragraph" and line[0][-1].isalnum()
    is_dated = re.match(r"\W*\0\W+\0", _undated(line[0])) is not None
    return "headline" if is_headline else block.kind, len(block.under), is_dated


def _undated(line: str) -> str:
    def blanked(word: re.Match[str]) -> str:
        return "\0" if ROLES.get(word[0].lower()) in ("day", "month") else word[0]

    return re.sub(r"\d+", "\0", re.sub(r"[A-Z][a-z]+", blanked, line))
