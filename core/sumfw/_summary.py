"""The immutable records that come out of a pipeline."""

import datetime
import io
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal

import attrs

from ._io.results import published
from ._model import Document, Failure
from ._plugins.components import create
from ._secrets import mask_secrets
from ._text import count_words, is_code
from ._text.display import rendered


class Mark(StrEnum):
    """A key of `Summary.tally`, an `Exclusion.kind` or a `Pick.mark`.

    Each member is a string, and a plugin may give a string of its own in these places.
    """

    SHOWN = "shown"
    MORE = "more"
    """It is news, but the limit left no room for it."""
    RETOLD = "retold"
    REPEAT = "repeat"
    """It is surely no news: it was read, or an edited document had it before."""
    OUTDATED = "outdated"
    OFF_TOPIC = "off_topic"
    FILTERED = "filtered"
    """A filter left it out for a reason that has no name here."""
    MINOR = "minor"
    """An edit of spelling, punctuation or a counter, or a copy of text that stands elsewhere."""
    FURNITURE = "in a menu or footer"
    """An edit outside the main content of a page."""

    def __repr__(self) -> str:
        return repr(self.value)  # So a tally prints the same before and after it is stored.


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
    under: str = ""
    """Its headings, list introduction or table row."""
    was_under: str | None = None
    """What `was` stood under, if an edit has moved it."""
    difference: tuple[tuple[str, str], ...] = ()
    """The old and the new words that make it a change, where these are known."""
    mark: str | None = None
    """Why it may not be worth reading, as a `Mark` or in a few words."""
    retells: str | None = None
    """The read sentence that it seems to retell."""
    shown: str | None = None
    """Its words after the rewriters, if these changed any. `text` stays true to the source."""

    @property
    def wording(self) -> str:
        """What the reader sees."""
        return self.shown or self.text

    @property
    def is_code(self) -> bool:
        """Whether it is a block of code, which keeps its fences, lines and indentation."""
        return is_code(self.text)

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
    """What components report, for people to read. No part of sumfw acts on it."""
    omitted: tuple[Omission, ...] = attrs.field(default=(), repr=False)
    """The strongest sentences left out, under `explain`."""
    tally: Mapping[str, int] = attrs.field(factory=dict, repr=False)
    """Where the sentences of the new text went, as a count for each `Mark`."""
    headlines: tuple[Document, ...] = attrs.field(default=(), repr=False)
    """The new articles that gave no sentence."""
    title: str | None = attrs.field(default=None, repr=False)
    """Its name in a `Timeline`, if that is not its `id`."""
    removed: tuple[Pick, ...] | None = attrs.field(default=None, repr=False)
    """What new versions dropped, each in its old document; None if no versions were compared."""
    more_edits: int = attrs.field(default=0, repr=False)
    """If versions were compared: how many edits the limit left out."""
    failures: tuple[Failure, ...] = attrs.field(default=(), repr=False)
    """The sources that could not be read."""

    def __str__(self) -> str:
        return mask_secrets(self.text)

    def _repr_html_(self) -> str:
        return _render_fragment(self)

    @property
    def summaries(self) -> tuple["Summary", ...]:
        """Itself alone, so that it can be used as a `Timeline` is."""
        return (self,)

    @property
    def has_news(self) -> bool:
        """Whether it shows any sentence or removal."""
        return bool(self.sentences or self.removed)

    @property
    def shows_anything(self) -> bool:
        """Whether it is worth a look: it has a sentence, a removal or a new headline."""
        return self.has_news or bool(self.headlines)

    @property
    def held_back(self) -> dict[str, int]:
        """The counts of the sentences that a filter left out, though they might be news."""
        certain = (Mark.SHOWN, Mark.MORE, Mark.REPEAT)
        return {kind: count for kind, count in self.tally.items() if count and kind not in certain}

    @property
    def text(self) -> str:
        """One sentence a line."""
        return "\n".join(pick.wording for pick in self.sentences)

    @property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def sources(self) -> tuple[Document, ...]:
        """The documents that the sentences come from."""
        return tuple(dict.fromkeys(pick.document for pick in self.sentences))

    def to_dict(self) -> dict[str, Any]:
        """Return the summary as `--format json` writes it."""
        return published(self)._describe()

    def _describe(self) -> dict[str, Any]:
        omitted = [
            {"text": o.text, "document": o.document.id, "reason": o.reason, "like": o.like}
            for o in self.omitted
        ]
        tally = {str(mark): count for mark, count in self.tally.items()}
        return {
            "id": self.id,
            "text": self.text,
            "words": self.words,
            **drop_empty(reason=self.reason),
            "sentences": [describe_pick(pick) for pick in self.sentences],
            **(
                {} if self.removed is None else {"removed": [*map(_describe_removal, self.removed)]}
            ),
            **drop_empty(omitted=omitted),
            "sources": [_describe_source(document) for document in self.sources],
            **drop_empty(headlines=[*map(_describe_source, self.headlines)], tally=tally),
            **drop_empty(failures=[*map(_describe_failure, self.failures)]),
            "pipeline": dict(self.pipeline),
            "diagnostics": dict(self.diagnostics),
        }


