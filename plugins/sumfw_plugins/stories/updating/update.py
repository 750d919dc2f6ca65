"""An update: take in the documents that are new or edited, summarize them, and record it all."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Protocol, TypeVar, runtime_checkable

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import count_words

from ..storage.documents import Arrival, hash_text
from ..storage.identity import find_unseen
from ..watching.edits import STATUS_WORDS
from .batch import gather
from .memory import Draft, Memory, replace_counts
from .pages import Composer

T = TypeVar("T")
R = TypeVar("R")

NO_DOCUMENT = "nothing new: no document was added or edited"
ONE_SENTENCE = {"characters": 400, "tokens": 100}
"""The room for a sentence with its source. With less, it is better to leave some summaries out."""
HEADINGS = 0.2  # The part of a shared limit that is kept for the headings.


@runtime_checkable
class Concurrent(Protocol):
    """A selector that waits on a network, and may be called from this many threads at once."""

    @property
    def concurrency(self) -> int: ...


def find_arrivals(
    found: Sequence[Arrival], memory: Memory, reprints: bool = False
) -> list[Arrival]:
    """Return the documents of an update: those that were undone, and the unseen among `found`."""
    unseen = find_unseen(found, memory.documents, reprints, _find_returning_states(found, memory))
    if arrivals := memory.updates.list_undone() + unseen:
        memory.refresh()
    return arrivals


def tell(found: Sequence[Arrival], memory: Memory, keep_unfit: bool = False) -> StorySummary:
    """Record and return one summary of all that is new in `found`.

    With `keep_unfit`, if no sentence fits the limit, the documents are new again at the next
    update, which may have a higher limit.
    """
    if not (arrivals := find_arrivals(found, memory)):
        return make_empty(memory, NO_DOCUMENT)
    batch, pipeline = gather(arrivals, memory), memory.pipeline
    context, budget = batch.screen(pipeline), pipeline.budget
    composer = Composer(batch, context, pipeline, failures=memory.failures)
    [summary] = memory.record([composer.draft(composer.make_first_page())])
    is_unfit = min(map(budget.cost, context.eligible), default=0) > budget.capacity
    if keep_unfit and is_unfit and not summary.has_news:
        memory.updates.undo(summary.serial)
        return replace_counts(summary, documents=0, edited=0, read=0)
    return summary


def skip(found: Sequence[Arrival], memory: Memory) -> StorySummary:
    """Record what is new in `found` as read in full, and return a summary that shows none of it."""
    if not (arrivals := find_arrivals(found, memory)):
        return make_empty(memory, NO_DOCUMENT)
    memory.rules = attrs.evolve(memory.rules, read_in_full=True)
    summary = make_empty(memory, "nothing is shown: the story starts from now")
    seen = memory.pipeline.analyse(arrival.document for arrival in arrivals)
    return memory.record([Draft(summary, arrivals, seen)])[0]


def make_empty(memory: Memory, reason: str) -> StorySummary:
    config = memory.pipeline.config
    empty = StorySummary((), reason=reason, pipeline=config, failures=memory.failures)
    return memory.pipeline.fit(lambda _: empty)


def map_stories(
    work: Callable[[T], R], stories: Iterable[T], count: int, memory: Memory, progress: bool = False
) -> list[R]:
    """Return the results of `work` on `count` stories, in threads if the selector is `Concurrent`.

    Only `stories` may use the database. A terminal shows a progress bar, if that was asked for or
    if threads are used.
    """
    selector, context = memory.pipeline.selector, copy_context()
    threads = selector.concurrency if count > 1 and isinstance(selector, Concurrent) else 1
    with ThreadPoolExecutor(max(threads, 1)) as pool:  # After a failure it starts nothing more.
        mapping = pool.map if threads > 1 else map
        results = mapping(lambda story: context.copy().run(work, story), stories)
        return [*track(results, progress or threads > 1, count)]


def track(items: Iterable[T], progress: bool, count: int | None = None) -> Iterable[T]:
    """Return `items`. With `progress`, a terminal shows how many have been taken."""
    if not progress:
        return items
    import sumfw.cli

    return sumfw.cli.progress(items, "Summarizing", count)


def share_limit(pipeline: sumfw.Pipeline, count: int) -> sumfw.Pipeline:
    """Return the pipeline for each of `count` summaries. Most limits hold for each by itself."""
    if "fit_format" not in pipeline.config or not count:
        return pipeline
    limit, unit = pipeline.budget.limit, pipeline.budget.unit
    share = max(limit // count, min(ONE_SENTENCE[unit], limit)) * (1 - HEADINGS)
    return pipeline.replace(**{unit: max(int(share), 1)})


def keep_fitting(
    pipeline: sumfw.Pipeline, whole: sumfw.Timeline, last: bool = False
) -> sumfw.Timeline:
    """Return `whole` with as many of its first, or `last`, summaries as fit, and count the rest."""
    if pipeline.fits(whole):
        return whole
    step = -1 if last else 1
    ordered = whole.summaries[::step]

    def keep(count: int) -> sumfw.Timeline:
        passed_over = {**whole.passed_over, Mark.MORE: sum(s.has_news for s in ordered[count:])}
        return attrs.evolve(whole, summaries=ordered[:count][::step], passed_over=passed_over)

    too_many = bisect_left(range(len(ordered)), True, key=lambda n: not pipeline.fits(keep(n)))
    if not too_many:
        limit, unit = pipeline.budget.limit, pipeline.budget.unit
        raise sumfw.UserError(f"the shortest output does not fit in {limit} {unit}; raise --{unit}")
    return keep(too_many - 1)


def _find_returning_states(found: Sequence[Arrival], memory: Memory) -> set[int]:
    """Return the `id()` of each short, undated copy of a told document that is news again.

    That is so if the filters let it through because of something that was told since. If that is
    among `found` too, then old results were merely fetched again.
    """
    stored = memory.documents
    copies = [
        document
        for document, identities in (arrival[:2] for arrival in found)
        if not document.date and count_words(document.text) <= STATUS_WORDS
        if stored.find_copies(document) and not any(map(stored.list_named, identities))
    ]
    if not copies:
        return set()
    memory.refresh()
    told = [s for s in memory.pipeline.analyse(copies) if memory.history.find_copy(s)]
    verdicts = memory.pipeline.context(told, memory.history.recall(told)).screening.verdicts
    fetched = {hash_text(arrival.document.text) for arrival in found}
    return {
        id(sentence.document)
        for sentence, verdict in verdicts.items()
        if verdict.kind in ("new", "changed") and verdict.evidence
        if hash_text(verdict.evidence[0].document.text) not in fetched
    }
