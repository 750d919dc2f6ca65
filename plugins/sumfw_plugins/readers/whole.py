"""A document as all the text that it shows, for comparing versions."""

from collections.abc import Sequence

import attrs

import sumfw
from sumfw.toolkit.display import host

from .structure import Paragraph, assembled


def as_whole(
    article: sumfw.Document, main: Sequence[Paragraph], furniture: Sequence[Paragraph] = ()
) -> sumfw.Document:
    """`article` with all its page's text. The furniture comes last, under no heading of `main`."""
    text, outline = assembled(main)
    rest, below = assembled(furniture)
    at = len(text) + 2 * bool(text and rest)
    outline += tuple(block._replace(start=block.start + at, end=block.end + at) for block in below)
    links: list[sumfw.Link] = []
    start = 0
    for each in (each for each in (*main, *furniture) if each.text):
        end = start + len(each.text)
        links += (sumfw.Link(start, end, words, _host(to, article)) for words, to in each.links)
        start = end + 2
    text = "\n\n".join(filter(None, [text, rest]))
    # A page in which no article is found is summarized whole.
    own = (article.text, article.outline) if article.text else (text, outline)
    return attrs.evolve(article, text=text, outline=outline, page=sumfw.Page(*own, at, (*links,)))


def _host(target: str, document: sumfw.Document) -> str:
    """The host that a link leads to; empty for the document's own."""
    found = host(f"https:{target}" if target.startswith("//") else target)
    return found if found and found != host(document.url) else ""
