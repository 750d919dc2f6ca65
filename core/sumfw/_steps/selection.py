"""From a filtered context to its summary: select, fill the limit, order, and count the rest."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from .._budget import Budget
from .._config import Setup
from .._context import Context, Screening, Selection
from .._model import Sentence
from .._outline import under
from .._summary import Pick, Summary
from .._text.wordings import pieces
from . import accounting, contracts, rewriting
from .screening import can_hold

if TYPE_CHECKING:
    from .._graph import Floats


def select_summary(context: Context, setup: Setup) -> Summary:
    """Return the summary that the components of `setup` make of `context`."""
    budget = setup.settings.budget
    context = attrs.evolve(context, ranker=contracts.Checked(setup.stages["ranker"]))
    # If all fits, all is shown, unless the selector has a request to choose by.
    if setup.settings.all or (can_hold(budget, context.eligible) and not context.request):
        context = _drop_leans(context)
    context, whole, last = _choose(context, setup)

    forms = {form.original: form for form in whole}
    shown = [*contracts.call("orderer", setup.stages["orderer"].component, context, tuple(forms))]
    picks = [_make_pick(context, forms[sentence]) for sentence in shown]
    if last and (start := budget.cut(last.text, budget.left(whole))):
        shown.append(last.original)
        picks.append(_cut_pick(_make_pick(context, last), start))
    diagnostics = {stage: dict(facts) for stage, facts in context.diagnostics.items()}
    summary = Summary(tuple(picks), pipeline=setup.table, diagnostics=diagnostics)
    if setup.settings.explain:
        summary = accounting.explain(summary, context, shown)
    return accounting.count_omissions(summary, context, budget, shown)


def _choose(context: Context, setup: Setup) -> tuple[Context, Sequence[Sentence], Sentence | None]:
    """Return the context with its scores and notes, the whole sentences, and any to cut to fit."""
    budget, chosen = setup.settings.budget, []
    forms = rewriting.find_forms(context, setup.list_components("rewriters"), budget)
    offered = rewriting.offer_forms(context, forms)
    advisers = _Advisers(setup, context.screening if forms else None)
    if setup.settings.all:
        chosen = _choose_everything(offered, budget)
    elif context.eligible:
        selector = setup.stages["selector"].component
        chosen = contracts.call("selector", selector, offered, budget, advisers, advisers)
    if not all(sentence in advisers.latest for sentence in context.eligible):
        advisers.rank(context)
    whole, last = _complete(offered, budget, chosen, advisers.latest)
    notes = {s.original: context.notes[s] for s in (*whole, last) if s and s in context.notes}
    if isinstance(chosen, Selection):
        notes |= {sentence.original: note for sentence, note in chosen.notes.items()}
    return attrs.evolve(context, scores=advisers.latest, notes=notes), whole, last


@attrs.frozen(eq=False)
class _Advisers:
    """The ranker and the scorer that a selector is handed. They see no rewriter's forms."""

    setup: Setup
    without_forms: Screening | None
    """The screening before any forms were offered, or None if there are none."""
    latest: dict[Sentence, float] = attrs.field(factory=dict)
    """Each sentence's latest score, for the core to finish the summary with."""

    def rank(self, context: Context) -> Floats:
        import numpy as np

        plain = self._hide_forms(context)
        ranked = contracts.Checked(self.setup.stages["ranker"]).rank(plain)
        self.latest.update(scores := dict(zip(plain.candidates, ranked.tolist(), strict=True)))
        if plain is context:
            return ranked
        lowest = min(scores.values(), default=0)  # For the other forms of what is chosen already.
        return np.array([scores.get(s.original, lowest) for s in context.candidates], float)

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        scorer = contracts.Checked(self.setup.stages["scorer"])
        return scorer.score(self._hide_forms(context), summaries)

    def _hide_forms(self, context: Context) -> Context:
        return rewriting.drop_forms(context, self.without_forms) if self.without_forms else context


