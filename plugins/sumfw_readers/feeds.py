"""RSS and Atom."""

import datetime
import io
from typing import Any
from urllib.parse import urljoin
from xml.sax import SAXParseException

import attrs

import sumfw

from .dates import date_or_none
from .kinds import kind_of
from .markup import paragraphs, text_of, web_link


@attrs.frozen
class Feed:
    """Read an RSS or Atom feed, one document an entry."""

    full_text: bool = sumfw.option(False, "Fetch the article that each entry links to.")

    def read(self, source: sumfw.Source) -> list[sumfw.Document | sumfw.Source]:
        if kind_of(source.content) == "html" and source.kind == "xml":
            return [attrs.evolve(source, kind="html")]
        entries = enumerate(_entries(source), 1)
        documents = [_document(entry, source, number) for number, entry in entries]
        return [_with_article(each, source) if self.full_text else each for each in documents]


def _entries(source: sumfw.Source) -> list[Any]:
    import feedparser

    charset = f"; charset={source.encoding}" if source.encoding else ""
    # A stream, because feedparser would open a file that plain bytes happen to name.
    feed = feedparser.parse(
        io.BytesIO(source.content),
        response_headers={"content-type": f"application/xml{charset}"},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    if not feed.get("version"):
        raise sumfw.UserError("not an RSS or Atom feed")
    if isinstance(fault := feed.get("bozo_exception"), SAXParseException):
        damage = f"damaged XML ({fault.getMessage()})"
        if not feed.entries:
            raise sumfw.UserError(damage)
        sumfw.warn(f"{source.name}: {damage}; entries may be missing")
    return list(feed.entries)


def _document(entry: Any, source: sumfw.Source, number: int) -> sumfw.Document:
    title = " ".join(_text(entry.get("title_detail")).split())
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    link = _link(entry, source)
    return sumfw.Document(
        max(map(_text, bodies), key=len) or title,
        entry.get("id") or link or f"{source.name}#{number}",
        title or None,
        _date(entry),
        link,
    )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return (
        text_of(detail.value) if "html" in detail.type else paragraphs(detail.value.split("\n\n"))
    )


def _link(entry: Any, source: sumfw.Source) -> str | None:
    # feedparser offers an id as the link, which only an absolute one can be.
    base = "" if entry.get("guidislink") else source.url or ""
    try:
        return web_link(entry.get("link") and urljoin(base, entry.link))
    except ValueError:
        return None


def _date(entry: Any) -> datetime.date | None:
    """The day in the publisher's own time zone, which feedparser's parsed form has lost."""
    spelled = entry.get("published") or dict(entry).get("updated")
    return date_or_none(spelled) if spelled else None


def _with_article(entry: sumfw.Document, source: sumfw.Source) -> sumfw.Document:
    if not entry.url:
        sumfw.warn(f"kept the feed's own text for {entry.id}: no http or https link")
        return entry
    options = {**source.options, "format": None, "full_text": False}
    try:
        articles = sumfw.read(entry.url, **options)
        if len(articles) != 1:
            raise sumfw.UserError(f"{entry.url}: not a single article")
    except sumfw.UserError as error:
        sumfw.warn(f"kept the feed's own text for {error}")
        return entry
    return attrs.evolve(entry, text=articles[0].text)
