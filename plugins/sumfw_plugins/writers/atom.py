"""Atom, for a feed reader."""

import datetime
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import attrs

import sumfw
from sumfw.toolkit.display import rendered
from sumfw.toolkit.text import printable
from sumfw.toolkit.writing import published

from . import gaps, outline, stories
from .markdown import body, story_line


@attrs.frozen
class Atom:
    """Write a feed with an entry for each story, period or update that has something to show.

    An entry keeps its id however often it is written, so a reader shows it once. A later update
    that says the same has another.
    """

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        result = published(result)
        title = outline.title(result)
        told = [
            (heading or title, summary)
            for heading, summary in outline.titled(result)
            if summary.has_news or summary.headlines or summary.is_headline
        ]
        feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
        dates = [*(_updated(summary) for _, summary in told), *map(_began, result.failures)]
        updated = max(dates, default=_today())
        _fill(feed, title=title, id=_id(title), updated=updated.isoformat())
        _fill(SubElement(feed, "author"), name="sumfw")
        if passed_over := gaps.passed_over(result):
            _fill(feed, subtitle=passed_over)
        feed.extend(_failure_entry(title, failure) for failure in result.failures)
        ids = _entry_ids(title, (summary for _, summary in told))
        feed.extend(_entry(id, *each) for id, each in zip(ids, told, strict=True))
        indent(feed)
        print(
            '<?xml version="1.0" encoding="utf-8"?>', tostring(feed, "unicode"), sep="\n", file=out
        )


def _entry_ids(feed: str, summaries: Iterable[sumfw.Summary]) -> Iterator[str]:
    """An id for each entry, from its text and serial number. Copies get a running count too."""
    seen: Counter[str] = Counter()
    for summary in summaries:
        said = [pick.text for pick in (*summary.sentences, *(summary.removed or ()))]
        cited = [f"{document.id} {document.instant}" for document in _documents(summary)]
        serial = [f"update {summary.serial}"] if summary.serial else []
        id = _id(feed, *said, *cited, *serial)
        yield _id(id, str(seen[id])) if seen[id] else id
        seen[id] += 1


def _entry(id: str, heading: str, summary: sumfw.Summary) -> Element:
    entry, documents = Element("entry"), _documents(summary)
    title = f"{heading} (continuing)" if summary.continuing else heading
    _fill(entry, title=title, id=id, updated=_updated(summary).isoformat())
    if link := next(filter(None, map(outline.link, documents)), None):
        SubElement(entry, "link", href=_legal(link))
    if summary.section:
        SubElement(entry, "category", term=_legal(summary.section))
    blocks = [story_line(summary)] if stories.is_line(summary) else body(summary, summary, top=3)
    markdown = "\n\n".join(blocks)
    content = SubElement(entry, "content", type="html")
    content.text = _legal(rendered(markdown))
    return entry


def _failure_entry(feed: str, failure: sumfw.Failure) -> Element:
    """Its id lasts as long as the failure, so a reader shows it once."""
    entry, id = Element("entry"), _id(feed, failure.source, str(failure.since))
    title, updated = f"Could not read {failure.source}", _began(failure).isoformat()
    _fill(entry, title=title, id=id, updated=updated, content=gaps.failure(failure))
    return entry


def _began(failure: sumfw.Failure) -> datetime.datetime:
    return datetime.datetime.combine(failure.since or _today(), datetime.time(), datetime.UTC)


def _documents(summary: sumfw.Summary) -> list[sumfw.Document]:
    if summary.is_headline:
        return [stories.lead(summary)]
    return [*summary.sources, *summary.headlines, *(p.document for p in summary.removed or ())]


def _updated(summary: sumfw.Summary) -> datetime.datetime:
    """The date of its latest document. An edit, or a text with no date, is dated when seen."""
    instants = [document.instant for document in _documents(summary)]
    if summary.recorded and (summary.removed is not None or not all(instants)):
        return summary.recorded
    return max(filter(None, instants), default=_today())


def _today() -> datetime.datetime:
    """With no time of day, so that a run that is repeated writes the same bytes."""
    return datetime.datetime.now(datetime.UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def _id(*parts: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, ascii(parts)).urn


def _fill(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = _legal(text)


def _legal(text: str) -> str:
    """Also take out the two characters that XML forbids, though they are harmless elsewhere."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
