"""The edits to the documents that came back changed."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import attrs

import sumfw
from sumfw import Change, Mark
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import count_words

from .documents import Arrival, StoredDocuments
from .indexes import fallen_off, without

T = TypeVar("T")

STATUS_WORDS = 60
"""A page this short is a status, so its return to an earlier version is news."""


def marked(edit: Change, mark: str | None) -> Change:
    return edit._replace(pick=attrs.evolve(edit.pick, mark=mark))


def with_best_previous(
    arrival: Arrival, stored: StoredDocuments, pipeline: sumfw.Pipeline
) -> tuple[Arrival, list[Change]]:
    """`arrival` with the version that it is best compared with, and the edits to that.

    That is the latest related one, since an outage may have stood in its place. If none is
    related, the document is simply new.
    """
    new, previous = arrival.document, arrival.previous
    if previous is None:
        return arrival, []
    for old in stored.versions(previous, arrival.identities):
        edits, is_related = compared(old, new, pipeline)
        if not is_related:
            continue
        is_back = old is not previous and all(edit.pick.mark for edit in edits)
        if is_back and count_words(new.text) <= STATUS_WORDS:
            return arrival, compared(previous, new, pipeline)[0]
        return arrival._replace(previous=old), edits
    return arrival._replace(previous=None), []


def compared(
    old: sumfw.Document, new: sumfw.Document, pipeline: sumfw.Pipeline
) -> tuple[list[Change], bool]:
    """Every edit, and whether the versions are related. An edit with a mark is held back."""
    fallen = fallen_off(old, new)
    with located(f"{new.id} was edited"):
        found = pipeline.diff([without(old, fallen)], [new])
    edits = [edit for edit in found.changes if not edit.removed]
    removed = [attrs.evolve(edit.pick, document=old) for edit in found.changes if edit.removed]
    removed += [
        sumfw.Pick(" ".join(entry[0].split()), old, *entry.span(), 0, mark=Mark.FELL_OFF)
        for entry in fallen
    ]
    return edits + [Change(pick, removed=True) for pick in removed], found.related


def fitting(items: Iterable[T], cost: Callable[[T], int], room: int) -> list[T]:
    """Each of `items`, in order, that fits in what is left of `room`."""
    chosen = []
    for item in items:
        if cost(item) <= room:
            chosen.append(item)
            room -= cost(item)
    return chosen
