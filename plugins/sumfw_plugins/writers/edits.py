"""The edits of a summary that compares versions, by source and heading, the weightiest first."""

from collections.abc import Iterator
from heapq import merge
from typing import Literal, NamedTuple

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.edits import fold_minor

from .places import is_heading, section_of, wording

_GAP = len("\n\n10. ")  # The most characters between two sentences of one passage.
_URGENT = 0.95  # An edit that weighs more, such as a security fix, goes ahead of its passage.


class ListedEdit(NamedTuple):
    sign: Literal["+", "~", "-"]
    pick: sumfw.Pick

    @property
    def label(self) -> str:
        if self.sign == "~":
            return "Changed" if self.pick.difference or self.pick.was_under is None else "Moved"
        return "New" if self.sign == "+" else "Removed"

    @property
    def text(self) -> str:
        return f"(heading) {self.pick.text}" if is_heading(self.pick) else wording(self.pick)


Headed = dict[str, list[ListedEdit]]


def listed(summary: sumfw.Summary) -> list[ListedEdit]:
    """The edits that are not folded into a count."""
    summary, _ = fold_minor(summary)
    kept = [ListedEdit("+" if pick.was is None else "~", pick) for pick in summary.sentences]
    return kept + [ListedEdit("-", pick) for pick in summary.removed or ()]


def edits(summary: sumfw.Summary) -> list[tuple[sumfw.Document, Headed]]:
    """Each source with its edits, under their headings. Removals go with the new version."""
    new_id = {summary.versions[0].id: summary.versions[1].id} if summary.versions else {}
    sources: dict[str, tuple[list[ListedEdit], list[ListedEdit]]] = {}
    for edit in listed(summary):
        id, is_gone = edit.pick.document.id, edit.sign == "-"
        id = new_id.get(id, id) if is_gone else id
        sources.setdefault(id, ([], []))[is_gone].append(edit)
    return [
        ((kept or gone)[0].pick.document, _headed(kept, gone)) for kept, gone in sources.values()
    ]


def remarks(summary: sumfw.Summary) -> Iterator[str]:
    """What a reader must know of the edits that are not listed."""
    _, minor = fold_minor(summary)
    if minor:
        picks = (*summary.sentences, *(summary.removed or ()))
        around = sum(pick.mark == sumfw.Mark.FURNITURE for pick in picks)
        small = minor - around
        counts = {
            f"{counted(small, 'minor edit')} (spelling, punctuation, counters, copies)": small,
            f"{counted(around, 'edit')} in menus and footers": around,
        }
        yield f"{' and '.join(words for words, count in counts.items() if count)}; --all lists them"
    if more := summary.more_edits:
        yield f"{counted(more, 'more edit')} past the limit"


def warning(summary: sumfw.Summary) -> str | None:
    if summary.unrelated:
        return "These are unrelated documents, not two versions of one; nothing is paired."
    return None


def _headed(kept: list[ListedEdit], gone: list[ListedEdit]) -> Headed:
    headed: Headed = {}
    for edit in merge(kept, gone, key=lambda edit: -edit.pick.score):
        headed.setdefault(section_of(edit.pick), []).append(edit)
    return {heading: _in_passages(ranked) for heading, ranked in headed.items()}


def _in_passages(ranked: list[ListedEdit]) -> list[ListedEdit]:
    """Sentences added, moved or removed together stay in order, where the best of them ranks."""
    passages: list[list[tuple[int, ListedEdit]]] = []
    for rank, edit in sorted(enumerate(ranked), key=lambda e: (e[1].sign == "-", e[1].pick.start)):
        if not (passages and _adjoins(passages[-1][-1][1], edit)):
            passages.append([])
        passages[-1].append((rank, edit))
    return [edit for passage in sorted(passages, key=min) for _, edit in passage]


def _adjoins(above: ListedEdit, edit: ListedEdit) -> bool:
    is_whole = "Changed" not in (above.label, edit.label)
    is_near = edit.pick.start - above.pick.end <= _GAP
    is_as_urgent = (above.pick.score > _URGENT) == (edit.pick.score > _URGENT)
    return is_whole and is_near and is_as_urgent and (above.sign == "-") == (edit.sign == "-")
