"""How the stories of a digest are introduced, and set out in sections."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import attrs

import sumfw
from sumfw.toolkit.display import file_name, host
from sumfw.toolkit.text import first_words

Titled = tuple[str, sumfw.Summary]
"""A summary with its heading."""


class Section(NamedTuple):
    name: str
    """Empty if there are no sections."""
    told: list[Titled]
    lines: list[sumfw.Summary]
    """The stories that take one line each."""

    @property
    def label(self) -> str:
        """The heading above `lines`."""
        return "More headlines" if self.told else "Headlines"


def in_sections(titled: Iterable[Titled]) -> Iterator[Section]:
    """The sections, in the order of their first stories. In a log, each digest has its own."""
    for _, run in groupby(titled, key=lambda each: _logged(each[1])):
        named: dict[str | None, list[Titled]] = {}
        for each in run:
            named.setdefault(each[1].section, []).append(each)
        for name, own in named.items():
            told = [each for each in own if not is_line(each[1])]
            lines = [story for _, story in own if is_line(story)]
            yield Section(name or ("Other" if any(named) else ""), told, lines)


def about(story: sumfw.Summary) -> str:
    """What a reader should know beside the headline; nothing, unless it is a story of a digest."""
    if not story.documents:
        return ""
    count = len(story.documents)
    parts = [
        _logged(story),
        "continuing" if story.continuing else "",
        f"{count:,} articles" if count > 1 else "",
        ", ".join(map(file_name, story.outlets)) if count > 1 or story.is_headline else "",
        None if story.is_headline else story.reason,
    ]
    return "; ".join(filter(None, parts))


def is_line(story: sumfw.Summary) -> bool:
    """Whether it got no room for a sentence, or was read before and has nothing new."""
    return (story.is_headline or (story.continuing and not story.has_news)) and not story.omitted


def lead(story: sumfw.Summary) -> sumfw.Document:
    """The article that a story's headline leads to, under that headline."""
    article = next((d for d in story.documents if d.title == story.title), story.documents[0])
    return attrs.evolve(article, title=story.title)


def for_display(story: sumfw.Summary) -> sumfw.Summary:
    """With its other articles in order of time, and with none that says the headline again."""

    def renamed(article: sumfw.Document) -> sumfw.Document:
        if not (site := host(article.url)):
            return article
        title = article.title or (story.title if len(story.documents) == 1 else _opening(article))
        return attrs.evolve(article, title=f"Article at {site}" if title == story.title else title)

    picks = (attrs.evolve(pick, document=renamed(pick.document)) for pick in story.sentences)
    others = () if is_line(story) else sorted(story.headlines, key=_time)
    return attrs.evolve(story, sentences=tuple(picks), headlines=tuple(map(renamed, others)))


def _logged(story: sumfw.Summary) -> str:
    """When a story was shown, which a log gives as its id."""
    return story.id if story.documents and story.id != story.documents[0].id else ""


def _time(article: sumfw.Document) -> float:
    return article.instant.timestamp() if article.instant else float("inf")


def _opening(article: sumfw.Document) -> str:
    text = " ".join(article.text[:300].split())
    return text if (start := first_words(text, 12)) == text else f"{start} …"
