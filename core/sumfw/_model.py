"""The immutable records that go into a summary."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs

from ._dates import parse_date
from ._text import count_words


@attrs.frozen
class Source:
    """What a reader is handed: a file's bytes, or a URL with no content yet."""

    name: str
    """The path or URL, which is also the id of a document that has none of its own."""
    content: bytes = attrs.field(repr=False)
    kind: str
    """The name of the reader to use: a file suffix or a URL scheme."""
    url: str | None = None
    encoding: str | None = None
    """The encoding, where something outside the content declares it."""
    options: Mapping[str, Any] = attrs.field(factory=dict)
    """All the user's reader options, for a reader that calls `sumfw.read` in turn."""


def _day(date: datetime.date | str | None) -> datetime.date | None:
    if isinstance(date, datetime.datetime):
        return date.date()
    return date if date is None or isinstance(date, datetime.date) else parse_date(str(date))


@attrs.frozen
class Document:
    """A text, and where it comes from."""

    text: str = attrs.field(repr=False)
    id: str = ""
    title: str | None = None
    date: datetime.date | None = attrs.field(default=None, converter=_day)
    url: str | None = None


@attrs.frozen(eq=False)
class Sentence:
    """One sentence in one place. Two sentences are equal only if they are the same object."""

    text: str
    """`document.text[start:end]`, with each run of white space as one space."""
    document: Document = attrs.field(repr=False)
    start: int = attrs.field(repr=False)
    end: int = attrs.field(repr=False)
    position: int = attrs.field(repr=False)
    """The number of sentences before it in its document."""
    tokens: tuple[str, ...] = attrs.field(repr=False)
    """Its words and numbers, in lower case, without punctuation."""
    stems: tuple[str, ...] = attrs.field(repr=False)
    """A stem or lemma for each token."""
    terms: tuple[str, ...] = attrs.field(repr=False)
    """The stems of the tokens that are not stop words."""
    words: int = attrs.field(init=False, repr=False)
    """Its length, as `--words` counts it."""

    @words.default
    def _count_words(self) -> int:
        return count_words(self.text)


@attrs.frozen
class Budget:
    """How long a summary may be."""

    limit: int
    unit: Literal["words", "sentences"] = "words"
    truncate: bool = False
    """Whether the core will fill what a selector leaves, by cutting one more sentence."""

    def cost(self, sentence: Sentence) -> int:
        return sentence.words if self.unit == "words" else 1

    def left(self, sentences: Iterable[Sentence]) -> int:
        """The room that `sentences` leave; negative if they do not fit."""
        return self.limit - sum(map(self.cost, sentences))


def _documents(documents: Iterable[Document]) -> tuple[Document, ...]:
    return tuple(documents)


def _texts(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


@attrs.frozen
class Task:
    """Documents to summarize, what was read before them, and people's summaries of them."""

    documents: tuple[Document, ...] = attrs.field(converter=_documents)
    history: tuple[Document, ...] = attrs.field(default=(), converter=_documents)
    id: str = ""
    query: str | None = None
    language: str | None = None
    words: int | None = None
    references: tuple[str, ...] = attrs.field(default=(), converter=_texts)
    origin: str = attrs.field(default="", eq=False)
    """The file and line that it was read from, for messages."""
