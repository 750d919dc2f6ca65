"""Select what the reader prefers first, and fill the room that is left as usual."""

from collections.abc import Set

import attrs

import sumfw
from sumfw import Mark

from .batch import LATER, Exclusions

_SHOWN = sumfw.Exclusion("shown", kind=Mark.SHOWN)
_RETOLD = sumfw.Exclusion("told by a sentence that is shown", kind=Mark.RETOLD)


def select(
    pipeline: sumfw.Pipeline,
    context: sumfw.Context,
    opening: sumfw.Sentence | None,
    preferred: Set[sumfw.Sentence],
) -> sumfw.Summary:
    """Return a summary with `opening` and what is `preferred` first. Any selector will do."""
    if not opening:
        return _select_in_turn(pipeline, context, preferred)
    summary = _select_in_turn(pipeline, context, {opening}, preferred)
    articles = summary.sources
    picks = sorted(summary.sentences, key=lambda pick: (articles.index(pick.document), pick.start))
    return attrs.evolve(summary, sentences=tuple(picks))


def _select_in_turn(
    pipeline: sumfw.Pipeline, context: sumfw.Context, *tiers: Set[sumfw.Sentence]
) -> sumfw.Summary:
    """Return a summary of each tier in turn and of the rest, joined.

    What a chosen sentence leans on is the next tier, and is put before it.
    """
    if not (tiers and context.limited):
        return pipeline.select(context)
    tier, *later = tiers
    others = {sentence: LATER for sentence in context.eligible if sentence not in tier}
    if not 0 < len(others) < len(context.eligible):
        return _select_in_turn(pipeline, context, *later)
    first = pipeline.replace(truncate=False).select(_exclude(context, others))
    budget, leans = pipeline.budget, context.screening.leans
    room = budget.limit - sum(budget.cost(pick.wording) for pick in first.sentences)
    if room <= 0 or not first.sentences:
        return first if first.sentences else _select_in_turn(pipeline, context, *later)
    sentence_at = {(s.document, s.start): s for s in context.eligible}
    shown = [sentence_at[pick.document, pick.start] for pick in first.sentences]
    rivals = set().union(*map(context.rivals, shown)).intersection(context.eligible)
    left = _exclude(context, dict.fromkeys(rivals, _RETOLD) | dict.fromkeys(shown, _SHOWN))
    supports = {leans[sentence] for sentence in shown if sentence in leans}
    rest = _select_in_turn(pipeline.replace(**{budget.unit: room}), left, supports, *later)
    picks = {sentence_at[p.document, p.start]: p for p in (*first.sentences, *rest.sentences)}
    order = dict.fromkeys([*(each for s in shown for each in (leans.get(s, s), s)), *picks])
    return attrs.evolve(rest, sentences=tuple(picks[s] for s in order if s in picks), reason=None)


def _exclude(context: sumfw.Context, barred: Exclusions) -> sumfw.Context:
    found = context.screening
    leans = {s: support for s, support in found.leans.items() if support not in barred}
    screening = attrs.evolve(found, excluded={**found.excluded, **barred}, leans=leans)
    return attrs.evolve(context, screening=screening)
