"""Atom, for a feed reader."""

import datetime
import re
import uuid
from collections import Counter
from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import attrs

import sumfw
from sumfw.toolkit.display import rendered
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result

from .layout import Report, find_lead, lay_out, list_articles
from .markdown import Markdown
from .tree import find_link

Entries = Iterator[tuple[datetime.datetime, Element]]


@attrs.frozen
class Atom:
    """Write a feed with an entry for each story, period or update that has something to show.

    An entry keeps its id however often it is written, so a reader shows it once. A later update
    that says the same has another.
    """

    def write(self, result: Result, out: TextIO) -> None:
        report = lay_out(result)
        entries = [*_make_failure_entries(report), *_make_entries(report)]
        updated = max((date for date, _ in entries), default=_find_midnight(None))
        feed = _make("feed", title=report.title, id=_make_id(report.title), updated=updated)
        feed.set("xmlns", "http://www.w3.org/2005/Atom")
        feed.append(_make("author", name="sumfw"))
        if report.passed_over:
            SubElement(feed, "subtitle").text = report.passed_over
        feed.extend(entry for _, entry in entries)
        indent(feed)
        # XML forbids these two characters, though they are harmless elsewhere.
        xml = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(feed, "unicode")))
        print('<?xml version="1.0" encoding="utf-8"?>', xml, sep="\n", file=out)


def _make_entries(report: Report) -> Entries:
    copies = Counter[str]()
    for node in report.parts:
        if not (summary := node.summary).shows_anything:
            continue
        documents = _list_documents(summary)
        identity = [pick.text for pick in (*summary.sentences, *(summary.removed or ()))]
        identity += [f"{document.id} {document.instant}" for document in documents]
        identity += [f"update {summary.serial}"] if summary.serial else []
        id = _make_id(report.title, *identity)
        own_id = _make_id(id, str(copies[id])) if copies[id] else id
        copies[id] += 1
        title = (node.text or report.title) + " (continuing)" * summary.continuing
        updated = _find_date(summary, documents)
        entry = _make("entry", title=title, id=own_id, updated=updated)
        if link := next(filter(None, map(find_link, documents)), None):
            SubElement(entry, "link", href=link)
        if summary.section:
            SubElement(entry, "category", term=summary.section)
        blocks = Markdown().render([node if node.is_entry else node._replace(text="")], level=3)
        SubElement(entry, "content", type="html").text = rendered("\n\n".join(blocks))
        yield updated, entry


def _list_documents(summary: StorySummary) -> list[sumfw.Document]:
    """Return the documents that an entry cites."""
    if summary.is_headline and (lead := find_lead(summary)):
        return [lead]
    old_versions = [pick.document for pick in summary.removed or ()]
    return [*summary.sources, *list_articles(summary), *old_versions]


def _find_date(summary: StorySummary, documents: list[sumfw.Document]) -> datetime.datetime:
    """Return the latest document's date. An edit or an undated text is dated when it was seen."""
    instants = [document.instant for document in documents]
    if summary.recorded and (summary.removed is not None or not all(instants)):
        return summary.recorded
    return max(filter(None, instants), default=_find_midnight(None))


def _make_failure_entries(report: Report) -> Entries:
    """Yield an entry for each failure. Its id lasts as long, so a reader shows it once."""
    for failure, words in report.failures.items():
        title, began = f"Could not read {failure.source}", _find_midnight(failure.since)
        id = _make_id(report.title, failure.source, str(failure.since))
        yield began, _make("entry", title=title, id=id, updated=began, content=words)


def _find_midnight(day: datetime.date | None) -> datetime.datetime:
    """Return the start of `day` or of today, so that a repeated run writes the same bytes."""
    day = day or datetime.datetime.now(datetime.UTC)
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC)


def _make_id(*parts: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, ascii(parts)).urn


def _make(tag: str, **children: str | datetime.datetime) -> Element:
    element = Element(tag)
    for name, value in children.items():
        SubElement(element, name).text = value if isinstance(value, str) else value.isoformat()
    return element
