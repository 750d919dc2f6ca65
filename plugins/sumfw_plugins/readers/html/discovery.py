"""The feed that a web page announces."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import sumfw

from ..content.markup import keep_web_link
from .parsing import Node

FEEDS = "Read a site's page as the feed that it announces."
"""The help of the option `feeds`."""

_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_COMMENTS = re.compile(r"(?i)/comments/(?:feed|default)|feed=comments|comments feed")
# Words of an address that name no part of a site. Nor does a language's code, or a number.
_GENERIC = re.compile(
    r"feeds?|rss\d*|atom|xml|json|rdf|index|html?|php|aspx?|default|home|main|all|latest|page"
    r"|blogs?|news|posts?|articles|en|de|fr|es|it|pt|nl|ja|zh|ru|us|gb|uk|\d"
)
_CATEGORY = {"author", "cat", "categories", "category", "label", "tag", "tags", "topic", "topics"}


def find_announced_feed(page: Node, source: sumfw.Source) -> sumfw.Source | None:
    """Return the page's own feed. A saved page leads nowhere, since files are offline."""
    if not source.url:
        return None
    # A site's front page may redirect to any path, so the shorter of the two addresses counts.
    topic = min(_find_topic_words(source.name), _find_topic_words(source.url), key=len)
    feeds = [at for at in _find_feeds(page, source.url) if at != source.name]
    feeds = [at for at in feeds if not _is_wider(at, topic)]
    own = _find_words(source.url)
    if url := max(feeds, key=lambda at: len(_find_words(at) & own), default=None):
        options = {**source.options, "format": "rss", "encoding": None, "feeds": False}
        return sumfw.Source(url, b"", urlsplit(url).scheme, url, options=options)
    return None


def _find_words(url: str) -> set[str]:
    parts = urlsplit(url)
    query = re.sub(r"(?:utm_\w+|ref|\w+clid)=[^&]*", "", parts.query)
    return set(re.findall(r"[^\W_]+", unquote(f"{parts.path} {query}").lower()))


def _find_topic_words(url: str) -> set[str]:
    """Return the words of an address that say which part of its site it is."""
    return {word for word in _find_words(url) if not _GENERIC.fullmatch(word)}


def _is_wider(feed: str, topic: set[str]) -> bool:
    """Return whether `feed` is that of a whole site, and the page only one part of it."""
    own = _find_topic_words(feed)
    return own < topic or bool(topic & _CATEGORY and not topic & own)


def is_article(page: Node, url: str | None) -> bool:
    """Return whether `page` is an article, which is wanted in place of the feed it announces."""
    address = urlsplit(url or "")
    is_home = not (address.path.strip("/") or address.query)
    return not is_home and "article" in page.xpath("//meta[@property='og:type']/@content")


def _find_feeds(page: Node, url: str) -> Iterator[str]:
    base = next(iter(page.xpath("//base/@href")), "")
    for link in page.xpath("//link[@href]"):
        rel, kind, title, href = (link.get(name, "") for name in ("rel", "type", "title", "href"))
        is_feed = "alternate" in rel.lower().split() and kind.strip().lower().startswith(_TYPES)
        if is_feed and not _COMMENTS.search(f"{title} {href}"):
            with suppress(ValueError):
                if found := keep_web_link(urldefrag(urljoin(urljoin(url, base), href.strip())).url):
                    yield found
