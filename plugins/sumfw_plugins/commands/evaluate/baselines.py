"""Two rows to read the others against: the people's own score, and the best extract found."""

import heapq
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import attrs

import sumfw
from sumfw import Budget, Sentence
from sumfw.toolkit.text import first_words

from .metrics import Scores, measure

_UNIGRAM_WEIGHT = 0.01  # Enough to break ties, and to fill the room when no bigram is left.


def leave_one_out(metrics: Sequence[sumfw.Metric], task: sumfw.Task, limit: int | None) -> Scores:
    """The mean score of each reference, cut at `limit`, against the others."""
    if len(task.references) < 2:
        return {}
    scores = [
        measure(
            metrics,
            first_words(reference, limit) if limit else reference,
            attrs.evolve(task, references=task.references[:k] + task.references[k + 1 :]),
        )
        for k, reference in enumerate(task.references)
    ]
    return {key: fmean(each[key] for each in scores if key in each) for key in scores[0]}


def oracle(rouge: sumfw.Metric, task: sumfw.Task, pipeline: sumfw.Pipeline) -> str:
    """An extract that is chosen, with the references in hand, for its ROUGE-2 recall.

    It is the better of two greedy searches, by gain and by gain per word, so an exact search
    could score a little higher.
    """

    def worth(text: str) -> float:
        scores = rouge.measure(text, task)
        return float(scores["ROUGE-2"]["recall"] + _UNIGRAM_WEIGHT * scores["ROUGE-1"]["recall"])

    alone = {sentence: worth(sentence.text) for sentence in pipeline.analyse(task.documents)}
    return max((_greedy(alone, worth, pipeline.budget, power) for power in (0, 1)), key=worth)


def _greedy(
    alone: dict[Sentence, float], worth: Callable[[str], float], budget: Budget, power: int
) -> str:
    """Add the sentence with the most gain / cost ** `power`, while one fits and gains.

    Gains shrink as the summary grows, so only the head of the queue needs a fresh one.
    """

    def priority(gain: float, sentence: Sentence) -> float:
        return -gain / float(max(budget.cost(sentence), 1) ** power)

    queue = sorted((priority(gain, s), i, s) for i, (s, gain) in enumerate(alone.items()))
    lines: list[str] = []
    room, so_far = budget.limit, 0.0
    while queue and room > 0:
        _, i, sentence = heapq.heappop(queue)
        fits = budget.cost(sentence) <= room
        if not fits and not budget.truncate:
            continue
        line = sentence.text if fits else first_words(sentence.text, room)
        gain = worth("\n".join([*lines, line])) - so_far
        if queue and priority(gain, sentence) > queue[0][0]:
            heapq.heappush(queue, (priority(gain, sentence), i, sentence))
        elif gain > 0:
            lines.append(line)
            room, so_far = room - budget.cost(sentence), so_far + gain
    return "\n".join(lines)


def rouge_for_oracle(metrics: Sequence[sumfw.Metric]) -> sumfw.Metric:
    """ROUGE-1 and 2 alone, with the settings of the ROUGE among `metrics`."""
    described = (sumfw.describe("metric", metric) for metric in metrics)
    settings = next((each for each in described if each["name"] == "rouge"), {"name": "rouge"})
    rouge: sumfw.Metric = sumfw.create("metric", settings | {"measures": ["ROUGE-1", "ROUGE-2"]})
    return rouge


def without_jackknife(metric: Any) -> Any:
    """Jackknifing gives a system as few references as a person has; a person needs none of it."""
    jackknifed = sumfw.describe("metric", metric).get("jackknife")
    return attrs.evolve(metric, jackknife=False) if jackknifed else metric
