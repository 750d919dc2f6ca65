"""The `nli` judge."""

from collections.abc import Sequence
from itertools import islice

import attrs

import sumfw
from sumfw import Case, Verdict

from .entailment import load

ENGLISH_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
NEUTRAL = -4
"""The log odds that leave a verdict as it is. A retelling is seldom strictly entailed."""
WEIGHT = 0.04
"""What one unit of log odds adds to the share that is known,"""
REACH = 0.25
"""and the most that the model can add or take away."""


@attrs.frozen
class Nli:
    """Judge by `words`, and let an entailment model settle the doubtful retellings.

    The model is asked whether a sentence follows from the read sentences that `words` gave as
    evidence. Its answer moves the share that is known, and so may turn `new` into `retold` or the
    reverse. A change or a repeat stands: the model finds contradictions in what is merely new.

    The model is loaded once a process, and sees at most `shortlist` sentences of an update.
    """

    model: str = sumfw.option(
        ENGLISH_MODEL, "An entailment cross-encoder's name on Hugging Face, or its folder."
    )
    shortlist: int = sumfw.option(
        40, "How many doubtful sentences the model sees, the likeliest choices first.", minimum=0
    )

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        words = sumfw.create("judge", "words")
        verdicts = list(words.judge(cases))
        if self.model == ENGLISH_MODEL and any(case.language != "en" for case in cases):
            sumfw.warn("the default model of judge 'nli' reads only English; judging by words")
            return verdicts
        doubtful = (at for at, verdict in enumerate(verdicts) if _is_open(verdict, words.retold))
        asked = list(islice(doubtful, self.shortlist))
        answers = load(self.model).log_odds([_question(verdicts[at]) for at in asked])
        for at, log_odds in zip(asked, answers, strict=True):
            verdicts[at] = _blended(verdicts[at], log_odds, words.retold)
        return verdicts


def _is_open(verdict: Verdict, threshold: float) -> bool:
    """Whether the model could turn the verdict."""
    if verdict.kind == "retold":
        return verdict.known - REACH < threshold
    if verdict.kind != "new" or not verdict.evidence:
        return False
    # A model overlooks what is added to a read sentence. `words` does not: it calls such a
    # sentence new although enough of it is known. Nor does a text follow from a shorter one.
    fits = len(verdict.sentence.terms) <= sum(len(old.terms) for old in verdict.evidence)
    return fits and verdict.known < threshold <= verdict.known + REACH


def _question(verdict: Verdict) -> tuple[str, str]:
    return " ".join(old.text for old in verdict.evidence), verdict.sentence.text


def _blended(verdict: Verdict, log_odds: float, threshold: float) -> Verdict:
    shift = min(max(WEIGHT * (log_odds - NEUTRAL), -REACH), REACH)
    known = min(max(verdict.known + shift, 0.0), 1.0)
    return verdict._replace(kind="retold" if known >= threshold else "new", known=known)
