"""A feed's entries as documents."""

import re
from collections import defaultdict
from collections.abc import Iterator

import attrs

import sumfw
from sumfw.toolkit.reading import author_of

from ..content.dates import date_or_none, is_placeholder
from ..content.decoding import decode_source, detect_kind
from ..content.markup import keep_web_link, separate_lines
from ..content.structure import Body, assemble, make_paragraph
from ..html.discovery import FEEDS, find_announced_feed
from ..html.elements import read_html_body
from ..html.parsing import load_page
from ..tables.fields import read_field_body, read_field_title
from ..tables.records import is_json_feed, parse_json_values
from .articles import fetch_articles
from .rss import read_xml_entries

_SCALARS = str, int, float
# What publishing systems add below a teaser.
_TRAILER = re.compile(
    r"""(?x) (?: \n The\ post\ .{1,300}\ (?:appeared\ first|first\ appeared)\ on\ .{1,100}
    | (?<=[.…!?\]\n]) \ ? \[? (?:Continue\ reading|Read\ [Mm]ore|Read\ the\ full\ \w+)
      (?:\ [“"].{1,300}[”"])? \W{,5} ) \Z"""
)


@attrs.frozen
class Feed:
    """Read an RSS, Atom or JSON feed, one document an entry.

    Links are followed only on request, and only over HTTP and HTTPS.
    """

    full_text: bool = sumfw.option(False, "Fetch the article that each entry links to.")
    feeds: bool = sumfw.option(False, FEEDS)

    def read(self, source: sumfw.Source) -> list[sumfw.Document | sumfw.Source]:
        kind = detect_kind(source.content)
        if kind in ("html", "opml") and source.kind == "xml":
            return [attrs.evolve(source, kind=kind)]
        if kind == "html":
            if self.feeds and (feed := find_announced_feed(load_page(source), source)):
                return [feed]
            raise sumfw.UserError("a web page in place of the feed")
        is_json = detect_kind(source.content, likely=True) == "json"
        entries = list(_read_json_entries(source) if is_json else read_xml_entries(source))
        documents = [
            _tidy_entry(entry, f"{source.name}#{number}")
            for number, (entry, _) in enumerate(entries, 1)
        ]
        undated = (spelled for entry, spelled in entries if not entry.date)
        if unread := [each for each in undated if each and not is_placeholder(each)]:
            sumfw.warn(f"{source.name}: ignored dates that are unclear, such as {unread[0]!r:.60}")
        return [*(fetch_articles(documents, source) if self.full_text else documents)]


def _tidy_entry(entry: sumfw.Document, place: str) -> sumfw.Document:
    """Return `entry` without its trailer, and with an id and a text even if the feed gave none."""
    trailer = _TRAILER.search(entry.text, max(0, len(entry.text) - 500))  # A text may be long.
    text = entry.text[: trailer.start() if trailer else None].strip()
    outline = [b._replace(end=min(b.end, len(text))) for b in entry.outline if b.start < len(text)]
    id = entry.id or entry.url or place
    return attrs.evolve(entry, text=text or entry.title or "", id=id, outline=outline)


def _read_json_entries(source: sumfw.Source) -> Iterator[tuple[sumfw.Document, str]]:
    """Yield each item of a JSON Feed, with its date as the feed spells it."""
    _, feed = next(parse_json_values(decode_source(source)))
    if not is_json_feed(feed):
        raise sumfw.UserError("JSON that is not a JSON Feed, in place of the feed")
    if not isinstance(items := feed.get("items") or [], list):
        raise sumfw.UserError("a damaged JSON Feed: its items are not a list")
    for item in (each for each in items if isinstance(each, dict)):
        fields = defaultdict(str, {k: str(v) for k, v in item.items() if isinstance(v, _SCALARS)})
        plain, html = _read_plain(fields["content_text"]), read_html_body(fields["content_html"])
        body = plain if 2 * len(plain.text.strip()) > len(html.text) else html
        text, outline = body if body.text else _read_plain(fields["summary"])
        dates = [*filter(None, [fields["date_published"], fields["date_modified"]])]
        date = next(filter(None, map(date_or_none, dates)), None)
        link = keep_web_link(fields["url"] or fields["external_url"])
        id, title = fields["id"].strip(), read_field_title(fields["title"])
        own, usual = (author_of(each.get("authors") or each.get("author")) for each in (item, feed))
        document = sumfw.Document(text, id, title, date, link, outline=outline, author=own or usual)
        yield document, dates[0] if dates else ""


def _read_plain(text: str) -> Body:
    """Return the body of what should be plain text, with its separate lines kept apart."""
    body = read_field_body(text)
    return body if body.outline else assemble(map(make_paragraph, separate_lines(body.text)))
