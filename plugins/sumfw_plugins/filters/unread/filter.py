"""The filter: it has new sentences judged against the read ones, and against one another."""

from collections.abc import Iterator, Mapping

import attrs

import sumfw
from sumfw import Case, Exclusion, Sentence, Verdict

from .search import Copies, Search

REASONS = {"repeat": "already read", "retold": "a retelling of what was read"}


@attrs.frozen
class Unread:
    """Keep out what the judge finds repeated or retold, and mark what changes a read fact.

    Each new sentence is judged against the read ones that hold most of its terms. New sentences
    that tell one fact conflict; if they differ in it, the later report outdates the earlier.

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

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        earlier = context.screening.excluded
        new = [s for s in context.new if s not in earlier or earlier[s].soft]
        if not new:
            return sumfw.Screening()
        search = Search(new, context.history)
        by_promise = sorted(search.by_promise(context.query), key=earlier.__contains__)
        cases = [Case(s, read, context.language) for s in by_promise if (read := _asked(s, search))]
        pairs = search.near_pairs()
        # The shorter of two may retell the longer, which adds to it.
        rivals = (sorted((b[-1], a[-1]), key=lambda s: len(s.terms)) for a, b in pairs)
        found = context.judge([*cases, *(Case(a, (b,), context.language) for a, b in rivals)])

        judged = {verdict.sentence: verdict for verdict in found[: len(cases)]}
        verdicts = {s: self._settled(judged.get(s) or Verdict(s, "new"), search) for s in new}
        changed = {s: v.evidence[0] for s, v in verdicts.items() if v.kind == "changed"}
        excluded = {
            s: Exclusion(REASONS[v.kind], v.evidence[0], kind=v.kind)
            for s, v in verdicts.items()
            if v.kind in REASONS
        }
        conflicts = [group for group in search.copies if len(group) > 1]
        outdated: dict[Sentence, Exclusion] = {}
        for (a, b), verdict in zip(pairs, found[len(cases) :], strict=True):
            if verdict.kind == "new" or (
                verdict.kind == "changed" and _share(verdict) < self.conflict
            ):
                continue
            # Two undated or simultaneous claims that differ in words are two facts.
            one_fact = verdict.kind != "changed" or _has_figure(verdict)
            if one_fact and a[-1] not in excluded and b[-1] not in excluded:
                conflicts.append([*a, *b])
            if verdict.kind == "changed" and (b[-1] in excluded or b[-1] not in earlier):
                outdated.update(_outdated(a, b[-1], verdict, excluded))
        return sumfw.Screening(outdated | excluded, changed, conflicts, verdicts)

    def _settled(self, verdict: Verdict, search: Search) -> Verdict:
        """The verdict that stands, given the dates and whether the very text was read."""
        sentence, is_change = verdict.sentence, verdict.kind == "changed"
        if (copy := search.read_copy(sentence)) and not self._changes_back(verdict):
            return Verdict(sentence, "repeat", 1.0, (copy,))
        if is_change:
            distant = _share(verdict) < self.changed and not _has_figure(verdict)
            if distant or _predates(sentence, verdict.evidence[0]):  # A late report is no change.
                return verdict._replace(kind="new", difference=())
        return verdict

    def _changes_back(self, verdict: Verdict) -> bool:
        """Whether a text that was read restores a state. A figure that returns is a reprint."""
        if verdict.kind in REASONS or not verdict.evidence or _has_figure(verdict):
            return False
        is_report = verdict.sentence.position == verdict.evidence[0].position == 0
        return verdict.kind == "changed" or (is_report and _share(verdict) >= self.changed)


def _asked(sentence: Sentence, search: Search) -> tuple[Sentence, ...]:
    """What to judge it against. If its text was read, only a report since can make it news."""
    near = search.relatives(sentence)
    if copy := search.read_copy(sentence):
        return tuple(old for old in near if _predates(copy, old) and _predates(old, sentence))
    return near


def _outdated(
    copies: Copies, later: Sentence, change: Verdict, known: Mapping[Sentence, Exclusion]
) -> Iterator[tuple[Sentence, Exclusion]]:
    """The `copies`, if `later` has the last word. Where the dates cannot tell, a figure has."""
    old = copies[-1]
    if later in known:  # An old figure that returns is a reprint, but a state can change back.
        wins = _predates(old, later) and not _has_figure(change)
    else:
        same_day = old.document is not later.document and old.document.date == later.document.date
        wins = _predates(old, later) or (same_day and _has_figure(change))
    if wins:
        yield from ((s, Exclusion("out of date", later, kind=sumfw.Mark.OUTDATED)) for s in copies)


def _share(verdict: Verdict) -> float:
    """The words that a sentence and its evidence have in common, over their mean number."""
    a, b = set(verdict.sentence.stems), set(verdict.evidence[0].stems)
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def _has_figure(change: Verdict) -> bool:
    differing = set(change.sentence.tokens) ^ set(change.evidence[0].tokens)
    words = map("".join, change.difference) if change.difference else differing
    return any(map(str.isdigit, "".join(words)))


def _predates(a: Sentence, b: Sentence) -> bool:
    return a.document.predates(b.document)
