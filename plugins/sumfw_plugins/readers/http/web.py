"""URLs: which reader a download goes to, and whether it is needed at all."""

import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import attrs

import sumfw

from ..content.decoding import detect_kind, find_codec
from ..content.markup import keep_web_link

VALIDATOR = "validator"
"""The note by which a server can say that nothing has changed."""

_MEDIA_TYPES = {
    "application/atom+xml": "atom",
    "application/feed+json": "json",
    "application/json": "json",
    "application/jsonl": "jsonl",
    "application/mbox": "mbox",
    "application/pdf": "pdf",
    "application/rss+xml": "rss",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/x-ndjson": "jsonl",
    "application/rdf+xml": "rss",
    "application/xhtml+xml": "html",
    "application/xml": "xml",
    "message/rfc822": "eml",
    "text/csv": "csv",
    "text/html": "html",
    "text/markdown": "md",
    "text/tab-separated-values": "tsv",
    "text/x-opml": "opml",
    "text/xml": "xml",
}
# Such a path promises a feed, so a page in its place is an error.
_FEED_PATH = r"(?i)(?:\.rss|\.atom|\b(?:rss|atom|feed)\.xml)$"


@attrs.frozen
class Web:
    """Download a URL, and hand it to the reader of its format."""

    timeout: float = sumfw.option(
        30.0, "Seconds for a whole download, with its redirects.", minimum=0.01, maximum=86_400
    )
    public_only: bool = sumfw.option(
        False, "Connect to no private address, even if it is named. For URLs from strangers."
    )

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        if source.content or not keep_web_link(source.name):
            raise sumfw.UserError("not a URL; name its format with --set reader.format=NAME")
        from .downloads import Download  # Only now is the HTTP library imported.

        download = Download(source, source.notes.get(VALIDATOR, {}), self.public_only)
        if not (answer := download.run(self.timeout)):
            return []
        source.notes[VALIDATOR] = {answer.url: answer.validator}
        kind = (
            source.options.get("format")
            or ("rss" if re.search(_FEED_PATH, urlsplit(source.name).path) else None)
            or detect_kind(answer.content)
            or _MEDIA_TYPES.get(answer.headers.get_content_type())
            or _guess_by_suffix(answer.url)
        )
        encoding = source.encoding or find_codec(answer.headers.get_content_charset())
        content, url = answer.content, answer.url
        return [attrs.evolve(source, content=content, kind=kind, url=url, encoding=encoding)]


def _guess_by_suffix(url: str) -> str:
    suffix = PurePosixPath(urlsplit(url).path).suffix.lower().removeprefix(".")
    return suffix if suffix in _MEDIA_TYPES.values() else "txt"
