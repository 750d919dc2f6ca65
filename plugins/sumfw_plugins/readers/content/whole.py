"""A document as all the text that it shows, for comparing versions."""

from collections.abc import Iterable, Iterator

import attrs

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.punctuation import ends_sentence

from .structure import Paragraph, assemble


def make_whole(
    article: sumfw.Document, main: Iterable[Paragraph], furniture: Iterable[Paragraph] = ()
) -> sumfw.Document:
    """Return `article` with all its page's text. The furniture comes last, under no heading."""
    main, furniture = _join_items(main), _join_items(furniture)
    text, outline = assemble(main)
    rest, below = assemble(furniture)
    at = len(text) + 2 * bool(text and rest)
    outline += tuple(block._replace(start=block.start + at, end=block.end + at) for block in below)
    text = "\n\n".join(filter(None, [text, rest]))
    links = tuple(_place_links([*main, *furniture], article.url))
    # A page in which no article is found is summarized whole.
    own = (article.text, article.outline) if article.text else (text, outline)
    return attrs.evolve(article, text=text, outline=outline, page=sumfw.Page(*own, at, links))


def _join_items(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """Return the paragraphs that have text, with each item as one, after its number if any."""
    found: list[Paragraph] = []
    for each in (each for each in paragraphs if each.text):
        text = each.text.removeprefix("• ")
        if each.number and each.kind == "item":
            found.append(each._replace(text=f"{each.number}. {text}"))
        elif found and _continues(each, above := found[-1]):
            links = above.links + each.links
            found[-1] = above._replace(text=f"{above.text}\n\n{text}", links=links)
        else:
            found.append(each)
    return found


def _continues(below: Paragraph, above: Paragraph) -> bool:
    is_alike = ("item", above.level, above.cell) == (below.kind, below.level, below.cell)
    return below.goes_on and is_alike and above.kind == "item" and ends_sentence(above.text)


def _place_links(paragraphs: Iterable[Paragraph], url: str | None) -> Iterator[sumfw.Link]:
    """Yield each link with its paragraph's span, and its host unless that is the one of `url`."""
    start, own = 0, host(url)
    for each in paragraphs:
        for words, target in each.links:
            other = host(f"https:{target}" if target.startswith("//") else target) or ""
            yield sumfw.Link(start, start + len(each.text), words, "" if other == own else other)
        start += len(each.text) + 2
