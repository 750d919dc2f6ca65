"""How a story of a digest is introduced."""

from urllib.parse import urlsplit

import attrs

import sumfw


def about(story: sumfw.Summary) -> str:
    """What a reader should know beside the headline; nothing, unless it is a story of a digest."""
    if not story.documents:
        return ""
    count = len(story.documents)
    parts = [
        story.id if story.id != story.documents[0].id else "",  # In a log, it is the time.
        "continuing" if story.continuing else "",
        f"{count:,} articles" if count > 1 else "",
        ", ".join(story.outlets) if count > 1 else "",
        story.reason,
    ]
    return "; ".join(filter(None, parts))


def is_quiet(story: sumfw.Summary) -> bool:
    """Whether it goes on with nothing to show, and so takes one line."""
    return story.continuing and not (story.sentences or story.removed or story.tally.get("more"))


def for_display(story: sumfw.Summary) -> sumfw.Summary:
    """The article that gave the headline is cited by its outlet, so as not to say it twice."""

    def renamed(document: sumfw.Document) -> sumfw.Document:
        if document.title != story.title:
            return document
        return attrs.evolve(document, title=_host(document.url or "") or document.title)

    picks = (attrs.evolve(pick, document=renamed(pick.document)) for pick in story.sentences)
    headlines = () if is_quiet(story) else tuple(map(renamed, story.headlines))
    return attrs.evolve(story, sentences=tuple(picks), headlines=headlines)


def _host(url: str) -> str:
    try:
        return urlsplit(url).netloc.rpartition("@")[2].removeprefix("www.")
    except ValueError:
        return ""
