"""What every format for people shows: sections, and the source of each run of sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

import sumfw
from sumfw.toolkit.display import file_name, host
from sumfw.toolkit.text import printable

from .stories import Section, Titled, for_display, in_sections

FOLD = 4  # This many empty periods in a row are shown as one.
HEADLINES = 5  # For each period of a timeline.
AUTHOR = 80  # The most characters of a list of authors.


def sections(result: sumfw.Summary | sumfw.Timeline) -> list[Section]:
    return [*in_sections(titled(result))]


def titled(result: sumfw.Summary | sumfw.Timeline) -> Iterator[Titled]:
    """Each summary with its heading. A lone summary has none."""
    if isinstance(result, sumfw.Summary):
        yield "", result
        return
    for empty, group in groupby(result.summaries, key=_is_empty):
        run = list(group)
        if empty and len(run) >= FOLD:
            reasons = ", or ".join(dict.fromkeys(each.reason for each in run if each.reason))
            yield f"{run[0].id} to {run[-1].id}", sumfw.Summary((), reason=reasons)
        else:
            yield from ((s.title, for_display(s)) if s.title else (s.id, s) for s in run)


def is_explained(summary: sumfw.Summary) -> bool:
    return bool(summary.omitted) or any(pick.why for pick in summary.sentences)


def is_prose(summary: sumfw.Summary) -> bool:
    """Whether to keep paragraphs and headings, which leave no room for a note on each sentence."""
    return bool(summary.pipeline.get("all")) and not is_explained(summary)


def _is_empty(summary: sumfw.Summary) -> bool:
    return not (summary.has_news or summary.headlines or summary.documents)


class Headline(NamedTuple):
    document: sumfw.Document
    glimpse: str
    """A sentence of the document, if its headline tells nothing new."""


def headlines(
    result: sumfw.Summary | sumfw.Timeline, summary: sumfw.Summary
) -> tuple[Sequence[Headline], int]:
    """The articles to list that gave no sentence, and how many more there are."""
    is_period = isinstance(result, sumfw.Timeline) and not summary.documents
    listed = summary.headlines[: HEADLINES if is_period else None]
    said = {id(p.document): f"{p.mark}: {p.text}" if p.mark else p.text for p in summary.glimpses}
    more = len(summary.headlines) - len(listed)
    return [Headline(document, said.get(id(document), "")) for document in listed], more


def also(summary: sumfw.Summary) -> str:
    """The heading above `headlines`."""
    return "Other new articles" if summary.has_news else "New articles"


class Bylines:
    """What is said of each source of a summary, beside its name."""

    def __init__(self, summary: sumfw.Summary) -> None:
        self._is_story = bool(summary.documents)
        self._times = defaultdict(set)
        for document in (*summary.sources, *summary.headlines):
            self._times[document.date].add(document.time)

    def who(self, document: sumfw.Document) -> str:
        """Its author; and in a digest its outlet, unless its name ends in that."""
        site = host(document.url) if self._is_story else None
        outlet = None if site and name(document).endswith(site) else site
        author = document.author or ""
        short = author if len(author) <= AUTHOR else f"{author[:AUTHOR].rsplit(' ', 1)[0]} …"
        return ", ".join(filter(None, [short, outlet]))

    def when(self, document: sumfw.Document) -> str:
        """Its date, with the time if that tells two sources apart."""
        if document.time is None or len(self._times[document.date]) < 2:
            return str(document.date or "")
        return f"{document.date} {document.time:%H:%M %Z}".rstrip()

    def after_name(self, document: sumfw.Document) -> str:
        """Both in brackets, if either is known."""
        known = ", ".join(filter(None, [self.who(document), self.when(document)]))
        return f" ({known})" if known else ""


def by_source(summary: sumfw.Summary) -> list[tuple[sumfw.Document, list[sumfw.Pick]]]:
    """The sentences in their order, with neighbours from one document together."""
    runs = groupby(summary.sentences, key=lambda pick: pick.document)
    return [(document, list(picks)) for document, picks in runs]


def left_out(summary: sumfw.Summary) -> list[sumfw.Omission]:
    """Each omitted sentence once, however many documents hold it."""
    first: dict[str, sumfw.Omission] = {}
    for omission in summary.omitted:
        first.setdefault(omission.text, omission)
    return list(first.values())


def title(result: sumfw.Summary | sumfw.Timeline) -> str:
    if isinstance(result, sumfw.Timeline):
        return result.title
    usual = "Summary" if result.removed is None else "Changes"
    return result.id or result.pipeline.get("query") or usual


def day(result: sumfw.Summary | sumfw.Timeline) -> str:
    """The day of a digest or of a story's update, in words; else empty."""
    date = result.date if isinstance(result, sumfw.Timeline) else result.recorded
    return f"{date:%A} {date.day} {date:%B %Y}" if date else ""


def name(document: sumfw.Document) -> str:
    return document.title or file_name(document.id) or "untitled"


def link(document: sumfw.Document) -> str | None:
    """The document's address, if it is on the web: any other scheme could run code."""
    url = printable(document.url or "").strip()
    if not re.match(r"https?://", url, re.IGNORECASE):
        return None
    return re.sub(r'[\s<>"\\]', lambda unsafe: quote(unsafe[0]), url)


def place(document: sumfw.Document) -> str | None:
    """Where to find the document, if its name does not say: on the web, or else by its id."""
    where = link(document) or file_name(document.id)
    return where if where and where != name(document) else None


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
