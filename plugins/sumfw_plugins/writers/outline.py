"""What every format for people shows: sections, and the source of each run of sentences."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

import sumfw
from sumfw.toolkit.display import file_name
from sumfw.toolkit.text import printable

from .stories import for_display

FOLD = 4  # This many empty periods in a row are shown as one.
HEADLINES = 5  # For each period of a timeline.

Clock = Callable[[sumfw.Document], str]


def sections(result: sumfw.Summary | sumfw.Timeline) -> Iterator[tuple[str, sumfw.Summary]]:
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


def clock(summary: sumfw.Summary) -> Clock:
    """The function from a source to its date, with the time if that tells two sources apart."""
    times = defaultdict(set)
    for document in (*summary.sources, *summary.headlines):
        times[document.date].add(document.time)

    def when(document: sumfw.Document) -> str:
        if document.time is None or len(times[document.date]) < 2:
            return str(document.date or "")
        return f"{document.date} {document.time:%H:%M %Z}".rstrip()

    return when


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
