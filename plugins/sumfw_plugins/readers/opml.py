"""OPML, in which feed readers export their subscriptions."""

import os
import re
from typing import Any
from urllib.parse import urljoin, urlsplit

import attrs

import sumfw

from .charsets import decoded, xml_label
from .elements import parse_into
from .markup import check_markup, web_link


@attrs.frozen
class Opml:
    """Read the feeds that an OPML file lists, in folders at any depth.

    >>> opml = b'<opml><outline text="Port"><outline xmlUrl="https://port.example/feed"/></outline>'
    >>> [feed.name for feed in Opml().read(sumfw.Source("feeds.opml", opml, "opml"))]
    ['https://port.example/feed']
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        check_markup(len(source.content))
        addresses = _Addresses()
        # Exports often hold a bare & or <, at which a parser of XML gives up or drops text.
        parse_into(addresses, f"<body>{decoded(source, xml_label(source.content))}")
        feeds = []
        for address in addresses:
            try:
                feeds.append(_feed(address, source))
            except ValueError as error:
                sumfw.warn(f"{source.name}: passed over {address}: {error}")
        if not feeds:
            raise sumfw.UserError("lists no feed; sumfw reads the xmlUrl of each <outline>")
        return feeds


class _Addresses(list[str]):
    """A target for lxml's parser."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "outline" and (address := attributes.get("xmlurl", "").strip()):
            self.append(address)

    def close(self) -> None:
        pass


def _feed(address: str, opml: sumfw.Source) -> sumfw.Source:
    options: dict[str, Any] = {**opml.options, "format": "rss", "encoding": None}
    address = re.sub(r"(?i)^feed:(//)?", lambda old: "http://" if old[1] else "", address)
    parts = urlsplit(url := urljoin(opml.url or "", address))
    if web_link(url):
        return sumfw.Source(url, b"", parts.scheme, url, options=options)
    if opml.url or parts.scheme not in ("", "file"):
        raise ValueError("not http or https")
    from urllib.request import url2pathname

    path = os.path.join(os.path.dirname(opml.name), url2pathname(parts.path))
    return sumfw.Source(os.path.abspath(path), b"", "file", options=options)
