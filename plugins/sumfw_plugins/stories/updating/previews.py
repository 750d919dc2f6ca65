"""List an unshown document by one of its sentences, if it has no new headline to be listed by."""

import math
from collections import defaultdict
from collections.abc import Iterable

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.ranking import is_mostly_known
from sumfw.toolkit.results import StorySummary

from .memory import find_covered

_NO_NEWS = (Mark.REPEAT, Mark.OFF_TOPIC, Mark.MUTED)


def add_previews(
    page: StorySummary, context: sumfw.Context, edited: Iterable[sumfw.Document]
) -> StorySummary:
    """Return `page` with previews, but for the `edited` documents, whose edits stand for them.

    A preview is the new sentence that reads most like a lead or, with none, the least known one.
    """
    excluded, verdicts = context.screening.excluded, context.screening.verdicts
    shown = {*page.sources, *edited}
    old_titles = {None, "", *(s.document.title for s in context.history)}
    old_titles.update(document.title for document in page.sources)
    unlisted = defaultdict(list)
    for s in context.new:
        is_news = s not in excluded or excluded[s].kind not in _NO_NEWS
        if is_news and s.document.title in old_titles and s.document not in shown:
            unlisted[s.document].append(s)
    retold = set().union(*map(context.rivals, find_covered(page.sentences, context.new)))

    def rate_worse(s: sumfw.Sentence) -> tuple[bool, bool, float, float]:
        """Return a key that is least for clear, early news, and greatest for what reads badly."""
        why, clarity = excluded.get(s), context.screening.clarity.get(s, 1)
        known = verdicts[s].known if s in verdicts and (why or is_mostly_known(s, context)) else 0
        return s in retold, bool(why and not why.like), known, -clarity / math.sqrt(1 + s.position)

    previews = []
    for s in (min(sentences, key=rate_worse) for sentences in unlisted.values()):
        mark = "probably read" if s in retold or (s in excluded and excluded[s].like) else None
        previews.append(sumfw.Pick(s.text, s.document, s.start, s.end, 0, mark=mark))
    listed = {*page.headlines, *unlisted}
    headlines = dict.fromkeys(s.document for s in context.new if s.document in listed)
    return attrs.evolve(page, headlines=tuple(headlines), glimpses=tuple(previews))
