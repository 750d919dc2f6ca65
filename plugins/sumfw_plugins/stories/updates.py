"""Summarize what a history has not seen, and record it."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import attrs

import sumfw

from .batch import Batch
from .glimpses import with_glimpses
from .history import History
from .identity import unseen
from .ledger import Ledger
from .shelf import Arrival

NO_DOCUMENT = "nothing new: no document was added or edited"


def update(
    found: Iterable[Arrival], ledger: Ledger, history: History, *, may_wait: bool = False
) -> sumfw.Summary:
    """What is new in `found`. Its diagnostics count the `documents` that are now read.

    If it `may_wait`, news that the limit hides altogether stays `unread`.
    """
    arrivals = unseen(found, history.shelf)
    if not arrivals:
        return empty(history, NO_DOCUMENT)
    history.refresh()
    batch = Batch.of(arrivals, history)
    summary = first_page(batch)
    if may_wait and summary.tally["more"] and not summary.has_news:
        return with_counts(summary, unread=len(arrivals), documents=0)
    ledger.record(summary, history.shelf, batch.arrivals)
    history.add(batch.arrivals, batch.new)
    return summary


def first_page(batch: Batch) -> sumfw.Summary:
    context = batch.context()
    summary, held = batch.page(context), len(batch.edits) - len(batch.clear_edits)
    summary = with_glimpses(summary, context, batch.edited)
    if held and summary.reason and not (summary.held_back or summary.tally["more"]):
        summary = attrs.evolve(summary, reason="no edit is clearly news")  # No tally has removals.
    documents, edited, off_topic = len(batch.arrivals), len(batch.edited), _off_topic(context)
    return with_counts(
        summary, documents=documents, edited=edited, off_topic=off_topic, held_edits=held
    )


def empty(history: History, reason: str) -> sumfw.Summary:
    return sumfw.Summary((), reason=reason, pipeline=history.pipeline.config)


def counts_of(summary: sumfw.Summary) -> Counter[str]:
    """What an update did with documents and edits: "story" in its diagnostics."""
    return Counter(summary.diagnostics.get("story", {}))


def with_counts(summary: sumfw.Summary, **counts: int) -> sumfw.Summary:
    story = {name: count for name, count in {**counts_of(summary), **counts}.items() if count}
    return attrs.evolve(summary, diagnostics={**summary.diagnostics, "story": story})


def _off_topic(context: sumfw.Context) -> int:
    """The number of documents that were passed over whole."""
    off = {s for s, why in context.screening.excluded.items() if why.kind == "off_topic"}
    documents = groupby(context.new, key=lambda sentence: id(sentence.document))
    return sum(off.issuperset(sentences) for _, sentences in documents)
