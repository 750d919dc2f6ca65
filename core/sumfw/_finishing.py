"""From a selector's choice to the sentences of a summary: filled, cut, ordered and explained."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from ._context import Context
from ._model import Budget, Sentence
from ._protocols import Ranker
from ._summary import Omission, Pick
from ._text import first_words

Scores = Mapping[Sentence, float]

STRONG = 10  # A left-out sentence is worth naming if it ranks this high.


def finish(
    context: Context, budget: Budget, chosen: Sequence[Sentence], scores: Scores, explain: bool
) -> tuple[Pick, ...]:
    best_first = sorted(context.eligible, key=lambda sentence: -scores[sentence])
    if budget.unit == "sentences":
        chosen = context.fill(budget, best_first, chosen)

    def pick(sentence: Sentence) -> Pick:
        was = context.screening.changed.get(sentence)
        return Pick(
            sentence.text,
            sentence.document,
            sentence.start,
            sentence.end,
            score=float(f"{scores[sentence]:.6g}"),
            was=was.text if was else None,
            why=_reasons(context, sentence, best_first) if explain else (),
        )

    # One sentence may not be enough to fill the room, so cut whichever of the best overflows.
    tail: list[Pick] = []
    if budget.truncate:
        chosen = context.fill(budget, best_first, chosen)
        remaining = set(context.choose(*chosen).eligible)
        if remaining and (room := budget.left(chosen)):
            tail = [_cut(pick(next(s for s in best_first if s in remaining)), room)]
    in_order = sorted(chosen, key=dict(zip(chosen, context.rows(chosen), strict=True)).__getitem__)
    return (*map(pick, in_order), *tail)


def why_empty(context: Context, budget: Budget) -> str:
    if not context.new:
        return "nothing new: there are no sentences to summarize"
    if not context.eligible:
        reasons = Counter(exclusion.reason for exclusion in context.screening.excluded.values())
        return f"nothing new: every sentence is {' or '.join(r for r, _ in reasons.most_common())}"
    if all(budget.cost(sentence) > budget.limit for sentence in context.eligible):
        return f"no sentence fits in {budget.limit} words; raise --words, or use --truncate"
    return "the selector chose no sentence"


def omissions(context: Context, ranker: Ranker) -> tuple[Omission, ...]:
    """The excluded sentences that would rank highest for someone who had read nothing."""
    fresh = attrs.evolve(context, history=(), diagnostics={}, cache={})
    scores = dict(zip(fresh.candidates, ranker.rank(fresh), strict=True))
    omitted: dict[str, Omission] = {}
    for sentence in sorted(scores, key=lambda sentence: -scores[sentence])[:STRONG]:
        if (found := context.screening.excluded.get(sentence)) and sentence.text not in omitted:
            like = found.like.text if found.like else None
            omitted[sentence.text] = Omission(sentence.text, sentence.document, found.reason, like)
    return tuple(omitted.values())


def _cut(pick: Pick, words: int) -> Pick:
    text = first_words(pick.text, words)
    visible = list(re.finditer(r"\S", pick.document.text[pick.start : pick.end]))
    last = visible[min(len(visible), len("".join(text.split()))) - 1]
    return attrs.evolve(pick, text=text, end=pick.start + last.end())


def _reasons(context: Context, sentence: Sentence, ranked: list[Sentence]) -> tuple[str, ...]:
    reasons = [f"ranked {ranked.index(sentence) + 1} of {len(ranked)} eligible sentences"]
    if sentence in context.screening.changed:
        reasons.append("changes a fact that was read")
    if sentence.position == 0:
        reasons.append("opens its document")
    asked = context.query.terms if context.query else ()
    words = zip(sentence.tokens, sentence.stems, strict=True)
    if matches := dict.fromkeys(token for token, stem in words if stem in asked):
        reasons.append(f"matches the query: {', '.join(matches)}")
    if sentence in context.notes:
        reasons.append(context.notes[sentence])
    return tuple(reasons)
