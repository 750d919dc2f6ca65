"""Summarize what a history has not seen, and record it."""

from collections.abc import Iterable
from itertools import groupby

import attrs

import sumfw

from .batch import Batch
from .history import History
from .identity import unseen
from .ledger import Ledger
from .shelf import Arrival

NO_DOCUMENT = "nothing new: no document was added or edited"


def update(
    found: Iterable[Arrival], ledger: Ledger, history: History, *, may_wait: bool = False
) -> sumfw.Summary:
    """What is new in `found`. Its diagnostics count the `documents` that are now read.

    If it `may_wait`, news that the limit hides altogether stays unread.
    """
    arrivals = unseen(found, history.shelf)
    if not arrivals:
        return counted(empty(history, NO_DOCUMENT), 0)
    history.refresh()
    batch = Batch.of(arrivals, history)
    context = batch.context()
    summary = batch.page(context, [edit for edit in batch.edits if not edit.pick.mark])
    if may_wait and context.eligible and not has_news(summary):
        return summary
    ledger.record(summary, history.shelf, batch.arrivals)
    history.add(batch.arrivals, batch.new)
    held = sum(bool(edit.pick.mark) for edit in batch.edits)
    return counted(summary, len(arrivals), off_topic=_off_topic(context), held_edits=held)


def has_news(summary: sumfw.Summary) -> bool:
    return bool(summary.sentences or summary.removed)


def empty(history: History, reason: str) -> sumfw.Summary:
    return sumfw.Summary((), reason=reason, pipeline=history.pipeline.config)


def counted(summary: sumfw.Summary, documents: int, **counts: int) -> sumfw.Summary:
    """`summary` with more facts under "story" in its diagnostics."""
    story = {**summary.diagnostics.get("story", {}), "documents": documents}
    story |= {name: count for name, count in counts.items() if count}
    return attrs.evolve(summary, diagnostics={**summary.diagnostics, "story": story})


def _off_topic(context: sumfw.Context) -> int:
    """The number of documents that were passed over whole."""
    off = {s for s, why in context.screening.excluded.items() if why.kind == "off_topic"}
    documents = groupby(context.new, key=lambda sentence: id(sentence.document))
    return sum(off.issuperset(sentences) for _, sentences in documents)
