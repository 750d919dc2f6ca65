"""RSS and Atom."""

import datetime
import io
import re
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.sax import SAXParseException

import attrs

import sumfw

from .articles import with_articles
from .dates import date_or_none
from .elements import body_of
from .kinds import kind_of
from .markup import check_markup, paragraphs, web_link
from .structure import Body
from .web import VALIDATOR

# Some feeds write an emoji as two references to surrogates, at which feedparser gives up.
_HALF_CHARACTER = rb"(?i)&#(?:xd[89a-f][0-9a-f]{2}|5(?:5[3-9]|6\d|7[0-3])\d\d);"
# What publishing systems add below a teaser.
_TRAILER = r"""(?x) (?: \n The\ post\ .{1,300}\ (?:appeared\ first|first\ appeared)\ on\ .{1,100}
    | (?<=[.…!?\]\n]) \ ? \[? (?:Continue\ reading|Read\ [Mm]ore|Read\ the\ full\ \w+)
      (?:\ [“"].{1,300}[”"])? \W{,5} ) \Z"""


@attrs.frozen
class Feed:
    """Read an RSS or Atom feed, one document an entry.

    Links are followed only on request, and only over HTTP and HTTPS.
    """

    full_text: bool = sumfw.option(False, "Fetch the article that each entry links to.")

    def read(self, source: sumfw.Source) -> list[sumfw.Document | sumfw.Source]:
        if re.match(rb"(?s)\W*\{.*jsonfeed\.org", source.content[:4096]):
            return [attrs.evolve(source, kind="json")]
        kind = kind_of(source.content)
        if kind in ("html", "opml") and source.kind == "xml":
            return [attrs.evolve(source, kind=kind)]
        if kind == "html":
            raise sumfw.UserError("a web page in place of the feed")
        entries = enumerate(_entries(source), 1)
        documents = [_document(entry, source, number) for number, entry in entries]
        return [*(with_articles(documents, source) if self.full_text else documents)]


def _entries(source: sumfw.Source) -> list[Any]:
    import feedparser

    check_markup(len(source.content))
    # feedparser expands an entity wherever it is used, with no limit of its own.
    prologue = re.split(rb"<\w", source.content.replace(b"\0", b""), maxsplit=1)[0]
    if re.search(rb"""<!ENTITY\s+[^\s<]+\s+(?:"[^"]{100}|'[^']{100})""", prologue):
        raise sumfw.UserError("declares a long XML entity, which could expand without limit")
    charset = f"; charset={source.encoding}" if source.encoding else ""
    # A stream, because feedparser would open a file that plain bytes happen to name.
    stream = io.BytesIO(re.sub(_HALF_CHARACTER, b"", source.content))
    headers = {"content-type": f"application/xml{charset}"}
    try:
        feed = feedparser.parse(
            stream, response_headers=headers, resolve_relative_uris=False, sanitize_html=False
        )
    except (ValueError, OverflowError) as error:
        raise sumfw.UserError(f"damaged XML ({error})") from error
    if not feed.get("version"):
        raise sumfw.UserError("not an RSS or Atom feed, the only XML that sumfw reads")
    if isinstance(fault := feed.get("bozo_exception"), SAXParseException):
        damage = f"damaged XML ({fault.getMessage()})"
        if not feed.entries:
            raise sumfw.UserError(damage)
        sumfw.warn(f"{source.name}: {damage}; entries may be missing")
        source.notes.pop(VALIDATOR, None)  # It may have been cut short on its way.
    return list(feed.entries)


def _document(entry: Any, source: sumfw.Source, number: int) -> sumfw.Document:
    title = " ".join(_body(entry.get("title_detail")).text.split())
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    body = max(map(_body, bodies), key=lambda body: len(body.text))
    text, link = re.sub(_TRAILER, "", body.text).strip(), _link(entry, source)
    return sumfw.Document(
        text or title,
        entry.get("id") or link or f"{source.name}#{number}",
        title or None,
        _date(entry),
        link,
        outline=[
            b._replace(end=min(b.end, len(text))) for b in body.outline if b.start < len(text)
        ],
    )


def _body(detail: Any) -> Body:
    if detail and "html" in detail.type:
        return body_of(detail.value)
    return Body(paragraphs(detail.value.split("\n\n")) if detail else "")


def _link(entry: Any, source: sumfw.Source) -> str | None:
    # feedparser offers an id as the link, which only an absolute one can be.
    base = "" if entry.get("link") == entry.get("id") else source.url or ""
    try:
        return web_link(entry.get("link") and urlsplit(urljoin(base, entry.link)).geturl())
    except ValueError:
        return None


def _date(entry: Any) -> datetime.date | None:
    """The moment in the publisher's own time zone, which feedparser's parsed form has lost."""
    spelled = entry.get("published") or dict(entry).get("updated")
    return date_or_none(spelled) if spelled else None
