"""What was edited between two versions: what a differ is asked, and what it answers."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import attrs

from ._model import Document, Sentence
from ._summary import Pick


@attrs.frozen
class Versions:
    """Two versions of a text. Each is one document, or several if it is a folder or a feed."""

    old: tuple[Document, ...]
    new: tuple[Document, ...]
    language: str
    query: Sentence | None
    analyse: Callable[[Iterable[Document]], Sequence[Sentence]] = attrs.field(repr=False)
    """Cuts documents into sentences, with the configured preprocessor."""


class Change(NamedTuple):
    """One addition, rewording, move or removal."""

    pick: Pick
    """The text, in a new document. `score` is its weight; a `mark` holds it back in a story."""
    removed: bool = False
    """Whether the text is gone. Then `pick` is in an old document."""


def _weightiest_first(changes: Iterable[Change]) -> tuple[Change, ...]:
    changes = [*changes]
    for each in changes:
        if not isinstance(each, Change):
            raise TypeError(f"a Comparison holds Changes, not a {type(each).__name__}")
    return tuple(sorted(changes, key=lambda change: -change.pick.score))


@attrs.frozen
class Comparison:
    """All that differs between two versions."""

    changes: tuple[Change, ...] = attrs.field(converter=_weightiest_first)
    """The weightiest first; those of equal weight keep their order."""
    unchanged: int = 0
    """How many pieces of the new version have no edit."""
    related: bool = True
    """False if the two are different texts, and not versions of one."""


class Differ(Protocol):
    """Finds the edits between two versions."""

    def diff(self, versions: Versions) -> Comparison:
        """Every edit, whatever the limit. Equal versions have none."""
