"""Lists of feeds: OPML, in which feed readers export their subscriptions, and plain lines."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import attrs

import sumfw

from ..content.decoding import decode_source, decode_xml
from ..content.markup import check_markup, join_lines, keep_web_link, unescape

_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_BOUNDARY = re.compile(r"(?i)(?=</?outline\b)")
_ATTRIBUTE = re.compile(
    r"""(?ix) (?<=[\s"']) (xmlUrl|htmlUrl|url|type|isComment|text|title) \s*=\s*
    (?= "([^"]*)" | '([^']*)' | ([^\s"'<>]+?)(?=\s|/?>) )"""
)
# As in Newsboat's file, tags in quotation marks or a comment may follow the address.
_ADDRESS_LINE = re.compile(r"""(?i)(?:[-*] +)?((?:https?|feed):\S+)(?:\s+["#].*)?""")

Outline = dict[str, str]
"""The attributes of an `<outline>`, by their names in lower case."""


@attrs.frozen
class Opml:
    """Read the feeds that an OPML file lists, in folders and included lists at any depth.

    A site's address stands for the feed that it announces, and a folder's name is the `section`
    of the documents in it.

    >>> opml = b'<opml><outline text="Port"><outline xmlUrl="https://port.example/feed"/></outline>'
    >>> [feed.name for feed in Opml().read(sumfw.Source("feeds.opml", opml, "opml"))]
    ['https://port.example/feed']
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        check_markup(len(source.content))
        feeds = []
        for outline, folder in _parse_outlines(decode_xml(source)):
            kind, url = outline.get("type", "").lower(), outline.get("url", "")
            address = outline.get("xmlurl") or url or outline.get("htmlurl", "")
            is_list = kind == "include" or (kind == "link" and url.lower().endswith(".opml"))
            if address or is_list or kind in ("rss", "atom"):
                name, reader = _read_name(outline) or "an outline", "opml" if is_list else "rss"
                if feed := _make_source(name, address, reader, source):
                    feeds.append(attrs.evolve(feed, section=folder))
        if not feeds:
            raise sumfw.UserError("lists no feed; sumfw reads the xmlUrl of each <outline>")
        return feeds


@attrs.frozen
class Addresses:
    """Read the feeds and pages that a text lists, one address a line. "#" opens a comment.

    >>> text = b"# Harbour\\nhttps://port.example/feed"
    >>> [feed.name for feed in Addresses().read(sumfw.Source("feeds.urls", text, "urls"))]
    ['https://port.example/feed']
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        feeds = []
        for line in _find_lines(decode_source(source)):
            address = found[1] if (found := _ADDRESS_LINE.match(line)) else ""
            if feed := _make_source(f"{line!r:.60}", address, None, source):
                feeds.append(feed)
        if not feeds:
            raise sumfw.UserError("lists no address")
        return feeds


def is_address_list(text: str) -> bool:
    """Return whether `text` is nothing but addresses and comments."""
    return any(_find_lines(text)) and all(map(_ADDRESS_LINE.fullmatch, _find_lines(text)))


def _find_lines(text: str) -> Iterator[str]:
    return (line[1].rstrip() for line in re.finditer(r"(?m)^[ \t]*([^\s#].*)", text))


def _parse_outlines(opml: str) -> Iterator[tuple[Outline, str | None]]:
    """Yield each outline that is not commented out, with the name of its innermost folder.

    Exports often hold a bare &, a quotation mark or a whole HTML link inside an attribute, where
    parsers lose the attributes that follow. So an outline is all that precedes the next one.
    """
    around: list[tuple[bool, str | None]] = [(False, None)]  # Is it a comment, and its name.
    for piece in _BOUNDARY.split(_COMMENT.sub("", opml)):
        if piece[:9].lower() == "</outline":
            around = around[:-1] or around
        elif piece[:8].lower() == "<outline":
            found = _ATTRIBUTE.findall(piece)
            outline = {name.lower(): unescape("".join(value)).strip() for name, *value in found}
            in_comment, folder = around[-1]
            is_comment = in_comment or outline.get("iscomment", "").lower() == "true"
            if not piece.rstrip().endswith("/>"):
                # A feed may be left open.
                name = None if "xmlurl" in outline else _read_name(outline)
                around.append((is_comment, name or folder))
            if not is_comment:
                yield outline, folder


def _read_name(outline: Outline) -> str | None:
    return join_lines(outline.get("text") or outline.get("title") or "") or None


def _make_source(
    name: str, address: str, reader: str | None, listing: sumfw.Source
) -> sumfw.Source | None:
    """Return the place that `listing` lists under `name`, or warn that it cannot be read."""
    from urllib.request import url2pathname

    options = {**listing.options, "format": reader, "encoding": None, "feeds": True}
    address = re.sub(r"(?i)^feed:(//)?", lambda old: "http://" if old[1] else "", address)
    with suppress(ValueError):
        parts = urlsplit(url := urljoin(listing.url or "", address))
        if address and keep_web_link(url):
            return sumfw.Source(url, b"", parts.scheme, url, options=options)
        if address and not listing.url and parts.scheme in ("", "file"):
            path = os.path.join(os.path.dirname(listing.name), url2pathname(parts.path))
            return sumfw.Source(os.path.abspath(path), b"", "file", options=options)
    sumfw.warn(f"{listing.name}: passed over {name}: it has no http or https address")
    return None
