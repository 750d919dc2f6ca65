"""Metrics as the command line names them, and their scores as one flat record."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import sumfw
from sumfw.cli import parse_assignments


class Key(NamedTuple):
    """What a number is, such as the recall of ROUGE-2."""

    measure: str
    statistic: str


Scores = dict[Key, float]


def metrics_of(names: Sequence[str], assignments: Sequence[str]) -> list[sumfw.Metric]:
    """The metrics. "metric.KEY=VALUE" is for the first, and "metric.NAME.KEY=VALUE" for any."""
    specs = {name: {"name": name} for name in names}
    for layer in parse_assignments(assignments):
        ((key, value),) = layer["metric"].items()
        if key in specs and isinstance(value, dict):
            specs[key] |= value
        else:
            specs[names[0]][key] = value
    try:
        return [sumfw.create("metric", spec) for spec in specs.values()]
    except sumfw.UserError as error:
        if assignments and len(specs) > 1:
            raise sumfw.UserError(f"{error}; metric.NAME.KEY says which metric") from error
        raise


def signature(metrics: Sequence[sumfw.Metric], language: str) -> str:
    """The settings behind a score: each metric's own account, or else its name and options."""

    def of(metric: sumfw.Metric) -> str:
        if hasattr(metric, "signature"):
            return str(metric.signature(language))
        options = sumfw.describe("metric", metric)
        return "|".join([options.pop("name"), *(f"{k}:{v}" for k, v in options.items())])

    return " ".join(map(of, metrics))


def measure(metrics: Sequence[sumfw.Metric], summary: str, task: sumfw.Task) -> Scores:
    """The scores of all `metrics`. A metric that misbehaves is blamed by name."""
    scores: Scores = {}
    for metric in metrics:
        try:
            for name, values in metric.measure(summary, task).items():
                for statistic, value in values.items():
                    if (key := Key(str(name), str(statistic))) in scores:
                        raise sumfw.UserError(f"two metrics give a score named {name!r}")
                    scores[key] = _finite(value)
        except (sumfw.Error, OSError):
            raise
        except Exception as error:
            raise sumfw.PluginError(
                f"metric {sumfw.describe('metric', metric)['name']!r} did not give"
                f" {{name: {{statistic: number}}}} for {task.origin}: {error!r}"
            ) from error
    return scores


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a score")
    return float(value)
