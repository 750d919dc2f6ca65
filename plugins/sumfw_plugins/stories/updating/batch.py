"""The documents of one update, with all that the story knows about them."""

from collections.abc import Iterable, Mapping, Sequence, Set

import attrs

import sumfw
from sumfw import Change, Mark
from sumfw.toolkit.words import make_sentence

from ..rules import MUTED, Phrases
from ..storage.documents import Arrival
from ..storage.history import make_key
from ..watching.edits import choose_previous, find_edits, list_newest_entries, mark_edit
from .memory import Memory, find_covered

Exclusions = Mapping[sumfw.Sentence, sumfw.Exclusion]

LATER = sumfw.Exclusion("left for later", kind=Mark.MORE)
REPEAT = sumfw.Exclusion("already read", kind=Mark.REPEAT)
_MUTED = sumfw.Exclusion(MUTED, kind=MUTED)


@attrs.frozen
class Batch:
    """All that is needed to summarize some arrivals, without the database."""

    arrivals: Sequence[Arrival]
    new: Sequence[sumfw.Sentence]
    told: Sequence[sumfw.Sentence]
    """The part of the history that bears on `new`, in the order told."""
    versions: Mapping[sumfw.Document, sumfw.Document]
    """Each new version that is told by its edits, with its article."""
    in_versions: Set[sumfw.Sentence]
    edits: Sequence[Change]
    """Those that matter most come first."""
    prefer: Phrases
    preferred: Set[sumfw.Sentence]
    muted: Set[sumfw.Sentence]
    unmuted: Sequence[sumfw.Document]
    """The articles that may be named."""
    continues: bool
    """In a digest: whether the reader has met the story before."""
    barred: Exclusions = attrs.Factory(dict)
    """For a further page: the sentences that were shown, or that their document has dropped."""

    def screen(self, pipeline: sumfw.Pipeline, *last: sumfw.Filter) -> sumfw.Context:
        """Return the filtered context. No sentence of an edited document is eligible in it."""
        fates = {s: _MUTED for s in self.new if s in self.muted}
        fates |= {s: REPEAT for s in self.new if s in self.in_versions}
        for mark in dict.fromkeys(edit.pick.mark for edit in self.edits):
            picks = [pick for pick, removed in self.edits if pick.mark == mark and not removed]
            fate = sumfw.Exclusion(mark, kind=mark) if mark else LATER
            fates |= dict.fromkeys(find_covered(picks, self.new), fate)
        filters = [_Exclude({**fates, **self.barred}), *pipeline.filters, _Copies(), *last]
        return pipeline.replace(filters=filters).context(self.new, self.told)


def gather(arrivals: Iterable[Arrival], memory: Memory) -> Batch:
    """Return the batch of `arrivals`. Its history lacks what was told of these very documents."""
    pipeline, stored, rules = memory.pipeline, memory.documents, memory.rules
    arrivals, versions, own_edits = zip(*(_compare(a, memory) for a in arrivals), strict=True)
    articles, thread = [arrival.document for arrival in arrivals], arrivals[0].thread
    pairs = [*zip(versions, articles, strict=True)]
    new = pipeline.analyse(version or article for version, article in pairs)
    asked = [*new, query] if (query := pipeline.query) else new
    held = [stored.get_number(article) for article in articles if stored.holds(article)]
    told = memory.history.recall(asked, thread, without=held)

    mute, prefer = (Phrases(texts, pipeline, articles) for texts in (rules.mute, rules.prefer))
    unmuted = [article for article in articles if not mute.match_document(article)]
    if thread is not None and _is_muted_story(articles, new, mute):
        unmuted = []
    muted = mute.find_among(new) if unmuted else set(new)
    # What is muted may not be quoted as known, and another outlet's report of it is news.
    hidden = mute.find_among(told)
    edits = [
        mark_edit(edit, MUTED) if not unmuted or mute.match_pick(edit.pick) else edit
        for own in own_edits
        for edit in own
    ]
    version_ids = {*map(id, versions)}  # A page that went back equals its earlier version.
    earlier = (d for d in (stored.list_thread(thread) if thread else ()) if d not in articles)
    return Batch(
        arrivals,
        new,
        told=[sentence for sentence in told if sentence not in hidden],
        versions={version: article for version, article in pairs if version},
        in_versions={sentence for sentence in new if id(sentence.document) in version_ids},
        edits=sorted(edits, key=lambda edit: (not prefer.match_pick(edit.pick), -edit.pick.score)),
        prefer=prefer,
        preferred=prefer.find_among(new) - muted,
        muted=muted,
        unmuted=unmuted,
        continues=not all(map(mute.match_document, earlier)),
    )


def _compare(
    arrival: Arrival, memory: Memory
) -> tuple[Arrival, sumfw.Document | None, list[Change]]:
    """Return `arrival` with its best `previous`, any version that is told as edits, and those."""
    pipeline, stored = memory.pipeline, memory.documents
    if arrival.previous and stored.holds(arrival.document):
        edits, _ = find_edits(arrival, stored, pipeline)
    else:
        arrival, edits = choose_previous(arrival, stored, pipeline)
    versions = (
        stored.pair_versions(arrival) if arrival.previous else (arrival.whole or arrival.document,)
    )
    if not (arrival.previous or (edits := list_newest_entries(versions[-1], pipeline))):
        return arrival, None, []
    if edits and _is_off_topic(versions, pipeline):
        edits = [mark_edit(edit, Mark.OFF_TOPIC) for edit in edits]
    return arrival, versions[-1], edits


def _is_muted_story(
    articles: Sequence[sumfw.Document], new: Sequence[sumfw.Sentence], mute: Phrases
) -> bool:
    """Return whether half of the unmuted outlets' articles open with muted words."""
    leads = {s.document.id: s.text for s in new if s.position == 0}
    articles = [article for article in articles if not mute.match_source(article)]
    return 2 * sum(mute.are_in(a, a.title, leads.get(a.id)) for a in articles) >= len(articles)


def _is_off_topic(versions: Sequence[sumfw.Document], pipeline: sumfw.Pipeline) -> bool:
    """Return whether neither version has a word of the query, and a filter finds them off topic."""
    if not (query := pipeline.query):
        return False
    [language] = pipeline.languages(versions[-1:])
    texts = query.text, " ".join(f"{version.title or ''} {version.text}" for version in versions)
    asked, words = (make_sentence(sumfw.Document(t), 0, len(t), 0, language) for t in texts)
    if not {*words.stems}.isdisjoint(asked.terms):
        return False
    sentences = pipeline.analyse(versions)
    # With a sentence left to choose, the pipeline would warn that none matches the query.
    filters = [*pipeline.filters, _Exclude(dict.fromkeys(sentences, LATER))]
    excluded = pipeline.replace(filters=filters).context(sentences).screening.excluded
    return any(why.kind == Mark.OFF_TOPIC for why in excluded.values())


@attrs.frozen
class _Exclude:
    """A filter that excludes the sentences it was made with."""

    excluded: Exclusions

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        return sumfw.Screening(self.excluded)


class _Copies:
    """A filter by which a told sentence is not shown again, even where no other has judged it."""

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        told, verdicts = {make_key(s.text): s for s in context.history}, context.screening.verdicts
        copies = {s: told.get(make_key(s.text)) for s in context.new if s not in verdicts}
        return sumfw.Screening({s: attrs.evolve(REPEAT, like=c) for s, c in copies.items() if c})
