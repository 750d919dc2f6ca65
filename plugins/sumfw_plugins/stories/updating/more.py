"""`--more`: all that was not shown, a page at a time, from the latest update that has any."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import count_words

from ..storage.updates import Update
from ..watching.edits import list_changes, mark_edit
from .batch import REPEAT, Batch, gather
from .memory import Draft, Memory, find_told
from .pages import Composer, make_edit_key
from .update import keep_fitting, make_empty, map_stories, share_limit

OUTDATED = sumfw.Exclusion("out of date", kind=Mark.OUTDATED)
_HEADING = ("title", "documents", "outlets", "continuing", "section")
"""The fields that all pages of one story of a digest share."""


def tell_more(memory: Memory) -> list[StorySummary]:
    """Record and return the next page. After a digest there is one for each story that has more."""
    memory.refresh()
    for run in _find_open_runs(memory):
        reopened = (_reopen(update, memory, len(run)) for update in run)
        drafts = map_stories(lambda draft_page: draft_page(), reopened, len(run), memory)
        for update, draft in zip(run, drafts, strict=True):
            if not (draft.summary.has_news or update.read_in_full):
                memory.updates.set_waiting(update.id, draft.waiting, draft.muted)
        if pages := [draft for draft in drafts if draft.summary.has_news]:
            pages = _choose_stories(pages, memory) if pages[0].summary.documents else pages
        if pages:
            return memory.record(pages)
    limit, unit = memory.pipeline.budget.limit, memory.pipeline.budget.unit
    if memory.updates.count_waiting():
        return [make_empty(memory, f"nothing that waits fits in {limit} {unit}; raise --{unit}")]
    return [make_empty(memory, "nothing more: no sentence waits to be shown")]


def count_story_words(story: StorySummary) -> int:
    """Return the number of words in its sentences and its removals."""
    return story.words + sum(count_words(pick.text) for pick in story.removed or ())


def _find_open_runs(memory: Memory) -> Iterator[list[Update]]:
    """Yield the updates that have more to show, by run, the latest first.

    Nothing waits in an update that was read in full. It can be paged through all the same, until
    a later update shows something.
    """
    waiting, is_latest = memory.updates.find_with_waiting(), True
    for run in memory.updates.list_runs():
        if own := [u for u in run if u.id in waiting or (u.read_in_full and is_latest)]:
            yield own
        if is_latest and not run[0].continues:
            is_latest = not any(memory.updates.load(update.id).has_news for update in run)


def _reopen(update: Update, memory: Memory, stories: int) -> Callable[[], Draft]:
    """Return a function that drafts the next page of `update`, and needs no database.

    In a digest, `update` is one of so many `stories`.
    """
    batch, first = _gather_rest(update, memory), memory.updates.load(update.id)
    pipeline = memory.pipeline.replace(truncate=False)
    pipeline = share_limit(pipeline, stories) if first.documents else pipeline

    def draft_page() -> Draft:
        context = batch.screen(pipeline, _Outdated(memory.documents.get_number))
        composer = Composer(batch, context, pipeline)
        heading = {name: getattr(first, name) for name in _HEADING}
        id = first.documents[0].id if first.documents else ""
        page = attrs.evolve(composer.make_next_page(), id=id, headlines=(), **heading)
        return composer.draft(page)._replace(arrivals=(), seen=(), continues=update)

    return draft_page


def _gather_rest(update: Update, memory: Memory) -> Batch:
    """Return the batch of `update`, less what its pages or any later update have shown."""
    stored, pages = memory.documents, memory.updates.load_pages(update.id)
    batch = gather(stored.list_arrivals(update.id), memory)
    last = stored.get_number(batch.arrivals[-1].document)

    @cache
    def find_later_text(document: sumfw.Document) -> str | None:
        version = stored.find_last_version(document)
        return " ".join(version.text.split()) if stored.get_number(version) > last else None

    def is_dropped(each: sumfw.Sentence | sumfw.Pick) -> bool:
        later = find_later_text(each.document)
        return later is not None and " ".join(each.text.split()) not in later

    shown = [sentence for page in pages for sentence in find_told(page, batch.new)]
    before = [s for s in batch.told if stored.get_number(s.document) < last]
    since = [s for s in batch.told if stored.get_number(s.document) > last]
    copies = {sentence.text for sentence in since}
    barred = dict.fromkeys(filter(is_dropped, batch.new), OUTDATED)
    barred |= dict.fromkeys((*shown, *(s for s in batch.new if s.text in copies)), REPEAT)

    shown_edits = {make_edit_key(edit) for page in pages for edit in list_changes(page)}
    edits = []
    for edit in (edit for edit in batch.edits if make_edit_key(edit) not in shown_edits):
        if edit.removed or edit.pick.text not in copies:
            is_outdated = not (edit.removed or edit.pick.mark) and is_dropped(edit.pick)
            edits.append(mark_edit(edit, OUTDATED.reason) if is_outdated else edit)
    # A sentence cannot be both new and read, so the history gets copies of those shown.
    told = [*before, *map(attrs.evolve, shown), *since]
    return attrs.evolve(batch, told=told, edits=edits, barred=barred)


def _choose_stories(pages: list[Draft], memory: Memory) -> list[Draft]:
    """Return the pages of a digest's stories to show now. What was held back comes last.

    Under a total the least told stories go first, and at least one is shown.
    """

    def count_pages(draft: Draft) -> int:
        assert draft.continues
        return sum(page.has_news for page in memory.updates.load_pages(draft.continues.id))

    pages = [p for p in pages if not any(e.pick.mark for e in list_changes(p.summary))] or pages
    if total := memory.rules.total:
        pages = sorted(pages, key=count_pages)
        sizes = (count_story_words(p.summary) + count_words(p.summary.title or "") for p in pages)
        pages = pages[: max(sum(size <= total for size in accumulate(sizes)), 1)]
    whole = sumfw.Timeline("", tuple(page.summary for page in pages))
    return pages[: len(keep_fitting(memory.pipeline, whole).summaries)]


@attrs.frozen
class _Outdated:
    """A filter that excludes each sentence whose fact was changed by a later one that was told."""

    get_place: Callable[[sumfw.Document], int]
    """It gives the place of a document in the story."""

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        # A filter calls no sentence a change of a later one, so the judge itself is asked.
        cases = [
            sumfw.Case(sentence, later, context.language)
            for sentence, verdict in context.screening.verdicts.items()
            if (later := tuple(e for e in verdict.evidence if self._is_later(e, sentence)))
        ]
        changed = (v.sentence for v in context.judge(cases) if v.kind == "changed")
        return sumfw.Screening(dict.fromkeys(changed, OUTDATED))

    def _is_later(self, told: sumfw.Sentence, unshown: sumfw.Sentence) -> bool:
        a, b = told.document, unshown.document
        return b.predates(a) or (self.get_place(a) > self.get_place(b) and not a.predates(b))
