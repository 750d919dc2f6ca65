"""What a page says about itself: its title, date and address, and whether it needs scripts."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from ..content.dates import find_date_line
from ..content.markup import join_lines
from .elements import Found
from .parsing import Node, join_text

_DATE_NAMES = (
    "article:published_time datepublished og:published_time citation_publication_date"
    " citation_date dc.date.issued dcterms.issued dc.date dcterms.date pubdate publishdate"
    " publish-date publish_date publication_date parsely-pub-date sailthru.date date"
)
_DATE_MARKS = """(.//time | .//*[@itemprop='datePublished' or contains(@class, 'date')
    or contains(@class, 'publish') or contains(@class, 'byline') or contains(@class, 'Byline')])
    [not(ancestor::nav or ancestor::footer or ancestor::aside or ancestor::figcaption)]"""
_SCRIPTS = "//script[@src or not(@type) or contains(@type, 'script') or @type='module']"
_OWN_TEXT = """//body//text()
    [not(ancestor::script or ancestor::style or ancestor::nav or ancestor::footer)]"""
_FEW = 25  # A page that works without scripts has more words than this.


def read_metadata(page: Node) -> dict[str, str]:
    """Return the <title>, and the first value of each <meta> and <link> by its lower-case name."""
    values = {"title": join_lines(page.findtext("head/title") or "")}
    for node in page.iter("meta", "link"):
        for name in filter(None, map(node.get, ("property", "name", "itemprop", "rel"))):
            if value := join_lines(node.get("content") or node.get("href") or ""):
                values.setdefault(name.lower(), value)
    return values


def find_title(meta: dict[str, str], shown: Sequence[Found]) -> str | None:
    """Return the headline. <title> often adds the site's name, and an <h1> may be only that."""
    window = unicodedata.normalize("NFC", meta.get("og:title") or meta["title"])
    headings, in_article = [], []
    for paragraph, element, _ in shown:
        tags = set(element.tags)
        if paragraph.title and paragraph.level <= 2 and not tags & {"nav", "footer", "aside"}:
            headings.append(paragraph.title)
            if "h1" in tags and tags & {"article", "main"}:
                in_article.append(paragraph.title)
    agreed = [each for each in in_article if each in window] or [
        each for each in headings if each in window and len(each) > 0.45 * len(window)
    ]
    choices = [max(agreed, key=len, default=""), meta.get("og:title"), *in_article, window]
    return next(filter(None, [*choices, *headings]), None)


def find_stated_dates(page: Node, meta: dict[str, str]) -> Iterator[str]:
    """Yield the dates of publication that are written for machines."""
    yield from filter(None, map(meta.get, _DATE_NAMES.split()))
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        yield from re.findall(r'"datePublished"\s*:\s*"([^"]+)"', script)


def find_byline_dates(page: Node) -> Iterator[str]:
    """Yield the dates in the byline. One inside a sentence is the date of something else."""
    article = [*page.iter("article"), *page.iter("main"), page][0]
    for node in article.xpath(_DATE_MARKS)[:20]:
        shown = join_lines(join_text(node))
        around = next(node.iterancestors("p", "li"), node)
        if len(join_lines(join_text(around))) < len(shown) + 50:
            yield from filter(None, [node.get("datetime") or find_date_line(shown)])


def needs_scripts(page: Node) -> bool:
    """Return whether the page is a shell that a script fills: nearly wordless, and waiting."""
    if page.xpath("boolean(//body//p[string-length() > 200])") or not page.xpath(_SCRIPTS):
        return False
    text = " ".join(page.xpath(_OWN_TEXT)).strip()
    has_empty_frame = page.xpath("//body//div[@id][not(node())]")
    is_waiting = not text or has_empty_frame or re.search(r"(?i)javascript|\bloading\b", text)
    return len(text.split()) <= _FEW and bool(is_waiting)
