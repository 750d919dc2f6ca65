"""From a selector's choice to the sentences of a summary, filled and cut."""

import re
from collections.abc import Mapping, Sequence

import attrs

from ._context import Context
from ._model import Budget, Sentence
from ._summary import Pick
from ._text import first_words
from .toolkit.edits import pieces
from .toolkit.outline import under


def everything(context: Context, budget: Budget) -> list[Sentence]:
    """All that may be shown together, in the order of the text, each in its first form."""
    # Of two that tell one fact, the longer loses less.
    chosen = set(context.fill(budget, sorted(context.eligible, key=lambda s: -s.original.words)))
    return [sentence for sentence in context.eligible if sentence in chosen]


def completed(
    context: Context, budget: Budget, chosen: Sequence[Sentence], scores: Mapping[Sentence, float]
) -> tuple[Sequence[Sentence], Sentence | None]:
    """The whole sentences and, under `truncate`, the one to cut to fit."""
    if budget.unit == "words" and not budget.truncate:
        return chosen, None
    ranked = sorted(context.eligible, key=lambda sentence: -scores[sentence.original])
    chosen = context.fill(budget, ranked, chosen)
    if not budget.truncate or not budget.left(chosen):
        return chosen, None
    remaining = set(context.choose(*chosen).eligible)
    return chosen, next((sentence for sentence in ranked if sentence in remaining), None)


def pick(context: Context, form: Sentence) -> Pick:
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


def cut(whole: Pick, words: int) -> Pick:
    """The first `words` that are shown, with as much of the source as they stand for."""
    shown = first_words(whole.wording, words)
    count = _visible(shown)
    if whole.shown:
        count = _visible_in_source(whole.text, whole.shown, count)
    text = whole.text[: _end_of(whole.text, count)]
    end = whole.start + _end_of(whole.document.text[whole.start : whole.end], count)
    return attrs.evolve(whole, text=text, end=end, shown=None if shown == text else shown)


def _visible(text: str) -> int:
    return len("".join(text.split()))


def _end_of(text: str, visible: int) -> int:
    return [character.end() for character in re.finditer(r"\S", text)][:visible][-1]


def _visible_in_source(source: str, shown: str, count: int) -> int:
    covered = 0
    for old, new, changed in pieces(source, shown):
        if count > 0:
            covered += _visible(old) if changed else min(count, _visible(old))
            count -= _visible(new)
    return max(1, covered)
