"""From a selector's choice to the sentences of a summary, filled, cut and in reading order."""

import re
from collections.abc import Mapping, Sequence

import attrs

from ._context import Context
from ._model import Budget, Sentence
from ._summary import Pick
from ._text import first_words
from .toolkit.outline import under


def completed(
    context: Context, budget: Budget, chosen: Sequence[Sentence], ranked: Sequence[Sentence]
) -> tuple[list[Sentence], Sentence | None]:
    """The whole sentences in reading order and, under `truncate`, the one to cut to fit."""
    if budget.unit == "sentences" or budget.truncate:
        chosen = context.fill(budget, ranked, chosen)
    in_order = sorted(chosen, key=dict(zip(chosen, context.rows(chosen), strict=True)).__getitem__)
    if not budget.truncate or not budget.left(chosen):
        return in_order, None
    remaining = set(context.choose(*chosen).eligible)
    return in_order, next((sentence for sentence in ranked if sentence in remaining), None)


def pick(context: Context, sentence: Sentence, scores: Mapping[Sentence, float]) -> Pick:
    was, verdict = context.screening.changed.get(sentence), context.screening.verdicts.get(sentence)
    return Pick(
        sentence.text,
        sentence.document,
        sentence.start,
        sentence.end,
        score=float(f"{scores[sentence]:.6g}"),
        was=was.text if was else None,
        under=under(sentence.document, sentence.start),
        difference=verdict.difference if was and verdict else (),
    )


def cut(whole: Pick, words: int) -> Pick:
    text = first_words(whole.text, words)
    visible = list(re.finditer(r"\S", whole.document.text[whole.start : whole.end]))
    last = visible[min(len(visible), len("".join(text.split()))) - 1]
    return attrs.evolve(whole, text=text, end=whole.start + last.end())
