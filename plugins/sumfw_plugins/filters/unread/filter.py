"""The filter: it has new sentences judged against the read ones, and against one another."""

from collections.abc import Container, Iterable, Mapping, Sequence, Set
from typing import Any

import attrs

import sumfw
from sumfw import Case, Context, Exclusion, Mark, Sentence, Verdict
from sumfw.toolkit.types import Config, Inputs

from .search import Search
from .states import find_reversals, is_status, name_other_things

REASONS = {"repeat": "already read", "retold": "a retelling of what was read"}


@attrs.frozen
class Unread:
    """Keep out what the judge finds repeated or retold, and mark what changes a read fact.

    Each new sentence is judged against the read ones that hold most of its terms. New sentences
    that tell one fact conflict; if they differ in it, the later report outdates the earlier.
    A state is told only with its later reversal, and a state that returns is news again.

    >>> summary = sumfw.summarize("The toll rose to 40.", read="The toll rose to 12.")
    >>> summary.sentences[0].was
    'The toll rose to 12.'

    It costs three neighbour searches, and one call of the judge.
    """

    changed: float = sumfw.option(
        0.65,
        "The share of words that a changed sentence has of the old, unless a figure changes.",
        minimum=0.5,
        maximum=1,
    )
    conflict: float = sumfw.option(
        0.75,
        "The share of words at which two new sentences that differ in a fact conflict.",
        minimum=0.5,
        maximum=1,
    )

    def screen(self, context: Context) -> sumfw.Screening:
        earlier = context.screening.excluded
        new = [s for s in context.new if s not in earlier or earlier[s].soft]
        if not new:
            return sumfw.Screening()
        search = Search(new, context.history)
        asked = sorted(_sort_by_importance(new, context.query), key=earlier.__contains__)
        language = context.language
        cases = [Case(s, read, language) for s in asked if (read := _choose_read(s, search))]
        # With no limit there is room for both, and an author who writes two alike means both.
        near = search.find_near_pairs()
        pairs = [(a, b) for a, b in near if context.limited or a.document is not b.document]
        # The shorter of two may retell the longer, which adds to it.
        rivals = (sorted((b, a), key=lambda s: len(s.terms)) for a, b in pairs)
        found = context.judge([*cases, *(Case(a, (b,), language) for a, b in rivals)])

        judged = {verdict.sentence: verdict for verdict in found[: len(cases)]}
        verdicts = {s: self._settle(judged.get(s) or Verdict(s, "new"), search) for s in new}
        verdicts |= _find_returns(verdicts, search, context.history)
        known = {s for s, verdict in verdicts.items() if verdict.kind in REASONS}

        judged_pairs = zip(pairs, found[len(cases) :], strict=True)
        conflicts, outdated = self._compare_new(judged_pairs, known, earlier, search)

        # Whoever is told a state must be told its reversal, even one that they have read before.
        states = [s for s in new if s not in outdated and (s not in known or is_status(s))]
        reversals = {s: later for s, later in find_reversals(states).items() if s not in known}
        verdicts |= {s: Verdict(s, "new") for s in known.intersection(reversals.values())}
        changed = {s: v.evidence[0] for s, v in verdicts.items() if v.kind == "changed"}
        excluded = outdated | {
            s: Exclusion(REASONS[v.kind], v.evidence[0], kind=v.kind)
            for s, v in verdicts.items()
            if v.kind in REASONS
        }
        leans = _bind(reversals, context.screening.leans)
        return sumfw.Screening(excluded, changed, conflicts, verdicts, leans)

    def _compare_new(
        self,
        judged: Iterable[tuple[tuple[Sentence, Sentence], Verdict]],
        known: Set[Sentence],
        faulty: Container[Sentence],
        search: Search,
    ) -> tuple[list[list[Sentence]], dict[Sentence, Exclusion]]:
        """Return the groups that tell one fact and the outdated, given verdicts on new pairs."""
        conflicts, outdated = [], {}
        for (old, later), verdict in judged:
            is_change = verdict.kind == "changed" and _measure_share(verdict) >= self.conflict
            # Two undated or simultaneous claims that differ in words are two facts.
            is_one_fact = verdict.kind in REASONS or (is_change and _has_figure(verdict))
            if is_one_fact and known.isdisjoint((old, later)):
                conflicts.append(search.copies[old.text] + search.copies[later.text])
            can_replace = is_change and (later in known or later not in faulty)
            if can_replace and _outdates(later, old, verdict, later in known):
                why = Exclusion("out of date", later, kind=Mark.OUTDATED)
                outdated.update(dict.fromkeys(search.copies[old.text], why))
        return conflicts, outdated

    def _settle(self, verdict: Verdict, search: Search) -> Verdict:
        """Return the verdict that stands, given the dates and whether the very text was read."""
        sentence, is_change = verdict.sentence, verdict.kind == "changed"
        if copy := search.read_copy.get(sentence.text):
            # A state can change back. An old figure that returns is a reprint, in dated news.
            is_polled = is_status(sentence) and not sentence.document.date
            if not is_change or (_has_figure(verdict) and not is_polled):
                return Verdict(sentence, "repeat", 1.0, (copy,))
        if is_change:
            old = verdict.evidence[0]
            distant = _measure_share(verdict) < self.changed and not _has_figure(verdict)
            # Neither a late report nor the rest of the same report is a change.
            if distant or _predates(sentence, old) or sentence.document == old.document:
                return verdict._replace(kind="new", difference=())
        return verdict


