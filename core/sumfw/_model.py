"""The immutable records that go into a summary."""

import datetime
import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import attrs

from ._errors import UserError
from ._text import count_words, is_code
from ._text.dates import parse_moment


@attrs.frozen
class Source:
    """What a reader is handed: a file's bytes, or a URL with no content yet.

    A reader lists another place by returning one with no content, whose `kind` is the scheme of
    its URL, or "file". That place is then read, and fails, on its own.
    """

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
    notes: dict[str, Any] = attrs.field(factory=dict, repr=False, eq=False)
    """What readers noted here, as JSON, when a story last read this place. They may change it,
    and leave out the documents that it shows as read."""
    linked_from: str | None = None
    """The folder, or the URL of the feed or list, that led here, if the user did not name it."""
    headers: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict, repr=False)
    """The user's HTTP headers, each set under a URL of the one server that may be sent it."""
    section: str | None = None
    """For a listed place: the `section` of the documents that are found there."""


@attrs.frozen
class Failure:
    """A source that could not be read, so that its news may be missing."""

    source: str
    """Its path or URL."""
    cause: str
    since: datetime.date | None = None
    """The day on which it began to fail, if that is known."""


class Block(NamedTuple):
    """A heading, paragraph, list item, table row or fenced block of code of a document."""

    start: int
    end: int
    kind: Literal["heading", "paragraph", "item", "row", "code"] = "paragraph"
    under: tuple[str, ...] = ()
    """The headings above it, outermost first, and then what introduces its list or table."""


class Link(NamedTuple):
    """A link in the paragraph from `start` to `end`."""

    start: int
    end: int
    words: str
    host: str
    """Empty for the document's own site."""


class Page(NamedTuple):
    """What a reader knows of a document whose text is all that its page shows."""

    article: str
    """The text that is worth summarizing, which is what the reader gives otherwise."""
    outline: tuple[Block, ...]
    """That of `article`."""
    furniture: int
    """Where the menus and footers start. They are put after all other text."""
    links: tuple[Link, ...] = ()


def _check_text(_document: object, field: "attrs.Attribute[Any]", value: object) -> None:
    may_be_none = field.name not in ("text", "id")
    if not (isinstance(value, str) or (may_be_none and value is None)):
        raise UserError(f"a document's {field.name} must be a str, not {type(value).__name__}")


def _check_json(_document: object, field: "attrs.Attribute[Any]", value: object) -> None:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise UserError(f"a document's {field.name} must fit in JSON: {error}") from error


@attrs.frozen(init=False)
class Document:
    """A text, and where it comes from. `date` may be spelled out, and with a time of day."""

    text: str = attrs.field(repr=False, validator=_check_text)
    id: str = attrs.field(validator=_check_text)
    title: str | None = attrs.field(validator=_check_text)
    date: datetime.date | None
    url: str | None = attrs.field(validator=_check_text)
    time: datetime.time | None = attrs.field(repr=False)
    """The time of day on `date`, with its zone if that is known."""
    outline: tuple[Block, ...] = attrs.field(repr=False, eq=False)
    """The blocks of `text` in order, where its reader could tell them."""
    page: Page | None = attrs.field(repr=False, eq=False)
    """Set if it was read with the option `whole`."""
    author: str | None = attrs.field(repr=False, eq=False, validator=_check_text)
    """Who wrote or said it."""
    section: str | None = attrs.field(repr=False, eq=False, validator=_check_text)
    """The folder that its feed is in, in a list of subscriptions."""
    metadata: Any = attrs.field(repr=False, eq=False, validator=_check_json)
    """The caller's own data: anything that JSON can hold. It comes back in a result's sources."""

    def __init__(
        self,
        text: str,
        id: str = "",
        title: str | None = None,
        date: datetime.date | str | None = None,
        url: str | None = None,
        time: datetime.time | None = None,
        outline: Iterable[Block] = (),
        page: Page | None = None,
        author: str | None = None,
        section: str | None = None,
        metadata: Any = None,
    ) -> None:
        if date is not None and not isinstance(date, datetime.date):
            date = parse_moment(str(date))
        if isinstance(date, datetime.datetime):
            time, date = date.timetz(), date.date()
        time = time if date else None
        self.__attrs_init__(
            text, id, title, date, url, time, tuple(outline), page, author, section, metadata
        )

    @property
    def instant(self) -> datetime.datetime | None:
        """A key to order documents by. It assumes midnight, and UTC, for what is not known."""
        if self.date is None:
            return None
        time = self.time or datetime.time()
        return datetime.datetime.combine(self.date, time, time.tzinfo or datetime.UTC)

    def predates(self, other: "Document") -> bool:
        """Return whether this is surely earlier: by the time if both have one, else by day."""
        if self.time and other.time and (own := self.instant) and (its := other.instant):
            return own < its
        return bool(self.date and other.date and self.date < other.date)

    def block_at(self, offset: int) -> Block | None:
        """Return the block of the outline that holds the character at `offset`."""
        at = bisect_right(self.outline, offset, key=lambda block: block.start) - 1
        return self.outline[at] if at >= 0 and offset < self.outline[at].end else None

    def line_at(self, offset: int) -> tuple[int, int]:
        """Return the start and the end of the line that holds the character at `offset`."""
        end = self.text.find("\n", offset)
        return self.text.rfind("\n", 0, offset) + 1, len(self.text) if end < 0 else end


@attrs.frozen(eq=False)
class Sentence:
    """One sentence in one place. Two sentences are equal only if they are the same object."""

    text: str
    """`document.text[start:end]`, with each run of white space as one space, except in code."""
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
    form_of: "Sentence | None" = attrs.field(default=None, kw_only=True, repr=False)
    """The sentence that rewriters made this one from. Its place is that one's; its text is not."""
    words: int = attrs.field(init=False, repr=False)
    """Its length, as `--words` counts it."""

    @words.default
    def _count_words(self) -> int:
        return count_words(self.text)

    @property
    def original(self) -> "Sentence":
        """The sentence as its document has it: itself, unless it is a form of another."""
        return self.form_of or self

    @property
    def is_code(self) -> bool:
        """Whether it is a block of code, which keeps its fences, lines and indentation."""
        return is_code(self.text)

    def __str__(self) -> str:
        return self.text


class Edit(NamedTuple):
    """What a rewriter puts in the place of `sentence.text[start:end]`."""

    start: int
    end: int
    text: str = ""
    optional: bool = False
    """Whether the selector is also offered the sentence without its optional edits."""


def _freeze_documents(documents: Iterable[Document]) -> tuple[Document, ...]:
    return tuple(documents)


def _freeze_texts(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


@attrs.frozen
class Task:
    """Documents to summarize, what was read before them, and people's summaries of them."""

    documents: tuple[Document, ...] = attrs.field(converter=_freeze_documents)
    history: tuple[Document, ...] = attrs.field(default=(), converter=_freeze_documents)
    id: str = ""
    query: str | None = None
    language: str | None = None
    words: int | None = None
    references: tuple[str, ...] = attrs.field(default=(), converter=_freeze_texts)
    origin: str = attrs.field(default="", eq=False)
    """The file and line that it was read from, for messages."""
    facts: Mapping[str, Mapping[str, float]] = attrs.field(factory=dict, eq=False, repr=False)
    """For the metric `facts`: the facts that each sentence states, with their weights."""
