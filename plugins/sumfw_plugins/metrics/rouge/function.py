"""Score one summary by ROUGE: `sumfw.rouge` for texts, and `sumfw score` for files."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.evaluation import create_metrics, unmarked
from sumfw.toolkit.text import decode, detect_language, read_bytes

from .metric import Rouge


class Scores(dict[str, dict[str, float]]):
    """The recall, precision and f of each measure, and the `signature` of their settings."""

    signature: str

    def format_table(self) -> str:
        width = max(map(len, self))
        lines = [" " * width + "".join(f"{name:>11}" for name in ("recall", "precision", "f"))]
        for name, values in self.items():
            lines.append(name.ljust(width) + "".join(f"{each:11.5f}" for each in values.values()))
        return "\n".join([*lines, "", self.signature])


def rouge(
    summary: str | sumfw.Summary,
    references: str | Iterable[str],
    *,
    language: str = "auto",
    **options: Any,
) -> Scores:
    """Return the ROUGE of `summary` against one reference or several. A line is a sentence.

    `options` are those of the metric: `sumfw plugins show rouge` lists them.

    >>> rouge("The dam held.", ["The old dam held."], measures="ROUGE-2")
    {'ROUGE-2': {'recall': 0.33333, 'precision': 0.5, 'f': 0.4}}
    """
    text = summary.text if isinstance(summary, sumfw.Summary) else summary
    several = isinstance(references, Iterable) and not isinstance(references, str)
    texts: list[Any] = list(references) if several else [references]
    if not all(isinstance(each, str) for each in (text, *texts)):
        raise sumfw.UserError("a summary or a reference is a str, with a sentence on each line")
    if language == "auto":
        language = detect_language([*map(sumfw.Document, texts)])
    metric, signature = _get_metric(language, options)
    task = sumfw.Task((), references=map(unmarked, texts), language=language)
    scores = Scores(metric.measure(unmarked(text), task))
    scores.signature = signature
    return scores


def _get_metric(language: str, options: dict[str, Any]) -> tuple[Rouge, str]:
    """Return the metric and its signature, cached, since they cost as much as a short pair."""
    if not options.get("stop_list"):  # A file may change between calls.
        with suppress(TypeError, sumfw.UserError):  # The call below raises it with a clearer text.
            frozen = {key: tuple(v) if type(v) is list else v for key, v in options.items()}
            return _create_metric(language, **frozen)
    return _create_metric.__wrapped__(language, **options)


@lru_cache(maxsize=16, typed=True)
def _create_metric(language: str, **options: Any) -> tuple[Rouge, str]:
    metric = sumfw.create("metric", {**options, "name": "rouge"})
    return metric, metric.signature(language)


def score_files(
    summary: str, references: Sequence[str], language: str, assignments: Sequence[str]
) -> Scores:
    """Return the scores of the file `summary`. An assignment may omit its prefix `metric.`."""
    options = [f"metric.{each.removeprefix('metric.')}" for each in (*assignments, "name=rouge")]
    (metric,), _ = create_metrics(["rouge"], options)
    texts = []
    for path in (summary, *references):
        with located(path):
            texts.append(decode(read_bytes(path)))
            if texts[1:] and not texts[-1].strip():
                raise sumfw.UserError("the reference is empty")
    if not texts[0].strip():
        sumfw.warn(f"{summary}: the summary is empty")
    return rouge(texts[0], texts[1:], language=language, **sumfw.describe("metric", metric))
