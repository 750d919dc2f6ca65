"""Summarize what a story has not seen, or the rest of its last update, and record it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import attrs

import sumfw

from .history import History, key
from .sources import Harvest
from .story import Story

Exclusions = Mapping[sumfw.Sentence, sumfw.Exclusion]


class Update(NamedTuple):
    summary: sumfw.Summary
    documents: int = 0
    """How many documents were recorded as read."""
    more: bool = False
    """Whether `--more` has sentences to show."""
    passed_over: Sequence[tuple[str, int]] = ()
    """Each reason for which whole documents were left out, with their number."""


def update(pipeline: sumfw.Pipeline, story: Story, harvest: Harvest) -> Update:
    """What is new in `harvest`."""
    documents = story.unseen(harvest.documents)
    if not documents:
        story.add_files(harvest.files)
        return _empty(pipeline, "nothing new: no document was added or edited")
    history = History.analysed_by(pipeline, story)
    new = pipeline.analyse(documents)
    context = _context(pipeline, new, history.bearing_on(new))
    summary = pipeline.select(context)
    if context.eligible and not summary.sentences:
        return Update(summary)  # The limit hid all of the news, so none of it was read.
    story.record(summary, documents)
    story.add_files(harvest.files)
    history.add(new)
    return Update(summary, len(documents), _has_more(context, summary), _passed_over(context))


def more(pipeline: sumfw.Pipeline, story: Story) -> Update:
    """The best of what the last update left unshown, given what it showed."""
    pages = story.pages()
    if not pages:
        return _empty(pipeline, "nothing more: no update has shown anything yet")
    documents = story.documents(pages[0])
    new = pipeline.analyse(documents)
    read = History.analysed_by(pipeline, story).bearing_on(new, story.number_of(documents[0]))
    # What was out of date at first still is, though its successor now counts as read.
    at_first = _context(pipeline, new, read).screening.excluded
    barred = {sentence: why for sentence, why in at_first.items() if why.like and not why.soft}
    shown = _behind([pick for page in pages for pick in story.summary(page).sentences], new)
    context = _context(pipeline, new, [*read, *map(attrs.evolve, shown)], barred)
    if not context.eligible:
        return _empty(pipeline, "nothing more: all that was new in the last update has been shown")
    summary = pipeline.select(context)
    if summary.sentences:
        story.record(summary, continues=pages[0])
    return Update(summary, 0, _has_more(context, summary))


def _context(
    pipeline: sumfw.Pipeline,
    new: Sequence[sumfw.Sentence],
    read: Sequence[sumfw.Sentence],
    barred: Exclusions | None = None,
) -> sumfw.Context:
    """Whatever the filters, no read sentence is eligible, so in an edited page only edits are."""
    copies = {key(sentence): sentence for sentence in read}
    repeats = {s: sumfw.Exclusion("already read", copies[key(s)]) for s in new if key(s) in copies}
    first = _Exclude({**repeats, **(barred or {})})
    return pipeline.replace(filters=[first, *pipeline.filters]).context(new, read)


@attrs.frozen
class _Exclude:
    """A filter that knows its answer."""

    excluded: Exclusions

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        return sumfw.Screening(self.excluded)


def _behind(picks: Sequence[sumfw.Pick], among: Sequence[sumfw.Sentence]) -> list[sumfw.Sentence]:
    """The sentences that `picks` showed, though they were cut short or are now split otherwise."""
    return [
        s
        for s in among
        if any(p.start < s.end and s.start < p.end and p.document == s.document for p in picks)
    ]


def _has_more(context: sumfw.Context, summary: sumfw.Summary) -> bool:
    return bool(context.choose(*_behind(summary.sentences, context.new)).eligible)


def _passed_over(context: sumfw.Context) -> list[tuple[str, int]]:
    documents: Counter[str] = Counter()
    for _, sentences in groupby(context.new, key=lambda sentence: sentence.document):
        found = map(context.screening.excluded.get, sentences)
        reasons = {why.reason if why and not why.soft else "" for why in found}
        if len(reasons) == 1:
            documents.update(reasons - {""})
    return documents.most_common()


def _empty(pipeline: sumfw.Pipeline, reason: str) -> Update:
    return Update(sumfw.Summary((), reason=reason, pipeline=pipeline.config))
