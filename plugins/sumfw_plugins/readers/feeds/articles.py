"""The articles that a feed's entries link to, and the consent pages and paywalls in their place."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import urlsplit

import attrs
import regex

import sumfw
from sumfw.toolkit.reading import read_each
from sumfw.toolkit.text import UNSPACED

from ..http.web import VALIDATOR

# The reader's options that are about the feed itself, and not about its articles.
_FEED_OPTIONS = {"format", "encoding", "full_text", "feeds", "whole", "select"}
_TRIES = 3  # The runs of a story in which an article is asked for.
_BATCH = 8  # The articles that are asked for before a server can be given up.
_TELLING = 4  # The fewest words of an entry by which its article can be recognised.
_SOME, _MOST = 0.25, 0.6  # The shares of an entry's words that its article must have.


def fetch_articles(entries: Sequence[sumfw.Document], feed: sumfw.Source) -> list[sumfw.Document]:
    """Return each entry with the text of its article, or with its own where that fails.

    An entry whose article the feed's notes show as read is left out.
    """
    before, tries = feed.notes.get("tries", {}), {}
    keyed = [(_hash_entry(entry), entry) for entry in entries]
    wanted = [(key, entry) for key, entry in keyed if before.get(key, _TRIES)]
    pages = _fetch_pages([*dict.fromkeys(entry.url for _, entry in wanted if entry.url)], feed)
    served = Counter(page.text for page in pages.values() if isinstance(page, sumfw.Document))
    documents = []
    for key, entry in wanted:
        page = pages.get(entry.url or "", f"{entry.id}: no http or https link")
        if isinstance(page, sumfw.Document) and _is_wall(page, entry, served[page.text] > 1):
            page = f"{entry.url}: not the entry's article; it may ask for consent or a login"
        if isinstance(page, str):
            sumfw.warn(f"kept the feed's own text for {page}")
            tries[key] = before.get(key, _TRIES) - 1 if entry.url else 0
        documents.append(entry if isinstance(page, str) else _take_text(entry, page))
    feed.notes["tries"] = {key: tries.get(key, 0) for key, _ in keyed}
    if any(tries.values()):
        feed.notes.pop(VALIDATOR, None)  # The next run needs the entries, to try again.
    return documents


def _hash_entry(entry: sumfw.Document) -> str:
    """Return a key that changes with the entry, since its article may then have changed too."""
    fields = entry.url, entry.title, entry.text, str(entry.instant)
    return sha256(ascii(fields).encode()).hexdigest()[:16]


def _fetch_pages(urls: Sequence[str], feed: sumfw.Source) -> dict[str, sumfw.Document | str]:
    """Return the page at each URL, or why there is none."""
    from ..http.downloads import TimedOut

    options = {name: value for name, value in feed.options.items() if name not in _FEED_OPTIONS}
    pages: dict[str, sumfw.Document | str] = {u: f"{u}: its server timed out before" for u in urls}
    silent: set[str] = set()  # Servers that timed out, which would only do so again for each entry.
    for start in range(0, len(urls), _BATCH):
        batch = [url for url in urls[start : start + _BATCH] if urlsplit(url).netloc not in silent]
        for reading in read_each(batch, options, headers=feed.headers):
            url, documents, error = reading.location, reading.documents, reading.error
            if error and isinstance(error.__cause__, TimedOut):
                silent.add(urlsplit(url).netloc)
            failure = str(error or f"{url}: no one article")
            pages[url] = documents[0] if len(documents) == 1 else failure
    return pages


def _is_wall(page: sumfw.Document, entry: sumfw.Document, is_served_again: bool) -> bool:
    """Return whether `page` lacks the words of `entry`, but for one copy of its headline."""
    body = _find_stems(page.text.replace((entry.title or "").rstrip(".!?"), "", 1))
    headline, own = _find_stems(entry.title or ""), _find_stems(f"{entry.title or ''} {entry.text}")
    if 2 * len(page.text) < len(entry.text):  # A paywall shows the opening, and the feed more.
        return True
    if len(own) < _TELLING:
        return is_served_again and not own & body
    if not is_served_again and len(headline & body) > max(1, _MOST * len(headline)):
        return False  # The teaser may be the same advertisement in every entry.
    return len(own & body) < (_MOST if is_served_again else _SOME) * len(own)


def _find_stems(text: str) -> set[str]:
    """Return the longer words as rough stems; in scripts without spaces, character pairs."""
    spaced = re.sub(rf"[{UNSPACED}]", " ", text.casefold())
    return {
        *(word[:5] for word in regex.findall(r"\w{4,}|\p{Hangul}{2}", spaced)),
        *re.findall(rf"(?=([{UNSPACED}]{{2}}))", text),
    }


def _take_text(entry: sumfw.Document, article: sumfw.Document) -> sumfw.Document:
    dated = entry if entry.date else article
    return attrs.evolve(
        entry, text=article.text, outline=article.outline, date=dated.date, time=dated.time
    )
