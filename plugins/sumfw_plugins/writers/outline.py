"""What every format for people shows: sections, and the source of each run of sentences."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

import sumfw
from sumfw.toolkit.text import printable

FOLD = 4  # This many empty periods in a row are shown as one.


def sections(result: sumfw.Summary | sumfw.Timeline) -> Iterator[tuple[str, sumfw.Summary]]:
    """Each summary with its heading. A lone summary has none."""
    if isinstance(result, sumfw.Summary):
        yield "", result
        return
    for empty, group in groupby(result.summaries, key=lambda summary: not summary.sentences):
        run = list(group)
        if empty and len(run) >= FOLD:
            reasons = ", or ".join(dict.fromkeys(each.reason for each in run if each.reason))
            yield f"{run[0].id} to {run[-1].id}", sumfw.Summary((), reason=reasons)
        else:
            yield from ((summary.id, summary) for summary in run)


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
    return result.id or result.pipeline.get("query") or "Summary"


def name(document: sumfw.Document) -> str:
    return document.title or document.id or "untitled"


def link(document: sumfw.Document) -> str | None:
    """The document's address, if it is on the web: any other scheme could run code."""
    url = printable(document.url or "").strip()
    if not re.match(r"https?://", url, re.IGNORECASE):
        return None
    return re.sub(r'[\s<>"\\]', lambda unsafe: quote(unsafe[0]), url)


def place(document: sumfw.Document) -> str | None:
    """Where to find the document, if its name does not say: on the web, or else by its id."""
    where = link(document) or document.id
    return where if where and where != name(document) else None


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
