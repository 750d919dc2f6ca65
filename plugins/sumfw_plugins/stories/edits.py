"""The edits to the documents that came back changed."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import attrs

import sumfw
from sumfw.toolkit.text import count_words

from .indexes import fallen_off, without
from .shelf import Arrival, Shelf

T = TypeVar("T")

FELL_OFF = "fell off the end of the page"
STATUS_WORDS = 60  # A longer page is a document, whose return unchanged is no news.


class Edit(NamedTuple):
    pick: sumfw.Pick
    removed: bool = False

    def marked(self, mark: str | None) -> "Edit":
        return Edit(attrs.evolve(self.pick, mark=mark), self.removed)


def based(arrival: Arrival, shelf: Shelf, pipeline: sumfw.Pipeline) -> tuple[Arrival, list[Edit]]:
    """`arrival` with the version that it is best compared with, and the edits to that.

    That is the latest related one, since an outage may have stood in its place. If none is
    related, the document is simply new.
    """
    new, previous = arrival.document, arrival.previous
    if previous is None:
        return arrival, []
    for old in shelf.versions(previous, arrival.identities):
        edits, is_related = compared(old, new, pipeline)
        if not is_related:
            continue
        is_back = old is not previous and all(edit.pick.mark for edit in edits)
        if is_back and count_words(new.text) <= STATUS_WORDS:  # As "all is well" is.
            return arrival, compared(previous, new, pipeline)[0]
        return arrival._replace(previous=old), edits
    return arrival._replace(previous=None), []


def compared(
    old: sumfw.Document, new: sumfw.Document, pipeline: sumfw.Pipeline
) -> tuple[list[Edit], bool]:
    """Every edit, and whether the versions are related. An edit with a mark is held back."""
    if not hasattr(sumfw, "diff"):
        raise sumfw.UserError(
            f"{new.id} was edited, and showing an edit needs the plugin diff, which is not loaded;"
            " is it named in SUMFW_BLOCK?"
        )
    fallen = fallen_off(old, new)
    report = sumfw.diff(without(old, fallen), new, config=pipeline.replace(all=True))
    gone = [
        sumfw.Pick(" ".join(entry[0].split()), old, *entry.span(), 0, mark=FELL_OFF)
        for entry in fallen
    ]
    edits = [Edit(attrs.evolve(pick, document=new)) for pick in report.sentences]
    edits += [Edit(attrs.evolve(p, document=old), True) for p in (*(report.removed or ()), *gone)]
    return edits, not report.diagnostics["diff"].get("unrelated")


def fitting(items: Iterable[T], cost: Callable[[T], int], room: int) -> list[T]:
    """Each of `items`, in order, that fits in what is left of `room`."""
    chosen = []
    for item in items:
        if cost(item) <= room:
            chosen.append(item)
            room -= cost(item)
    return chosen
