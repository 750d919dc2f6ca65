"""ROUGE, equal to ROUGE-1.5.5 to five decimals, and for text in any script."""

from collections.abc import Iterable
from typing import Any

import sumfw


class Scores(dict[str, dict[str, float]]):
    """The recall, precision and f of each measure, and the `signature` of their settings."""

    signature: str


def rouge(
    summary: str, references: str | Iterable[str], *, language: str = "en", **options: Any
) -> Scores:
    """Score `summary` against one reference or several. In each text a line is a sentence.

    `options` are those of the metric: `sumfw plugins show rouge` lists them.

    >>> rouge("The dam held.", ["The old dam held."], measures="ROUGE-2")
    {'ROUGE-2': {'recall': 0.33333, 'precision': 0.5, 'f': 0.4}}
    """
    texts = [references] if isinstance(references, str) else list(references)
    if not all(isinstance(text, str) for text in (summary, *texts)):
        raise sumfw.UserError("a summary or a reference is a str, with a sentence on each line")
    metric = sumfw.create("metric", {**options, "name": "rouge"})
    scores = Scores(metric.measure(summary, sumfw.Task([], references=texts, language=language)))
    scores.signature = metric.signature(language)
    return scores


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"rouge": f"{__name__}.metric:Rouge"}


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {"score": (f"{__name__}.command:score", "Score a summary against references by ROUGE.")}