def compare(
    new: Inputs, *, read: Inputs = (), config: Config = None, **settings: Any
) -> list[sumfw.Verdict]:
    """Return a verdict on each sentence of `new`, in order, given `read`.

    The inputs, `config` and `settings` are those of `summarize`.

    >>> verdicts = compare("The dam held. The road is shut.", read="The dam held.")
    >>> [verdict.kind for verdict in verdicts]
    ['repeat', 'new']
    """
    pipeline = sumfw.Pipeline(config, **settings)
    own = [each for each in pipeline.filters if isinstance(each, Unread)]
    task = sumfw.Task(pipeline.documents(new), pipeline.documents(read))
    pipeline = pipeline.replace(filters=own or ["unread"]).for_task(task)
    sentences, history = pipeline.analyse(task.documents), pipeline.analyse(task.history)
    verdicts = pipeline.context(sentences, history).screening.verdicts
    return [verdicts[sentence] for sentence in sentences]


def _sort_by_importance(new: Iterable[Sentence], query: Sentence | None) -> list[Sentence]:
    """Return first those with most terms of the query, and of those the earliest in their text."""
    asked = set(query.terms if query else ())
    return sorted(new, key=lambda s: (-len(asked.intersection(s.terms)), s.position))


def _find_returns(
    verdicts: Mapping[Sentence, Verdict], search: Search, history: Sequence[Sentence]
) -> dict[Sentence, Verdict]:
    """Return a verdict of new for each known state that the reader last saw overturned."""
    twins = {s: v.evidence[0] for s, v in verdicts.items() if v.kind in REASONS}
    twins = {s: twin for s, twin in twins.items() if is_status(twin) or not twin.position}
    since = history[min(map(search.place.__getitem__, twins.values()), default=len(history)) :]
    reversals = find_reversals([s for s in since if is_status(s) or not s.position])
    return {
        s: Verdict(s, "new", 0.0, (last,))
        for s, twin in twins.items()
        if (last := reversals.get(twin)) and last not in reversals
        if search.lies_between(twin, last, s) and not name_other_things(twin, last)
    }


def _choose_read(sentence: Sentence, search: Search) -> tuple[Sentence, ...]:
    """Return what to judge it against. If its text was read, only a later report makes it news."""
    near = search.nearest.get(sentence.text, ())
    copy = search.read_copy.get(sentence.text)
    return tuple(old for old in near if search.lies_between(copy, old, sentence)) if copy else near


def _outdates(later: Sentence, old: Sentence, change: Verdict, is_known: bool) -> bool:
    """Return whether `later` has the last word over a sentence that it changes."""
    if is_known:  # An old figure that returns is a reprint, but a state can change back.
        return _predates(old, later) and not _has_figure(change)
    # Where the dates cannot tell, the figure that was given last wins.
    return _predates(old, later) or (
        old.document is not later.document
        and old.document.date == later.document.date
        and _has_figure(change)
    )


def _bind(
    reversals: Mapping[Sentence, Sentence], earlier: Mapping[Sentence, Sentence]
) -> dict[Sentence, Sentence]:
    """Return the leans by which each state is chosen only with its reversal.

    A sentence leans on one other at most, so a new lean starts where the `earlier` ones end.
    """
    leans: dict[Sentence, Sentence] = {}
    onward = dict(earlier)  # A step along the leans, or a shortcut to their end.

    def find_end(sentence: Sentence) -> Sentence:
        seen = set()
        while sentence not in seen:
            seen.add(sentence)
            sentence = onward.get(sentence, sentence)
        onward.update(dict.fromkeys(seen, sentence))
        return sentence

    for state, reversal in reversals.items():
        if (end := find_end(state)) is not find_end(reversal):
            leans[end] = onward[end] = reversal
    return leans


def _measure_share(verdict: Verdict) -> float:
    """Return the words that a sentence shares with its evidence, over their mean number."""
    a, b = set(verdict.sentence.stems), set(verdict.evidence[0].stems)
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def _has_figure(change: Verdict) -> bool:
    """Return whether a figure is among the words that changed."""
    differing = set(change.sentence.tokens) ^ set(change.evidence[0].tokens)
    words = map("".join, change.difference) if change.difference else differing
    return any(map(str.isdigit, "".join(words)))


def _predates(a: Sentence, b: Sentence) -> bool:
    return a.document.predates(b.document)
