"""The articles that a feed's entries link to."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

import attrs

import sumfw

from .web import TimedOut


def with_articles(
    entries: Iterable[sumfw.Document], source: sumfw.Source
) -> Iterator[sumfw.Document]:
    """Each entry with the text of its article, or with its own where that cannot be had."""
    silent: set[str] = set()  # Hosts that timed out, which would only do so again for each entry.
    for entry in entries:
        try:
            yield _with_article(entry, source, silent)
        except sumfw.UserError as error:
            if isinstance(error.__cause__, TimedOut):
                silent.add(urlsplit(entry.url or "").netloc)
            sumfw.warn(f"kept the feed's own text for {error}")
            yield entry


def _with_article(entry: sumfw.Document, source: sumfw.Source, silent: set[str]) -> sumfw.Document:
    if not entry.url:
        raise sumfw.UserError(f"{entry.id}: no http or https link")
    if urlsplit(entry.url).netloc in silent:
        raise sumfw.UserError(f"{entry.url}: its server timed out before")
    of_the_feed = {"format": None, "encoding": None, "full_text": False}
    articles = sumfw.read(entry.url, **{**source.options, **of_the_feed})
    if len(articles) != 1:
        raise sumfw.UserError(f"{entry.url}: not a single article")
    article = articles[0]
    dated = entry if entry.date else article
    return attrs.evolve(
        entry, text=article.text, outline=article.outline, date=dated.date, time=dated.time
    )
