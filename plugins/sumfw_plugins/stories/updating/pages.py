"""Compose a page of a batch: the first page of an update, or a further one for `--more`."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TypeVar

import attrs

import sumfw
from sumfw import Change, Mark
from sumfw.toolkit.ranking import is_mostly_known
from sumfw.toolkit.results import StorySummary

from ..rules import MUTED
from ..storage.history import make_key
from ..watching.edits import EARLIER_RELEASE, list_changes, mark_edit
from . import preferring
from .batch import LATER, Batch
from .memory import Draft, find_covered, find_told, replace_counts

T = TypeVar("T")

_NO_NEWS = (Mark.REPEAT, Mark.OFF_TOPIC, MUTED)
_SHOWN_UNDER_ALL = (Mark.MINOR, Mark.FURNITURE, EARLIER_RELEASE)
_IN_WORDS: dict[str | None, str] = {
    Mark.MINOR: "a minor edit",
    Mark.FURNITURE: "outside the main content",
    Mark.OFF_TOPIC: "off topic",
}
"""The marks that a further page spells out. Writers would fold the first two into a count."""


@attrs.frozen
class Composer:
    """A batch that was filtered, and the pipeline whose limit its pages keep to."""

    batch: Batch
    context: sumfw.Context
    pipeline: sumfw.Pipeline
    opening: sumfw.Sentence | None = None
    """In a digest: a sentence that must be shown first, if it fits."""
    failures: tuple[sumfw.Failure, ...] = ()
    """What the run could not read. A page that must fit as a whole leaves room to say so."""

    def make_first_page(self) -> StorySummary:
        """Return the best news and edits, with the counts of what became of the documents."""
        return self._fit(Composer._compose_first)

    def make_next_page(self) -> StorySummary:
        """Return a page of news, or else of held-back sentences, or else of held-back edits."""
        return self._fit(Composer._compose_next)

    def draft(self, page: StorySummary) -> Draft:
        """Return what to record if `page` is shown. All else that a page could show waits."""
        batch, told = self.batch, find_told(page, self.batch.new)
        waiting = {make_key(s.text) for s in (*self.context.eligible, *self._list_held_back())}
        muted = {make_key(sentence.text) for sentence in batch.muted}
        for edit in batch.edits:
            (muted if edit.pick.mark == MUTED else waiting).add(make_edit_key(edit))
        waiting -= {*(make_key(s.text) for s in told), *map(make_edit_key, list_changes(page))}
        seen = batch.new
        if any(version.page for version in batch.versions):  # Leave out their menus.
            seen = self.pipeline.analyse(arrival.document for arrival in batch.arrivals)
        return Draft(page, batch.arrivals, seen, told, waiting, muted)

    def _fit(self, compose: Callable[["Composer"], StorySummary]) -> StorySummary:
        """Return the page, composed so that all of it fits a limit in characters or tokens."""

        def compose_within(pipeline: sumfw.Pipeline) -> StorySummary:
            page = compose(attrs.evolve(self, pipeline=pipeline))
            return attrs.evolve(page, pipeline=pipeline.config, failures=self.failures)

        return self.pipeline.fit(compose_within)

    def _compose_first(self) -> StorySummary:
        context, budget = self.context, self.pipeline.budget
        page = _add_previews(self._compose_news(), context, self.batch.versions)
        held = [edit for edit in self.batch.edits if self._holds_back(edit)]
        if page.reason and page.more_edits:
            reason = f"no edit fits in {budget.limit} {budget.unit}; raise --{budget.unit}"
            page = attrs.evolve(page, reason=reason)
        elif page.reason and held and not (page.held_back or page.tally[Mark.MORE]):
            page = attrs.evolve(page, reason="no edit is clearly news")  # It held only removals.
        excluded = context.screening.excluded.items()
        off_topic = {sentence for sentence, why in excluded if why.kind == Mark.OFF_TOPIC}
        documents = groupby(context.new, key=lambda sentence: sentence.document)
        return replace_counts(
            page,
            off_topic=sum(off_topic.issuperset(sentences) for _, sentences in documents),
            held_edits=sum(edit.pick.mark != MUTED for edit in held),
        )

    def _compose_next(self) -> StorySummary:
        context, budget = self.context, self.pipeline.budget
        if (page := self._compose_news()).has_news:
            return page
        # What the selector passes over, or what exceeds the limit, must be reached too.
        news = context.fill(budget, context.eligible) or context.eligible
        for left in news, self._list_held_back():
            if chosen := _take_page(left, budget.cost, budget):
                return self._add_edits(self._show_with_reasons(chosen), [], 0)
        edits = [edit for edit in self.batch.edits if edit.pick.mark != MUTED]
        shown = [
            mark_edit(edit, _IN_WORDS.get(edit.pick.mark, edit.pick.mark))
            for edit in _take_page(edits, self._count_cost, budget)
        ]
        return self._add_edits(self._show_with_reasons([]), shown, len(edits) - len(shown))

    def _compose_news(self) -> StorySummary:
        """Return the best sentences and the best edits. Each may use at least half of the limit."""
        context, budget, cost = self.context, self.pipeline.budget, self._count_cost
        edits = [edit for edit in self.batch.edits if not self._holds_back(edit)]
        half = (budget.limit + 1) // 2 if context.eligible and context.limited else 0
        chosen = take_fitting(edits, cost, half)
        room = budget.limit - sum(map(cost, chosen))
        if not room:
            news = self._show_with_reasons([])
        else:
            pipeline = self.pipeline.replace(**{budget.unit: room}) if chosen else self.pipeline
            news = preferring.select(pipeline, context, self.opening, self.batch.preferred)
        room -= sum(budget.cost(pick.wording) for pick in news.sentences)
        chosen += take_fitting([edit for edit in edits if edit not in chosen], cost, room)
        if not (chosen or news.sentences):
            chosen = _take_page(edits, cost, budget)
        return self._add_edits(news, chosen, len(edits) - len(chosen))

    def _show_with_reasons(self, chosen: Sequence[sumfw.Sentence]) -> sumfw.Summary:
        """Return the summary of exactly `chosen`, each marked with why it was held back, if so."""
        found, wanted = self.context.screening, set(chosen)
        reasons = {(s.document, s.start): found.excluded.get(s) for s in chosen}
        excluded = {**dict.fromkeys(self.context.eligible, LATER), **found.excluded}
        rest = {sentence: why for sentence, why in excluded.items() if sentence not in wanted}
        only = attrs.evolve(found, excluded=rest, conflicts=())
        page = self.pipeline.replace(all=True).select(attrs.evolve(self.context, screening=only))
        if chosen[1:] and self.pipeline.budget.left(pick.wording for pick in page.sentences) < 0:
            return self._show_with_reasons(chosen[:-1])  # A rewriter has made them longer.

        def add_reason(pick: sumfw.Pick) -> sumfw.Pick:
            if not (why := reasons[pick.document, pick.start]):
                return pick
            retells = why.like.text if why.like and why.kind == Mark.RETOLD else None
            mark = Mark.RETOLD if retells else why.reason
            return attrs.evolve(pick, mark=mark, retells=retells, was=None, difference=())

        return attrs.evolve(page, sentences=tuple(map(add_reason, page.sentences)))

    def _add_edits(self, news: sumfw.Summary, chosen: Sequence[Change], more: int) -> StorySummary:
        """Return `news` with the edits that were `chosen`, and the number of `more` to come."""
        batch, muted = self.batch, {sentence.text for sentence in self.batch.muted}
        listed = {*batch.unmuted} - batch.versions.keys()
        page = attrs.evolve(
            StorySummary.of(news),
            headlines=tuple(document for document in news.headlines if document in listed),
            omitted=tuple(each for each in news.omitted if each.text not in muted),
        )
        if not batch.versions:
            return page
        picks, order = [pick for pick, removed in chosen if not removed], [*batch.versions]
        picks.sort(key=lambda pick: (order.index(pick.document), pick.start))
        tally = Counter(page.tally)
        for sentence in find_covered(picks, batch.new):
            tally[self.context.screening.excluded[sentence].kind] -= 1
            tally[Mark.SHOWN] += 1
        return attrs.evolve(
            page,
            sentences=(*page.sentences, *picks),
            removed=tuple(pick for pick, removed in chosen if removed),
            reason=None if chosen else page.reason,
            tally=dict(tally),
            diagnostics={**page.diagnostics, "diff": {"more": more}},
            more_edits=more,
        )

    def _list_held_back(self) -> list[sumfw.Sentence]:
        """Return what a filter passed over, but for repeats, the least known sentence first."""
        excluded, verdicts = self.context.screening.excluded, self.context.screening.verdicts
        held = {
            make_key(s.text): s
            for s in self.batch.new
            if s in excluded and excluded[s].kind != Mark.REPEAT
            if s not in self.batch.in_versions and s not in self.batch.muted
        }
        for sentence in self.batch.told:
            held.pop(make_key(sentence.text), None)

        def rate_known(sentence: sumfw.Sentence) -> tuple[bool, float]:
            known = verdicts[sentence].known if sentence in verdicts else 1
            return excluded[sentence].like is not None, known

        return sorted(held.values(), key=rate_known)

    def _holds_back(self, edit: Change) -> bool:
        """Return whether an edit waits for `--more`, as most do that have a mark."""
        mark = edit.pick.mark
        return bool(mark) and (self.context.limited or mark not in _SHOWN_UNDER_ALL)

    def _count_cost(self, edit: Change) -> int:
        return self.pipeline.budget.cost(edit.pick.wording)


def make_edit_key(edit: Change) -> bytes:
    """Return what tells an edit from all others of its update."""
    pick = edit.pick
    return make_key(f"{edit.removed} {pick.document.id} {pick.start} {pick.text}")


def take_fitting(items: Iterable[T], cost: Callable[[T], int], room: int) -> list[T]:
    """Return each of `items`, in order, that fits in what is left of `room`."""
    chosen = []
    for item in items:
        if (size := cost(item)) <= room:
            chosen.append(item)
            room -= size
    return chosen


def _take_page(items: Sequence[T], cost: Callable[[T], int], budget: sumfw.Budget) -> list[T]:
    """Return the `items` that fit, in order. If none does, the first gets a page of its own.

    A limit in characters or tokens is a program's, and is never exceeded.
    """
    fitting = take_fitting(items, cost, budget.capacity)
    return fitting if fitting or budget.counts_layout else [*items[:1]]


def _add_previews(
    page: StorySummary, context: sumfw.Context, edited: Iterable[sumfw.Document]
) -> StorySummary:
    """Return `page` with a preview of each unshown document that has no new headline.

    That is the new sentence that reads most like a lead or, with none, the least known one. The
    `edited` documents get none, since their edits stand for them.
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
    return attrs.evolve(page, headlines=tuple(headlines), previews=tuple(previews))
