"""How firmly to hold a model to the default's objective, given the evidence for leaving it."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from sumfw.toolkit.graph import Floats

from .boosting import Stump, combined
from .lists import Lesson

PULLS = (1000, 16, 8, 4, 2, 1, 0)
"""Under a pull of p, no summary wins that loses over 1 / p of the anchor's best score."""
FOLDS = 4
STANDARD_ERRORS = 3  # More than the usual two, since several pulls are tried, often on few events.


def best_pull(lessons: Sequence[Lesson], fit: Callable[[Sequence[Lesson]], list[Stump]]) -> int:
    """The pull whose gain on unseen events is greatest, less three standard errors.

    The firmest gains nothing, so it stands unless another's gain is beyond the noise.
    """
    events = np.unique([lesson.event for lesson in lessons], return_inverse=True)[1]
    if events.max() + 1 < FOLDS:  # Too few to tell noise by, so each task stands for itself.
        events = np.arange(len(lessons))
    if (count := events.max() + 1) < FOLDS:
        return PULLS[0]
    gains = np.zeros((count, len(PULLS)))
    for fold in range(FOLDS):
        unseen = events % FOLDS == fold
        stumps = fit([lessons[i] for i in np.flatnonzero(~unseen).tolist()])
        for i in np.flatnonzero(unseen).tolist():
            gains[events[i]] += _gains(lessons[i], stumps)
    sure = gains.mean(axis=0) - STANDARD_ERRORS * gains.std(axis=0, ddof=1) / math.sqrt(count)
    return PULLS[sure.argmax()]


def anchor_weight(pull: int, stumps: Sequence[Stump]) -> float:
    return round(pull * math.fsum(abs(stump.weight) for stump in stumps), 9)


def _gains(lesson: Lesson, stumps: Sequence[Stump]) -> Floats:
    """For each pull, by how much the summary that wins is better than under the firmest."""
    learned = combined(stumps, lesson.ranks)
    winners = [np.argmax(learned + anchor_weight(p, stumps) * lesson.shares) for p in PULLS]
    return np.asarray(lesson.margins[winners[0], winners])