@attrs.frozen
class Timeline:
    """Summaries in order: of periods, each named by its `id`, or of the stories of a digest."""

    title: str
    summaries: tuple[Summary, ...]
    date: datetime.date | None = attrs.field(default=None, repr=False)
    """The day of a digest."""
    passed_over: Mapping[str, int] = attrs.field(factory=dict, repr=False)
    """The stories that are only counted, by the reason, such as `Mark.OFF_TOPIC`."""
    failures: tuple[Failure, ...] = attrs.field(default=(), repr=False)
    """The sources that could not be read."""

    def __str__(self) -> str:
        return mask_secrets(self.text)

    @property
    def sentences(self) -> tuple[Pick, ...]:
        """Those of all its summaries."""
        return tuple(pick for summary in self.summaries for pick in summary.sentences)

    @property
    def has_news(self) -> bool:
        """Whether any of its summaries has news: shown, or waiting behind a story's title."""
        return any(s.has_news or (s.title and s.tally.get(Mark.MORE)) for s in self.summaries)

    @property
    def text(self) -> str:
        """Each summary that has any text, under its title or period."""
        told = (each for each in self.summaries if each.sentences)
        return "\n\n".join(f"{each.title or each.id}\n{each.text}" for each in told)

    def _repr_html_(self) -> str:
        return _render_fragment(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the timeline as `--format json` writes it."""
        public = published(self)
        passed_over = {str(mark): count for mark, count in public.passed_over.items() if count}
        return {
            "title": public.title,
            **drop_empty(date=public.date and public.date.isoformat()),
            "summaries": [summary._describe() for summary in public.summaries],
            **drop_empty(
                passed_over=passed_over, failures=[*map(_describe_failure, public.failures)]
            ),
        }


Result = Summary | Timeline


def render(result: Result, format: str) -> str:
    """Return `result` as the writer of a format gives it."""
    create("writer", format).write(published(result), out := io.StringIO())
    return out.getvalue()


def _render_fragment(result: Result) -> str:
    """Return HTML for a notebook. A whole page's style sheet would restyle the notebook too."""
    return rendered(render(result, "markdown"))


def describe_pick(pick: Pick) -> dict[str, Any]:
    return {
        "text": pick.text,
        **drop_empty(shown=pick.shown),
        "document": pick.document.id,
        "start": pick.start,
        "end": pick.end,
        "score": pick.score,
        "status": pick.status,
        **drop_empty(was=pick.was, why=list(pick.why), under=pick.under),
        **({} if pick.was_under is None else {"was_under": pick.was_under}),
        **drop_empty(difference=[*map(list, pick.difference)]),
        **drop_empty(mark=str(pick.mark or ""), retells=pick.retells),
    }


def _describe_failure(failure: Failure) -> dict[str, Any]:
    since = failure.since and failure.since.isoformat()
    return {"source": failure.source, "cause": failure.cause, "since": since}


def _describe_removal(pick: Pick) -> dict[str, Any]:
    place = {"document": pick.document.id, "under": pick.under, "score": pick.score}
    return {"text": pick.text, **place, **drop_empty(mark=str(pick.mark or ""))}


def _describe_source(document: Document) -> dict[str, Any]:
    return {
        "id": document.id,
        "title": document.title,
        "date": document.date and document.date.isoformat(),
        **drop_empty(time=document.time and document.time.isoformat()),
        "url": document.url,
        **drop_empty(author=document.author, section=document.section),
        **({} if document.metadata is None else {"metadata": document.metadata}),
    }


def drop_empty(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
