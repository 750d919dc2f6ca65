"""OPML, in which feed readers export their subscriptions."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

import attrs

import sumfw

from ..charsets import decoded, xml_label
from ..markup import check_markup, unescaped, web_link

_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_BOUNDARY = re.compile(r"(?i)(?=</?outline\b)")
_ATTRIBUTE = re.compile(
    r"""(?ix) (?<=[\s"']) (xmlUrl|url|type|isComment|text|title) \s*=\s*
    (?= "([^"]*)" | '([^']*)' | ([^\s"'<>]+?)(?=\s|/?>) )"""
)


@attrs.frozen
class Opml:
    """Read the feeds that an OPML file lists, in folders and included lists at any depth.

    >>> opml = b'<opml><outline text="Port"><outline xmlUrl="https://port.example/feed"/></outline>'
    >>> [feed.name for feed in Opml().read(sumfw.Source("feeds.opml", opml, "opml"))]
    ['https://port.example/feed']
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        check_markup(len(source.content))
        feeds = []
        for outline in _outlines(decoded(source, xml_label(source.content))):
            kind, address = outline.get("type", "").lower(), outline.get("xmlurl")
            url = outline.get("url", "")
            is_list = kind == "include" or (kind == "link" and url.lower().endswith(".opml"))
            if not (address or is_list or kind in ("rss", "atom")):
                continue
            try:
                feeds.append(_listed(address or url, "opml" if is_list else "rss", source))
            except ValueError as error:
                name = outline.get("text") or outline.get("title") or "an outline"
                sumfw.warn(f"{source.name}: passed over {name}: {error}")
        if not feeds:
            raise sumfw.UserError("lists no feed; sumfw reads the xmlUrl of each <outline>")
        return feeds


def _outlines(opml: str) -> Iterator[dict[str, str]]:
    """The attributes of each outline that is not commented out, by their names in lower case.

    Exports often hold a bare &, a quotation mark or a whole HTML link inside an attribute, where
    parsers lose the attributes that follow. So an outline is all that precedes the next one.
    """
    commented = [False]  # For each open outline.
    for piece in _BOUNDARY.split(_COMMENT.sub("", opml)):
        if piece[:9].lower() == "</outline":
            commented = commented[:-1] or [False]
        elif piece[:8].lower() == "<outline":
            found = _ATTRIBUTE.findall(piece)
            outline = {name.lower(): unescaped("".join(value)).strip() for name, *value in found}
            is_comment = commented[-1] or outline.get("iscomment", "").lower() == "true"
            if not piece.rstrip().endswith("/>"):
                commented.append(is_comment)
            if not is_comment:
                yield outline


def _listed(address: str, reader: str, opml: sumfw.Source) -> sumfw.Source:
    if not address:
        raise ValueError("it has no address")
    options: dict[str, Any] = {**opml.options, "format": reader, "encoding": None}
    address = re.sub(r"(?i)^feed:(//)?", lambda old: "http://" if old[1] else "", address)
    parts = urlsplit(url := urljoin(opml.url or "", address))
    if web_link(url):
        return sumfw.Source(url, b"", parts.scheme, url, options=options)
    if opml.url or parts.scheme not in ("", "file"):
        raise ValueError("not http or https")
    from urllib.request import url2pathname

    path = os.path.join(os.path.dirname(opml.name), url2pathname(parts.path))
    return sumfw.Source(os.path.abspath(path), b"", "file", options=options)
