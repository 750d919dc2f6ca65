"""Questions about a result that commands and plugins must answer alike."""

from .._marks import Mark
from .._summary import Result, Summary

__all__ = ["shows_anything"]


def shows_anything(result: Result) -> bool:
    """Whether it is worth a reader's look: it has a sentence, a removal or a headline with news."""
    return any(each.has_news or _has_new_headline(each) for each in result.summaries)


def _has_new_headline(summary: Summary) -> bool:
    if summary.continuing:
        return bool(summary.tally.get(Mark.MORE) or summary.more_edits)
    return bool(summary.headlines)
