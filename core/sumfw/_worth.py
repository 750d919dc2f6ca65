"""The ranker and the scorer as a selector gets them: what is partly known is worth less."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from ._components import Stage
from ._context import Context
from ._contracts import CheckedRanker, CheckedScorer
from ._model import Sentence

if TYPE_CHECKING:
    from ._graph import Floats


@attrs.frozen
class DiscountedRanker:
    stage: Stage
    latest: dict[Sentence, float] = attrs.field(factory=dict, eq=False)
    """Each sentence's latest score, for the core to finish with."""

    def rank(self, context: Context) -> Floats:
        scores = CheckedRanker(self.stage.component).rank(context)
        scores = _discounted(scores, [_known(context, s) for s in context.candidates])
        self.latest.update(zip(context.candidates, scores.tolist(), strict=True))
        return scores


@attrs.frozen
class DiscountedScorer:
    stage: Stage

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        scores = CheckedScorer(self.stage.component).score(context, summaries)
        known = [
            sum(_known(context, s) * s.words for s in summary)
            / (sum(s.words for s in summary) or 1)
            for summary in summaries
        ]
        return _discounted(scores, known)


def _known(context: Context, sentence: Sentence) -> float:
    """A changed sentence is nearly all known, and is news all the same."""
    verdict = context.screening.verdicts.get(sentence)
    return verdict.known if verdict and verdict.kind != "changed" else 0


def _discounted(scores: Floats, known: list[float]) -> Floats:
    """Scores may be negative or all equal, so they shrink towards a floor just below the least."""
    import numpy as np

    if not any(known):
        return scores
    floor = scores.min() - 0.05 * (np.ptp(scores) or 1)
    return np.asarray(scores - (scores - floor) * np.square(known))
