"""A story's memory, which keeps what the reader was told apart from what was only seen.

Only a told sentence can make a later one a repeat, a retelling or a change. A seen document serves
to know its copies and versions, and to be searched. Its unshown sentences wait for `--more`.
"""

import datetime
import json
from collections.abc import Iterable, Sequence, Set
from itertools import groupby
from typing import NamedTuple

import attrs

import sumfw
from sumfw.toolkit.results import StorySummary

from ..rules import Rules, hide_muted
from ..storage.database import Connection
from ..storage.documents import Arrival
from ..storage.history import History, make_key
from ..storage.search import add_seen
from ..storage.updates import Update, Updates


class Draft(NamedTuple):
    """An update, or a further page of one, that is ready to be recorded."""

    summary: StorySummary
    arrivals: Sequence[Arrival]
    """The documents to store. A further page has none."""
    seen: Sequence[sumfw.Sentence]
    """The sentences of those documents."""
    told: Sequence[sumfw.Sentence] = ()
    waiting: Set[bytes] = frozenset()
    """The keys of the sentences and edits that `--more` has yet to show."""
    muted: Set[bytes] = frozenset()
    continues: Update | None = None
    passed_over: str | None = None
    """For a story that its digest only counts: why."""


class Memory:
    """A story's database within one transaction, and the pipeline and the rules to use on it.

    `failures` are what this run could not read. The updates of a temporary memory get no time, so
    that equal input gives equal output.
    """

    def __init__(
        self,
        db: Connection,
        pipeline: sumfw.Pipeline,
        rules: Rules,
        failures: tuple[sumfw.Failure, ...] = (),
        is_temporary: bool = False,
    ) -> None:
        self.db, self.pipeline, self.rules, self.failures = db, pipeline, rules, failures
        self.updates, self._is_temporary = Updates(db), is_temporary
        self.documents, self.history = self.updates.documents, History(db, self.updates.documents)

    def record(self, drafts: Iterable[Draft]) -> list[StorySummary]:
        """Store the drafts of one run, and return those of their summaries that are to be shown."""
        run, summaries = None, []
        for draft in drafts:
            first = draft.continues
            in_full = bool(self.rules.read_in_full) and not first
            update = self.updates.start(run, first and first.id, draft.passed_over, in_full)
            run, first = update.run, first or update
            self.documents.add(draft.arrivals, update.id)
            self.updates.finish(update.id, draft.summary)
            self._add_seen(draft.seen)
            told = self._add_told(update, draft)
            self.updates.end_waiting((make_key(sentence.text) for sentence in told), update.id)
            if not first.read_in_full:
                self.updates.set_waiting(first.id, draft.waiting, draft.muted)
            if not draft.passed_over:
                summaries.append(self._describe(draft, update))
        self.updates.delete_undone()
        return summaries

    def refresh(self) -> None:
        """Analyse all documents again, if another release, language or preprocessor did it."""
        config, analyse = self.pipeline.config, self.pipeline.analyse
        analysis = json.dumps([sumfw.__version__, config["language"], config["preprocessor"]])
        if not self.db.find_value("SELECT analysis IS NOT ? FROM story", analysis):
            return
        for table in "seen", "told", "postings":
            self.db.execute(f"DELETE FROM {table}")
        for update in self.updates.list_all():
            summary = self.updates.load(update.id)
            arrivals = self.documents.list_arrivals(update.id)
            self._add_seen(seen := analyse(arrival.document for arrival in arrivals))
            told = find_told(summary, analyse(summary.sources))
            self._add_told(update, Draft(summary, arrivals, seen, told))
        self._add_seen(analyse(arrival.document for arrival in self.updates.list_undone()))
        self.db.execute("UPDATE story SET analysis = ?", [analysis])

    def _describe(self, draft: Draft, update: Update) -> StorySummary:
        """Return the draft's summary as it is shown, with what was recorded and when."""
        summary = hide_muted(draft.summary, self.rules.mute, self.pipeline)
        if count := len(draft.arrivals):
            edited = sum(bool(arrival.previous) for arrival in draft.arrivals)
            read = count if update.read_in_full else 0
            summary = replace_counts(summary, documents=count, edited=edited, read=read)
        if self._is_temporary:
            return summary
        time = datetime.datetime.fromisoformat(update.time)
        return attrs.evolve(summary, recorded=time, serial=update.id)

    def _add_told(self, update: Update, draft: Draft) -> Sequence[sumfw.Sentence]:
        """Add the sentences that count as told to the history, and return them."""
        shown = {make_key(sentence.text) for sentence in draft.told}
        edited = {arrival.document for arrival in draft.arrivals if arrival.previous}

        def is_told_anew(sentence: sumfw.Sentence) -> bool:
            """Return False for an unshown copy, unless it is dated later and in no edited page."""
            if make_key(sentence.text) in shown or not (copy := self.history.find_copy(sentence)):
                return True
            return sentence.document not in edited and copy.document.predates(sentence.document)

        told = [*filter(is_told_anew, draft.seen)] if update.read_in_full else draft.told
        self.history.add(told, update.id)
        return told

    def _add_seen(self, sentences: Sequence[sumfw.Sentence]) -> None:
        if self._is_temporary:  # Nobody can search it.
            return
        runs = [[*run] for _, run in groupby(sentences, key=lambda s: s.document)]
        languages = self.pipeline.languages([run[0].document for run in runs])
        for run, language in zip(runs, languages, strict=True):
            add_seen(self.db, run, self.documents.get_number(run[0].document), language)


def replace_counts(summary: StorySummary, **counts: int) -> StorySummary:
    """Return `summary` with other `counts`, which its diagnostics report too."""
    changed = summary.counts._replace(**counts)
    report = {name: count for name, count in changed._asdict().items() if count}
    diagnostics = {**summary.diagnostics, "story": report}
    return attrs.evolve(summary, counts=changed, diagnostics=diagnostics)


def find_told(summary: StorySummary, among: Sequence[sumfw.Sentence]) -> list[sumfw.Sentence]:
    """Return the sentences that `summary` tells. One that `--truncate` cut is yet to be told."""
    picks = summary.sentences
    if summary.pipeline.get("truncate"):
        ends = {(s.document, s.start): s.end for s in among}
        picks = tuple(p for p in picks if p.end >= ends.get((p.document, p.start), 0))
    return find_covered(picks, among)


def find_covered(
    picks: Sequence[sumfw.Pick], among: Iterable[sumfw.Sentence]
) -> list[sumfw.Sentence]:
    """Return the sentences that `picks` show, wholly or in part."""
    # By `id()`, since a page that went back equals its earlier version.
    documents = {id(pick.document): pick.document for pick in picks}
    covered = {at: bytearray(len(document.text)) for at, document in documents.items()}
    for pick in picks:
        covered[id(pick.document)][pick.start : pick.end] = b"\1" * (pick.end - pick.start)
    return [s for s in among if 1 in covered.get(id(s.document), b"")[s.start : s.end]]
