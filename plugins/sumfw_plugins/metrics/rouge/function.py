"""`sumfw.rouge`."""

from collections.abc import Iterable
from typing import Any

import sumfw
from sumfw.toolkit.evaluation import signature


class Scores(dict[str, dict[str, float]]):
    """The recall, precision and f of each measure, and the `signature` of their settings."""

    signature: str


def rouge(
    summary: str | sumfw.Summary,
    references: str | Iterable[str],
    *,
    language: str = "en",
    **options: Any,
) -> Scores:
    """Score `summary` against one reference or several. In each text a line is a sentence.

    `options` are those of the metric: `sumfw plugins show rouge` lists them.

    >>> rouge("The dam held.", ["The old dam held."], measures="ROUGE-2")
    {'ROUGE-2': {'recall': 0.33333, 'precision': 0.5, 'f': 0.4}}
    """
    text = summary.text if isinstance(summary, sumfw.Summary) else summary
    several = isinstance(references, Iterable) and not isinstance(references, str)
    texts: list[Any] = list(references) if several else [references]
    if not all(isinstance(each, str) for each in (text, *texts)):
        raise sumfw.UserError("a summary or a reference is a str, with a sentence on each line")
    return scores_by(sumfw.create("metric", {**options, "name": "rouge"}), text, texts, language)


def scores_by(metric: sumfw.Metric, summary: str, references: list[str], language: str) -> Scores:
    table = metric.measure(summary, sumfw.Task([], references=references, language=language))
    scores = Scores({name: dict(values) for name, values in table.items()})
    scores.signature = signature(metric, language)
    return scores
