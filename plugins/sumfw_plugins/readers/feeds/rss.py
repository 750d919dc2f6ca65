"""RSS and Atom, which feedparser reads once their usual faults are repaired."""

import datetime
import html
import io
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.sax import SAXParseException

import attrs

import sumfw
from sumfw.toolkit.reading import author_of

from ..content.dates import date_or_none, is_ambiguous, is_placeholder
from ..content.decoding import FEED_ROOT, decode_xml
from ..content.markup import check_markup, join_lines, keep_web_link
from ..content.structure import Body, assemble
from ..html.elements import Found, read_html_paragraphs
from ..http.web import VALIDATOR
from ..tables.fields import read_field_title

# feedparser takes what describes a picture for what describes the entry.
_IMAGE = re.compile(r"(?s)<image>(?:(?!</?image>).)*+</image>")
_MEDIA_DESCRIPTION = re.compile(r"<(/?)(?!dc:|rss)[\w-]+:description\b[^<>]*?(/?)>")
_PICTURE = re.compile(r"(?i)^image\b|\.(?:jpe?g|png|gif|webp|avif)\b")
_LAYOUT = re.compile(r"(?i)<(?:br|p|div|li|h\d|table|pre|blockquote)[\s/>]")
_DECLARED_ENTITY = re.compile(r"""<!ENTITY\s+(\w+)\s+(["'])(.{,100}?)\2""")
# A CDATA section is matched so that it is passed over.
_ENTITY = re.compile(r"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\d+;|#x[\da-fA-F]+;|[lg]t;)(\w+;)?")
# Control characters, and an emoji written as two references to surrogates, are not XML.
_ILLEGAL = re.compile(
    r"(?i)[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:xd[89a-f][0-9a-f]{2}|5(?:5[3-9]|6\d|7[0-3])\d\d);"
)


def read_xml_entries(source: sumfw.Source) -> Iterator[tuple[sumfw.Document, str]]:
    """Yield each entry, with its date as the feed spells it."""
    feed = _parse(source)
    # In Atom, the feed's author wrote each entry that names none. In RSS, that is only an editor.
    usual = _read_author(feed.feed) if feed.version.startswith("atom") else None
    for entry in feed.entries:
        text, outline = _choose_body(entry)
        id, title, author = entry.get("id", ""), _read_title(entry), _read_author(entry) or usual
        date, link = _read_date(entry), _read_link(entry, source)
        document = sumfw.Document(text, id, title, date, link, outline=outline, author=author)
        yield document, entry.get("published", "")


def _parse(source: sumfw.Source) -> Any:
    import feedparser

    check_markup(len(source.content))
    if b"<?xml" in source.content[:100]:  # A stray zero byte makes it damaged, not binary.
        source = attrs.evolve(source, content=source.content.replace(b"\0", b""))
    # A stream, because feedparser would open a file that plain bytes happen to name.
    stream = io.BytesIO(_repair(decode_xml(source)).encode(errors="replace"))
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
    return feed


def _repair(xml: str) -> str:
    """Return the feed's root element alone, well-formed, and with its entities spelled out.

    feedparser would turn "R&D" into "R&D;", and expand a declared entity without limit.
    """
    declared = _DECLARED_ENTITY.findall(xml)
    entities = html5 | {f"{name};": html.unescape(value) for name, _, value in declared}

    def spell(found: re.Match[str]) -> str:
        return found[1] or html.escape(entities.get(found[2], found[0]))

    if root := re.search(f"(?i){FEED_ROOT}", xml):  # A server's script may print around it.
        end = xml.rfind(closing := f"</{root[1]}>")
        xml = xml[root.start() : end + len(closing) if end > 0 else None]
    xml = _MEDIA_DESCRIPTION.sub(r"<\1mediacaption\2>", _IMAGE.sub("", xml))
    return _ENTITY.sub(spell, _ILLEGAL.sub("", xml))


def _read_author(holder: Any) -> str | None:
    """Return the authors. A single one is read as spelled, since feedparser may cut an address."""
    several = holder.get("authors", [])
    return read_field_title(author_of(several if several[1:] else holder.get("author")) or "")


def _read_title(entry: Any) -> str | None:
    detail = entry.get("title_detail")
    if detail and "html" in detail.type:
        return " ".join(each.paragraph.text for each in _read_text(detail.value)) or None
    return join_lines(entry.get("title", "")) or None


def _choose_body(entry: Any) -> Body:
    """Return the longest of an entry's texts. A video has none but its description."""
    details = filter(None, [*entry.get("content", []), entry.get("summary_detail")])
    texts = [each.value if "html" in each.type else html.escape(each.value) for each in details]
    bodies = filter(None, map(_read_text, dict.fromkeys(texts)))
    found = max(bodies, key=_count_outside_captions, default=[])
    media = (value for each in entry.get("media_content", []) for value in each.values())
    if not (found or any(map(_PICTURE.search, media))):
        found = _read_text(entry.get("mediacaption", ""))
    return assemble(each.paragraph for each in found)


def _count_outside_captions(found: list[Found]) -> int:
    own = (each.paragraph.text for each in found if "figcaption" not in each.element.tags)
    return len("\n\n".join(own))


def _read_text(text: str) -> list[Found]:
    """Return the paragraphs of what may be HTML. Without blocks or <br>, its line breaks count."""
    if not _LAYOUT.search(text):
        text = re.sub(r"(<[^<>]*>)|\n", lambda found: found[1] or "<br>", text)
    return read_html_paragraphs(text)


def _read_link(entry: Any, source: sumfw.Source) -> str | None:
    # feedparser offers an id as the link, which only an absolute one can be.
    base = "" if entry.get("link") == entry.get("id") else source.url or ""
    try:
        return keep_web_link(entry.get("link") and urlsplit(urljoin(base, entry.link)).geturl())
    except ValueError:
        return None


def _read_date(entry: Any) -> datetime.date | None:
    """Return the moment as it is spelled, if possible: feedparser's has lost the time zone."""
    fields = dict(entry)  # Without feedparser's aliases.
    for name in ("published", "updated", "created"):
        if not (spelled := fields.get(name)) or is_placeholder(spelled):
            continue
        if date := date_or_none(spelled):
            return date
        # feedparser knows more spellings, but makes up the first of a month where it finds no day.
        parsed = fields.get(f"{name}_parsed")
        has_day = parsed and (parsed[2:6] != (1, 0, 0, 0) or re.search(r"\b0?1 ", spelled))
        if parsed and has_day and not is_ambiguous(spelled):
            return datetime.datetime(*parsed[:6]).replace(tzinfo=datetime.UTC)
    return None
