"""Run the filters, and settle what may be chosen."""

from collections import defaultdict
from collections.abc import Iterable

import attrs

from .._budget import Budget
from .._context import Context, Exclusion, Screening
from .._model import Sentence
from .._protocols import Filter
from . import contracts

_LAST_WORDS = 0.25  # The share of the limit that is better left empty than padded.
_STRANDED = Exclusion("about someone or something named elsewhere", soft=True)


def apply_filters(context: Context, filters: Iterable[Filter], budget: Budget) -> Context:
    """Return `context` with the findings of all `filters`."""
    context = attrs.evolve(context, screening=Screening(conflicts=group_copies(context.new)))
    for filter in filters:
        found = contracts.call("filter", filter, context)
        context = attrs.evolve(context, screening=_combine(context.screening, found))
    return _relax(attrs.evolve(context, screening=_exclude_unsupported(context)), budget)


def group_copies(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    """Return the groups with one text. Whatever the filters, a summary holds only one of each."""
    by_text = defaultdict(list)
    for sentence in sentences:
        by_text[sentence.text.casefold()].append(sentence)
    return [group for group in by_text.values() if len(group) > 1]


def can_hold(budget: Budget, sentences: Iterable[Sentence]) -> bool:
    """Return whether all `sentences` fit, given that copies are shown once."""
    return budget.left({s.text.casefold(): s for s in sentences}.values()) >= 0


def _combine(earlier: Screening, later: Screening) -> Screening:
    excluded = dict(earlier.excluded)
    for sentence, exclusion in later.excluded.items():
        if sentence not in excluded or (excluded[sentence].soft and not exclusion.soft):
            excluded[sentence] = exclusion
    changed = {**later.changed, **earlier.changed}
    verdicts = {**later.verdicts, **earlier.verdicts}
    conflicts = [*earlier.conflicts, *later.conflicts]
    leans, clarity = {**later.leans, **earlier.leans}, {**later.clarity, **earlier.clarity}
    return Screening(excluded, changed, conflicts, verdicts, leans, clarity)


def _exclude_unsupported(context: Context) -> Screening:
    """Return the screening without the sentences that lean on an excluded one."""
    found, place = context.screening, {sentence: at for at, sentence in enumerate(context.new)}
    forward = {s: later for s, later in found.leans.items() if place[later] > place[s]}
    # A changed fact is told even without the earlier sentence that it leans on.
    leans = {s: support for s, support in found.leans.items() if s not in found.changed} | forward
    # A later sentence that reverses another must be told, however poorly it reads.
    # It brings one more at most, or the chain would be too long ever to be chosen.
    brought = {leans[later] for later in forward.values() if later in leans}
    leans = {s: support for s, support in leans.items() if s not in brought} | forward
    needed = brought.union(forward.values())
    kept = {s: why for s, why in found.excluded.items() if not (why.soft and s in needed)}
    found = attrs.evolve(found, excluded=kept)
    stranded: dict[Sentence, Exclusion] = {}
    for sentence, support in leans.items():
        if support in found.excluded or support in stranded:
            stranded[sentence] = _STRANDED
    first = {s: why for s, why in stranded.items() if s not in found.excluded}
    return attrs.evolve(found, excluded={**first, **found.excluded}, leans=leans)


def _relax(context: Context, budget: Budget) -> Context:
    """Lift soft exclusions in order: all if all fits, else until little room would be left."""
    found = context.screening
    excluded = dict(found.excluded)
    soft = [sentence for sentence, exclusion in excluded.items() if exclusion.soft]
    room = budget.capacity
    all_fits = can_hold(budget, (*context.eligible, *soft))
    spare = 0 if all_fits or budget.truncate or budget.unit == "sentences" else _LAST_WORDS * room
    barred: set[Sentence] = set()
    for sentence in (*context.eligible, *soft):
        if room <= 0:
            break
        if sentence in excluded and room <= spare and sentence not in found.changed:
            continue
        excluded.pop(sentence, None)
        if sentence not in barred and (budget.truncate or budget.cost(sentence) <= budget.capacity):
            room -= budget.cost(sentence)
            barred |= context.rivals(sentence)
    leans = {s: support for s, support in found.leans.items() if support not in excluded}
    return attrs.evolve(context, screening=attrs.evolve(found, excluded=excluded, leans=leans))
