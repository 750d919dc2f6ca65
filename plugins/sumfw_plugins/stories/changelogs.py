"""Changelogs, whose entries are shown whole, and those of the newest release first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import attrs

import sumfw
from sumfw import Change
from sumfw.toolkit.outline import outlined

# "Version 8.1.0", "[2.0] - 2025-03-04" and "tool v1.2 (4 March)", but not "3.1 Fees".
_RELEASE = re.compile(
    r"""(?x) \W* (?!(?i:section|article|chapter|clause|part|step|table|figure|rule)\b)
    (?P<name> (?:[^\W\d][\w.-]*\ ){0,3} [\[`]? v? ) (?P<number> \d+(?:\.\d+)+ ) [\w.+-]* \]?
    (?: $ | \ *[(\[<¶#] | \W+ (?:\d|(?i:released|unreleased)) | \ [-–—/]\ .*\d{4} )"""
)
_UNRELEASED = re.compile(r"(?i)\W*(?:unreleased|upcoming|in development)\W*")


def releases(document: sumfw.Document) -> list[range]:
    """The span of each release, the newest first. A document that is no changelog has none."""
    if not re.search(r"\d\.\d", document.text):
        return []
    blocks = outlined(document).outline
    headings = {b.start: document.text[b.start : b.end] for b in blocks if b.kind == "heading"}
    found = {at: release for at, text in headings.items() if (release := _RELEASE.match(text))}
    numbers = [[*map(int, release["number"].split("."))] for release in found.values()]
    if len(found) < 2 or not any(block.kind == "item" for block in blocks):
        return []
    spans = [range(*ends) for ends in pairwise([*found, len(document.text)])]
    if numbers[0] > numbers[-1]:
        coming = (at for at, text in headings.items() if _UNRELEASED.fullmatch(text))
        return [range(min([spans[0].start, *coming]), spans[0].stop), *spans[1:]]
    # Sections are numbered upwards too, so these must say that they are releases.
    is_named = all(re.search(r"(?i)version|release|\bv$", each["name"]) for each in found.values())
    return spans[::-1] if is_named else []


def whole_entries(edits: Sequence[Change], document: sumfw.Document) -> list[Change]:
    """`edits`, with those inside one item of `document` made into one edit of the whole item."""
    outline, others = outlined(document), []
    items: dict[sumfw.Block, list[sumfw.Pick]] = defaultdict(list)
    for edit in edits:
        block = None if edit.removed or edit.pick.mark else outline.block_at(edit.pick.start)
        if block and block.kind == "item" and edit.pick.end <= block.end:
            items[block].append(edit.pick)
        else:
            others.append(edit)
    return [*(Change(_whole(picks, block)) for block, picks in items.items()), *others]


def _whole(picks: Sequence[sumfw.Pick], item: sumfw.Block) -> sumfw.Pick:
    best = max(picks, key=lambda pick: pick.score)
    text = best.document.text
    start = item.start + 2 * text.startswith("• ", item.start)
    was, at = "", start
    for pick in sorted(picks, key=lambda pick: pick.start):
        was, at = f"{was}{text[at : pick.start]}{pick.was or ''}", max(at, pick.end)
    was = " ".join(f"{was}{text[at : item.end]}".split())
    now = " ".join(text[start : item.end].split())
    if now == best.text:
        return best
    is_new = not re.search(r"\w", was)
    return attrs.evolve(
        best,
        text=now,
        start=start,
        end=item.end,
        was=None if is_new else was,
        difference=() if is_new else tuple(pair for pick in picks for pair in _difference(pick)),
    )


def _difference(pick: sumfw.Pick) -> tuple[tuple[str, str], ...]:
    return (("", pick.text),) if pick.was is None else pick.difference