def _choose_everything(context: Context, budget: Budget) -> list[Sentence]:
    """Return all that may be shown together, in the order of the text, each in its first form."""
    # Of two that tell one fact, the longer loses less.
    chosen = set(context.fill(budget, sorted(context.eligible, key=lambda s: -s.original.words)))
    return [sentence for sentence in context.eligible if sentence in chosen]


def _complete(
    context: Context, budget: Budget, chosen: Sequence[Sentence], scores: Mapping[Sentence, float]
) -> tuple[Sequence[Sentence], Sentence | None]:
    """Return the whole sentences and, under `truncate`, the one to cut to fit."""
    spares: Sequence[Sentence] = ()
    if isinstance(chosen, Selection):
        if not (chosen or chosen.spares):
            return (), None
        context, spares = _drop_leans(context), chosen.spares
    leans, must_fill = context.screening.leans, budget.truncate or budget.unit == "sentences"
    standing = _keep_supported(chosen, leans)
    if len(standing) == len(chosen) and not must_fill and (chosen or not leans):
        return chosen, None
    ranked = [*spares, *sorted(context.eligible, key=lambda sentence: -scores[sentence.original])]
    chosen = context.fill(attrs.evolve(budget, truncate=False), chosen, standing)
    for each in (context, _drop_leans(context)):  # A sentence that leans is better than none.
        chosen = each.fill(budget, ranked, chosen)
        if not budget.left(chosen) or (chosen and not must_fill):
            break
        remaining = set(each.choose(*chosen).eligible) if budget.truncate else set()
        for last in (sentence for sentence in ranked if sentence in remaining):
            if last in _keep_supported([*chosen, last], each.screening.leans):
                return chosen, last
    return chosen, None


def _keep_supported(
    chosen: Sequence[Sentence], leans: Mapping[Sentence, Sentence]
) -> Sequence[Sentence]:
    """Return those of `chosen` that have all they lean on. A selector need not see to that."""
    while True:
        present = {sentence.original for sentence in chosen}
        kept = [s for s in chosen if leans.get(s.original, s.original) in present]
        if len(kept) == len(chosen):
            return kept
        chosen = kept


def _drop_leans(context: Context) -> Context:
    """Return the context in which any sentence may come alone."""
    return attrs.evolve(context, screening=attrs.evolve(context.screening, leans={}))


def _make_pick(context: Context, form: Sentence) -> Pick:
    sentence = form.original
    was, verdict = context.screening.changed.get(sentence), context.screening.verdicts.get(sentence)
    return Pick(
        sentence.text,
        sentence.document,
        sentence.start,
        sentence.end,
        score=float(f"{context.scores[sentence]:.6g}"),
        was=was.text if was else None,
        under=under(sentence.document, sentence.start),
        difference=verdict.difference if was and verdict else (),
        shown=form.text if form.form_of else None,
    )


def _cut_pick(whole: Pick, shown: str) -> Pick:
    """Return the pick that shows only its start, with as much of the source as that stands for."""
    count = _count_visible(shown)
    if whole.shown:
        count = _count_in_source(whole.text, whole.shown, count)
    text = whole.text[: _find_end(whole.text, count)]
    end = whole.start + _find_end(whole.document.text[whole.start : whole.end], count)
    return attrs.evolve(whole, text=text, end=end, shown=None if shown == text else shown)


def _count_visible(text: str) -> int:
    return len("".join(text.split()))


def _find_end(text: str, visible: int) -> int:
    """Return the offset just after so many characters that are not white space."""
    return [character.end() for character in re.finditer(r"\S", text)][:visible][-1]


def _count_in_source(source: str, shown: str, count: int) -> int:
    """Return how many visible characters of `source` the first `count` of `shown` stand for."""
    covered = 0
    for old, new, changed in pieces(source, shown):
        if count > 0:
            covered += _count_visible(old) if changed else min(count, _count_visible(old))
            count -= _count_visible(new)
    return max(1, covered)
