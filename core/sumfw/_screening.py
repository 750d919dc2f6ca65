"""Run the filters, and settle what may be chosen."""

from collections import defaultdict
from collections.abc import Iterable

import attrs

from . import _contracts
from ._context import Context, Screening
from ._model import Budget, Sentence
from ._protocols import Filter


def screened(context: Context, filters: Iterable[Filter], budget: Budget) -> Context:
    """`context` with the findings of all `filters`."""
    context = attrs.evolve(context, screening=Screening(conflicts=copies(context.new)))
    for filter in filters:
        found = _contracts.screen(filter, context)
        context = attrs.evolve(context, screening=_combined(context.screening, found))
    return _relaxed(context, budget)


def copies(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    """Whatever the filters, a summary never holds the same text twice."""
    by_text = defaultdict(list)
    for sentence in sentences:
        by_text[sentence.text.casefold()].append(sentence)
    return [group for group in by_text.values() if len(group) > 1]


def _combined(earlier: Screening, later: Screening) -> Screening:
    excluded = dict(earlier.excluded)
    for sentence, exclusion in later.excluded.items():
        if sentence not in excluded or (excluded[sentence].soft and not exclusion.soft):
            excluded[sentence] = exclusion
    changed = {**later.changed, **earlier.changed}
    verdicts = {**later.verdicts, **earlier.verdicts}
    return Screening(excluded, changed, [*earlier.conflicts, *later.conflicts], verdicts)


def _relaxed(context: Context, budget: Budget) -> Context:
    """Lift soft exclusions, in order, until there is enough to fill the budget."""
    excluded = dict(context.screening.excluded)
    soft = [sentence for sentence, exclusion in excluded.items() if exclusion.soft]
    room = budget.limit
    barred: set[Sentence] = set()
    for sentence in (*context.eligible, *soft):
        if room <= 0:
            break
        excluded.pop(sentence, None)
        if sentence not in barred and (budget.truncate or budget.cost(sentence) <= budget.limit):
            room -= budget.cost(sentence)
            barred |= context.rivals(sentence)
    return attrs.evolve(context, screening=attrs.evolve(context.screening, excluded=excluded))
