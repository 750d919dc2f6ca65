"""How a story of a digest is introduced."""

import attrs

import sumfw
from sumfw.toolkit.display import file_name, host


def about(story: sumfw.Summary) -> str:
    """What a reader should know beside the headline; nothing, unless it is a story of a digest."""
    if not story.documents:
        return ""
    count = len(story.documents)
    parts = [
        story.id if story.id != story.documents[0].id else "",  # In a log, it is the time.
        "continuing" if story.continuing else "",
        f"{count:,} articles" if count > 1 else "",
        ", ".join(map(file_name, story.outlets)) if count > 1 else "",
        story.reason,
    ]
    return "; ".join(filter(None, parts))


def is_quiet(story: sumfw.Summary) -> bool:
    """Whether a story was read before and has nothing new, so that it takes one line."""
    return story.continuing and not (story.has_news or story.tally.get(sumfw.Mark.MORE))


def for_display(story: sumfw.Summary) -> sumfw.Summary:
    """The article that gave the headline is cited by its outlet, so as not to say it twice."""

    def renamed(document: sumfw.Document) -> sumfw.Document:
        if document.title != story.title:
            return document
        return attrs.evolve(document, title=host(document.url) or document.title)

    picks = (attrs.evolve(pick, document=renamed(pick.document)) for pick in story.sentences)
    headlines = () if is_quiet(story) else tuple(map(renamed, story.headlines))
    return attrs.evolve(story, sentences=tuple(picks), headlines=headlines)
