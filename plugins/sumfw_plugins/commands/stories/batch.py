"""The documents of one update, and one page about them: edits exactly, the rest by the judge."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import attrs

import sumfw

from .edits import Edit, edits_of, fitting
from .history import History, key
from .shelf import Arrival

Exclusions = Mapping[sumfw.Sentence, sumfw.Exclusion]

LATER = sumfw.Exclusion("left for later", kind="more")
REPEAT = sumfw.Exclusion("already read", kind="repeat")


@attrs.frozen
class Batch:
    pipeline: sumfw.Pipeline
    arrivals: Sequence[Arrival]
    new: Sequence[sumfw.Sentence]
    read: Sequence[sumfw.Sentence]
    edits: Sequence[Edit]
    """Those that matter most come first."""

    @classmethod
    def of(
        cls, arrivals: Sequence[Arrival], history: History, since: sumfw.Document | None = None
    ) -> "Batch":
        """A batch that is on the shelf already is given what came before the document `since`.

        A document that was replaced by an unrelated one has no edits, and is simply new.
        """
        pipeline, documents = history.pipeline, [arrival.document for arrival in arrivals]
        new = pipeline.analyse(documents)
        read = history.bearing_on(new, since, arrivals[0].thread)
        settled, edits = [], []
        for arrival in arrivals:
            own, unrelated = edits_of(arrival, pipeline)
            if unrelated and not (own and (since or _goes_back(arrival, new, history))):
                arrival, own = arrival._replace(previous=None), []
            settled.append(arrival)
            edits += _on_topic(own, pipeline, _sentences_of(arrival, new), read) if own else []
        return cls(pipeline, settled, new, read, sorted(edits, key=lambda edit: -edit.pick.score))

    def context(
        self, shown: Sequence[sumfw.Sentence] = (), barred: Exclusions | None = None
    ) -> sumfw.Context:
        """The context in which `shown` were read too. The edited documents only give evidence."""
        pipeline = self.pipeline
        if pipeline.config.get("all") and _STRICT in pipeline.config["filters"]:
            pipeline = pipeline.replace("filters.wellformed.strict=false")
        first = _Exclude({**self._edited(), **(barred or {})})
        pipeline = pipeline.replace(filters=[first, *pipeline.filters, _Copies()])
        return pipeline.context(self.new, [*self.read, *map(attrs.evolve, shown)])

    def page(self, context: sumfw.Context, edits: Sequence[Edit]) -> sumfw.Summary:
        """The best of `context` and of `edits` within the limit. Neither crowds the other out."""
        budget = self.pipeline.budget
        if not edits:
            return self.with_edits(self.pipeline.select(context), [], edits)
        chosen = fitting(edits, budget, (budget.limit + 1) // 2 if context.eligible else 0)
        room = budget.limit - sum(edit.cost(budget) for edit in chosen)
        if self.pipeline.config.get("all"):
            news = self.pipeline.select(context)
        elif room:
            news = self.pipeline.replace(**{budget.unit: room}).select(context)
        else:
            news = self.showing(context, [])
        room -= news.words if budget.unit == "words" else len(news.sentences)
        taken = set(chosen)
        chosen += fitting([edit for edit in edits if edit not in taken], budget, room)
        return self.with_edits(news, chosen or ([] if news.sentences else edits[:1]), edits)

    def showing(self, context: sumfw.Context, chosen: Collection[sumfw.Sentence]) -> sumfw.Summary:
        """The summary of exactly `chosen`, whatever the filters and the limit."""
        excluded = {**dict.fromkeys(context.eligible, LATER), **context.screening.excluded}
        rest = {sentence: why for sentence, why in excluded.items() if sentence not in chosen}
        screening = attrs.evolve(context.screening, excluded=rest, conflicts=())
        return self.pipeline.replace(all=True).select(attrs.evolve(context, screening=screening))

    def with_edits(
        self, news: sumfw.Summary, chosen: Sequence[Edit], among: Sequence[Edit]
    ) -> sumfw.Summary:
        """`news`, with the edits that were `chosen` from those still to be shown."""
        edited = {id(arrival.document) for arrival in self.arrivals if arrival.previous}
        news = attrs.evolve(news, pipeline=self.pipeline.config)
        if not edited:
            return news
        picks = [edit.pick for edit in chosen if not edit.removed]
        tally, fates = dict(news.tally), self._edited()
        for sentence in behind(picks, self.new):
            tally[fates[sentence].kind] -= 1
            tally["shown"] += 1
        return attrs.evolve(
            news,
            sentences=(*news.sentences, *sorted(picks, key=self._place)),
            removed=tuple(edit.pick for edit in chosen if edit.removed),
            reason=None if chosen else news.reason,
            tally=tally,
            headlines=tuple(each for each in news.headlines if id(each) not in edited),
            diagnostics={**news.diagnostics, "diff": {"more": len(among) - len(chosen)}},
        )

    def _place(self, pick: sumfw.Pick) -> tuple[int, int]:
        return [each.document for each in self.arrivals].index(pick.document), pick.start

    def _edited(self) -> dict[sumfw.Sentence, sumfw.Exclusion]:
        """What becomes of each sentence of the edited documents, unless this page shows it."""
        edited = (arrival for arrival in self.arrivals if arrival.previous)
        fates = dict.fromkeys(chain(*(_sentences_of(each, self.new) for each in edited)), REPEAT)
        for mark in {edit.pick.mark for edit in self.edits}:
            fate = sumfw.Exclusion(mark, kind=mark.replace(" ", "_")) if mark else LATER
            picks = [pick for pick, removed in self.edits if pick.mark == mark and not removed]
            fates |= dict.fromkeys(behind(picks, fates), fate)
        return fates


_STRICT = {"name": "wellformed", "strict": True}


def behind(picks: Sequence[sumfw.Pick], among: Iterable[sumfw.Sentence]) -> list[sumfw.Sentence]:
    """The sentences that `picks` show, though they were cut short or are now split otherwise."""
    covered: dict[int, bytearray] = {}
    for pick in picks:
        own = covered.setdefault(id(pick.document), bytearray(len(pick.document.text)))
        own[pick.start : pick.end] = b"\1" * (pick.end - pick.start)
    return [s for s in among if any(covered.get(id(s.document), b"")[s.start : s.end])]


def _sentences_of(arrival: Arrival, among: Iterable[sumfw.Sentence]) -> list[sumfw.Sentence]:
    return [sentence for sentence in among if sentence.document is arrival.document]


def _goes_back(arrival: Arrival, new: Iterable[sumfw.Sentence], history: History) -> bool:
    """Whether a page says mostly what it once did, as "all is well" does after an outage."""
    copies = [*map(history.copy_of, _sentences_of(arrival, new))]
    own = [c for c in copies if c and history.shelf.was_under(c.document, arrival.identities)]
    return 2 * len(own) >= len(copies)


def _on_topic(
    edits: list[Edit],
    pipeline: sumfw.Pipeline,
    sentences: Sequence[sumfw.Sentence],
    read: Sequence[sumfw.Sentence],
) -> list[Edit]:
    """The edits to a document are held back, if the filters find all of it off topic."""
    if not pipeline.query or not sentences:
        return edits
    excluded = pipeline.context(sentences, read).screening.excluded
    if all(s in excluded and excluded[s].kind == "off_topic" for s in sentences):
        return [edit.marked("off topic") for edit in edits]
    return edits


@attrs.frozen
class _Exclude:
    """A filter that knows its answer."""

    excluded: Exclusions

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        return sumfw.Screening(self.excluded)


class _Copies:
    """Whatever the other filters, a read sentence is not shown again unless it changes a fact."""

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        read, changed = {key(s): s for s in context.history}, context.screening.changed
        again = (s for s in context.new if key(s) in read and s not in changed)
        return sumfw.Screening({s: attrs.evolve(REPEAT, like=read[key(s)]) for s in again})
