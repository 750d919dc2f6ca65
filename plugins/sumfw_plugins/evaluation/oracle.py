"""The oracle: an extract that is chosen by looking at the references."""

import heapq
from collections.abc import Callable, Sequence

import sumfw
from sumfw import Budget, Sentence
from sumfw.toolkit.errors import located, unknown

_STATISTICS = ("recall", "precision", "f")
_UNIGRAM_WEIGHT = 0.01  # Enough to break ties, and to fill the room when no bigram is left.


class Oracle:
    """Raises a `goal` such as "ROUGE-1,ROUGE-2:f", under the options of the metric `rouge`."""

    def __init__(self, goal: str, metrics: Sequence[sumfw.Metric]) -> None:
        described = (sumfw.describe("metric", metric) for metric in metrics)
        options = next((each for each in described if each["name"] == "rouge"), {"name": "rouge"})
        names, _, statistic = goal.lower().partition(":")
        self.statistic = statistic or "recall"
        with located("--oracle"):
            if self.statistic not in _STATISTICS:
                raise unknown("statistic", statistic, _STATISTICS)
            self.measures = sumfw.create("metric", options | {"measures": [names]}).measures
        self.rouge = sumfw.create("metric", options | {"measures": ["ROUGE-1", *self.measures]})

    def __str__(self) -> str:
        return f"{' + '.join(self.measures)} {self.statistic}"

    def extract(self, task: sumfw.Task, pipeline: sumfw.Pipeline) -> str:
        """Return the better of two greedy extracts: by gain, and by gain per word."""

        def score(text: str) -> float:
            scores = self.rouge.measure(text, task)
            goal = sum(scores[name][self.statistic] for name in self.measures)
            return float(goal + _UNIGRAM_WEIGHT * scores["ROUGE-1"][self.statistic])

        alone = {sentence: score(sentence.text) for sentence in pipeline.analyse(task.documents)}
        extracts = [_search_greedily(alone, score, pipeline.budget, power) for power in (0, 1)]
        return max(extracts, key=score)


def _search_greedily(
    alone: dict[Sentence, float], score: Callable[[str], float], budget: Budget, power: int
) -> str:
    """Return an extract, made by adding the sentence with the most gain / cost ** `power`.

    Gains shrink as the summary grows, so only the head of the queue is scored again.
    """

    def prioritise(gain: float, sentence: Sentence) -> float:
        return -gain / float(max(budget.cost(sentence), 1) ** power)

    queue = sorted((prioritise(gain, s), i, s) for i, (s, gain) in enumerate(alone.items()))
    lines: list[str] = []
    room, so_far = budget.capacity, 0.0
    while queue and room > 0:
        _, i, sentence = heapq.heappop(queue)
        fits = budget.cost(sentence) <= room
        if not fits and not budget.truncate:
            continue
        line = sentence.text if fits else budget.cut(sentence.text, room)
        gain = score("\n".join([*lines, line])) - so_far
        if queue and prioritise(gain, sentence) > queue[0][0]:
            heapq.heappush(queue, (prioritise(gain, sentence), i, sentence))
        elif gain > 0:
            lines.append(line)
            room, so_far = room - budget.cost(sentence), so_far + gain
    return "\n".join(lines)
