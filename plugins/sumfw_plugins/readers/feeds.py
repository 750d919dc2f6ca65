"""RSS and Atom."""

import datetime
import io
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.sax import SAXParseException

import attrs

import sumfw

from .articles import with_articles
from .charsets import decoded, xml_label
from .dates import date_or_none, is_ambiguous
from .elements import body_of, paragraphs_in
from .kinds import kind_of
from .markup import check_markup, paragraphs, web_link
from .structure import Body
from .web import VALIDATOR

# Some feeds write an emoji as two references to surrogates, at which feedparser gives up.
_HALF_CHARACTER = r"(?i)&#(?:xd[89a-f][0-9a-f]{2}|5(?:5[3-9]|6\d|7[0-3])\d\d);"
# feedparser takes what describes a picture for what describes the entry.
_IMAGE = r"(?s)<image>(?:(?!</?image>).)*+</image>"
_MEDIA_PREFIX = r"""xmlns:([\w-]+)\s*=\s*["']https?://search\.yahoo\.com/mrss"""
_PICTURE = r"(?i)^image\b|\.(?:jpe?g|png|gif|webp|avif)\b"
_RFC_822 = r"\w+, \d\d? \w{3} [12]\d{3} [\d:]{5,8} (?:GMT|(?!-0000)[+-]\d{4})"
# What publishing systems add below a teaser.
_TRAILER = re.compile(
    r"""(?x) (?: \n The\ post\ .{1,300}\ (?:appeared\ first|first\ appeared)\ on\ .{1,100}
    | (?<=[.…!?\]\n]) \ ? \[? (?:Continue\ reading|Read\ [Mm]ore|Read\ the\ full\ \w+)
      (?:\ [“"].{1,300}[”"])? \W{,5} ) \Z"""
)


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
        entries = _entries(source)
        documents = [_document(entry, source, number) for number, entry in enumerate(entries, 1)]
        pairs = zip(entries, documents, strict=True)
        if unread := [e.published for e, each in pairs if e.get("published") and not each.date]:
            sumfw.warn(f"{source.name}: ignored dates that are unclear, such as {unread[0]!r:.60}")
        return [*(with_articles(documents, source) if self.full_text else documents)]


def _entries(source: sumfw.Source) -> list[Any]:
    import feedparser

    check_markup(len(source.content))
    # A stray zero byte makes a feed damaged, not binary.
    label = xml_label(source.content)
    content = source.content.replace(b"\0", b"") if label else source.content
    xml = decoded(attrs.evolve(source, content=content), label)
    # feedparser expands an entity wherever it is used, with no limit of its own.
    prologue = re.split(r"(?a)<\w", xml, maxsplit=1)[0]
    if re.search(r"""(?a)<!ENTITY\s+[^\s<]+\s+(?:"[^"]{100}|'[^']{100})""", prologue):
        raise sumfw.UserError("declares a long XML entity, which could expand without limit")
    xml = _with_captions_apart(re.sub(_HALF_CHARACTER, "", xml))
    # A stream, because feedparser would open a file that plain bytes happen to name.
    stream = io.BytesIO(xml.encode(errors="replace"))
    headers = {"content-type": "application/xml; charset=utf-8"}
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


def _with_captions_apart(xml: str) -> str:
    """Media RSS's descriptions go under a name that feedparser only hands on."""
    prefixes = "|".join(["media", *sorted(set(re.findall(_MEDIA_PREFIX, xml)))[:9]])
    tag = rf"<(/?)(?:{prefixes}):description\b[^<>]*?(/?)>"
    return re.sub(tag, r"<\1mediacaption\2>", re.sub(_IMAGE, "", xml))


def _document(entry: Any, source: sumfw.Source, number: int) -> sumfw.Document:
    title = " ".join(_body(entry.get("title_detail")).text.split())
    body = _fullest(entry)
    text, link = _without_trailer(body.text), _link(entry, source)
    return sumfw.Document(
        text or title,
        entry.get("id") or link or f"{source.name}#{number}",
        title or None,
        _date(entry),
        link,
        outline=body.outline if text == body.text else _cut(body.outline, len(text)),
    )


def _without_trailer(text: str) -> str:
    """Only the end is searched, since a text may be long."""
    found = _TRAILER.search(text, max(0, len(text) - 500))
    return text[: found.start() if found else None].strip()


def _cut(outline: Sequence[sumfw.Block], end: int) -> list[sumfw.Block]:
    return [block._replace(end=min(block.end, end)) for block in outline if block.start < end]


def _fullest(entry: Any) -> Body:
    """The longest of an entry's texts. A video has none but its description."""
    details = filter(None, [*entry.get("content", []), entry.get("summary_detail")])
    bodies = [(_body(each), _captions(each.value)) for each in details]
    if bodies := [(body, captions) for body, captions in bodies if body.text]:
        return max(bodies, key=lambda pair: len(pair[0].text) - pair[1])[0]
    media = [value for each in entry.get("media_content", []) for value in each.values()]
    is_picture = any(re.search(_PICTURE, value) for value in media)
    return body_of("" if is_picture else entry.get("mediacaption", ""))


def _captions(html: str) -> int:
    """How many characters stand under pictures."""
    found = paragraphs_in(html) if "<figcaption" in html else []
    return sum(
        len(each.paragraph.text)
        for each in found
        if any(element.tag == "figcaption" for element in each.element.lineage())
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
    """The moment as it is spelled, if that can be read: feedparser's has lost the time zone."""
    fields = dict(entry)  # Without feedparser's aliases.
    for name in ("published", "updated", "created"):
        if not (spelled := fields.get(name)):
            continue
        if re.fullmatch(_RFC_822, spelled):
            with suppress(ValueError):
                return parsedate_to_datetime(spelled)  # The usual form, and far faster.
        if date := date_or_none(spelled) or date_or_none(re.sub(r"^[^\d,]+,", "", spelled)):
            return date
        if (parsed := fields.get(f"{name}_parsed")) and _names_day(spelled, parsed):
            return datetime.datetime(*parsed[:6]).replace(tzinfo=datetime.UTC)
    return None


def _names_day(spelled: str, parsed: time.struct_time) -> bool:
    """feedparser makes up the first of a month where it finds no day."""
    is_made_up = parsed[2:6] == (1, 0, 0, 0) and not re.search(r"\b0?1(?![\d:]).", spelled)
    return not (is_made_up or is_ambiguous(spelled))
