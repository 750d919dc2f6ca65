"""The summaries that stories and diffs give, for the plugins that make them and that write them."""

import datetime
from typing import Any, NamedTuple, Self

import attrs

from .._model import Document
from .._summary import Mark, Pick, Result, Summary, describe_pick, drop_empty

__all__ = ["DiffSummary", "StorySummary", "shows_anything"]


class UpdateCounts(NamedTuple):
    """What one update of a story did with its documents and their edits."""

    documents: int = 0
    """Those that were new or edited, and were recorded."""
    edited: int = 0
    off_topic: int = 0
    held_edits: int = 0
    """The edits that have a mark, and so wait for a later page."""
    read: int = 0
    """The documents that count as read in full, and not just by the sentences shown."""
    stories: int = 0
    """How many stories the documents seem to tell, if they are plainly about several."""


@attrs.frozen
class StorySummary(Summary):
    """An update of `follow`, a period of a timeline, or one story of a digest."""

    recorded: datetime.datetime | None = attrs.field(default=None, repr=False, eq=False)
    """When a story recorded it as an update."""
    serial: int = attrs.field(default=0, repr=False, eq=False)
    """A number that tells it from its story's other updates that say the same; else 0."""
    counts: UpdateCounts = attrs.field(default=UpdateCounts(), repr=False)
    previews: tuple[Pick, ...] = attrs.field(default=(), repr=False)
    """One sentence for each of `headlines` that has no new headline."""
    documents: tuple[Document, ...] = attrs.field(default=(), repr=False)
    """In a digest: all of the story's new articles."""
    outlets: tuple[str, ...] = attrs.field(default=(), repr=False)
    """In a digest: where the articles come from."""
    continuing: bool = attrs.field(default=False, repr=False)
    """In a digest: whether some of the story was read before."""
    section: str | None = attrs.field(default=None, repr=False)
    """In a digest: the section that the story is listed in."""

    @classmethod
    def of(cls, summary: Summary) -> Self:
        """Return any summary as one of these, with the defaults for the fields that it lacks."""
        if isinstance(summary, cls):
            return summary
        return cls(**{name: getattr(summary, name) for name in attrs.fields_dict(Summary)})

    @property
    def is_headline(self) -> bool:
        """Whether it is a story of a digest that has news, but got no room for a sentence."""
        return bool(self.documents and self.tally.get(Mark.MORE)) and not self.has_news

    @property
    def shows_anything(self) -> bool:
        has_new_headline = self.headlines and not self.continuing
        return bool(self.has_news or self.is_headline or self.more_edits or has_new_headline)

    def _describe(self) -> dict[str, Any]:
        story = {
            "title": self.title,
            "documents": [document.id for document in self.documents],
            "outlets": list(self.outlets),
            "continuing": self.continuing,
            **drop_empty(section=self.section),
        }
        previews = drop_empty(previews=[*map(describe_pick, self.previews)])
        return {"id": self.id, **(story if self.documents else {})} | super()._describe() | previews


@attrs.frozen
class DiffSummary(Summary):
    """The edits between two versions."""

    versions: tuple[Document, Document] | None = attrs.field(default=None, repr=False)
    """The old and the new document, if each version is a single one."""
    unrelated: bool = attrs.field(default=False, repr=False)
    """Whether the two are different texts, and not versions of one."""


def shows_anything(result: Result) -> bool:
    """Return whether a result is worth a look: it has a sentence, a removal or a new headline."""
    return any(summary.shows_anything for summary in result.summaries)
