"""The immutable records that come out of a pipeline."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from ._model import Document
from ._text import count_words


@attrs.frozen
class Pick:
    """A sentence of a summary."""

    text: str
    document: Document
    start: int
    end: int
    score: float
    was: str | None = None
    """The read sentence whose fact this one changes."""
    why: tuple[str, ...] = ()
    """The reasons it was chosen, under `explain`."""

    @property
    def status(self) -> Literal["new", "changed"]:
        return "new" if self.was is None else "changed"


@attrs.frozen
class Omission:
    """A strong sentence that a filter kept out of a summary."""

    text: str
    document: Document
    reason: str
    like: str | None = None
    """The sentence that made it needless."""


@attrs.frozen
class Summary:
    """The chosen sentences in reading order, and how they came to be chosen."""

    sentences: tuple[Pick, ...]
    id: str = ""
    reason: str | None = None
    """Why it is empty, if it is."""
    pipeline: Mapping[str, Any] = attrs.field(factory=dict, repr=False)
    """The whole resolved config; `Pipeline(summary.pipeline)` repeats the run."""
    diagnostics: Mapping[str, Mapping[str, Any]] = attrs.field(factory=dict, repr=False)
    omitted: tuple[Omission, ...] = attrs.field(default=(), repr=False)
    """The strongest sentences left out, under `explain`."""

    @property
    def text(self) -> str:
        """One sentence a line."""
        return "\n".join(pick.text for pick in self.sentences)

    @property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def sources(self) -> tuple[Document, ...]:
        """The documents that the sentences come from."""
        return tuple(dict.fromkeys(pick.document for pick in self.sentences))

    def to_dict(self) -> dict[str, Any]:
        """The summary as `--format json` writes it."""
        omitted = [
            {"text": o.text, "document": o.document.id, "reason": o.reason, "like": o.like}
            for o in self.omitted
        ]
        return {
            "id": self.id,
            "text": self.text,
            "words": self.words,
            **_present(reason=self.reason),
            "sentences": [_pick_dict(pick) for pick in self.sentences],
            **_present(omitted=omitted),
            "sources": [
                {"id": d.id, "title": d.title, "date": d.date and d.date.isoformat(), "url": d.url}
                for d in self.sources
            ],
            "pipeline": dict(self.pipeline),
            "diagnostics": dict(self.diagnostics),
        }


@attrs.frozen
class Timeline:
    """Summaries in order of time. Each one's `id` names its period."""

    title: str
    summaries: tuple[Summary, ...]

    def to_dict(self) -> dict[str, Any]:
        """The timeline as `--format json` writes it."""
        return {"title": self.title, "summaries": [each.to_dict() for each in self.summaries]}


def _pick_dict(pick: Pick) -> dict[str, Any]:
    return {
        "text": pick.text,
        "document": pick.document.id,
        "start": pick.start,
        "end": pick.end,
        "score": pick.score,
        "status": pick.status,
        **_present(was=pick.was, why=list(pick.why)),
    }


def _present(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
