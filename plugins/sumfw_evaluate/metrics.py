"""Metrics as the command line names them, and their scores as one flat record."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw.cli import parse_assignments
from sumfw.toolkit.errors import unknown


class Key(NamedTuple):
    """What a number is, such as the recall of ROUGE-2."""

    measure: str
    statistic: str


Scores = dict[Key, float]


def metrics_of(names: Sequence[str], assignments: Sequence[str]) -> list[sumfw.Metric]:
    """The metrics, with each "metric.OPTION=VALUE" set on those that have the option."""
    layers = parse_assignments(each.removeprefix("metric.") for each in assignments)
    options = {key: value for layer in layers for key, value in layer.items()}
    if len(names) == 1:
        return [sumfw.create("metric", options | {"name": names[0]})]
    known = {name: _option_names(sumfw.create("metric", name)) for name in names}
    for key in sorted(options.keys() - (every := set().union(*known.values()))):
        raise unknown("metric option", key, every)
    return [
        sumfw.create("metric", {key: options[key] for key in options.keys() & own} | {"name": name})
        for name, own in known.items()
    ]


def needs_references(metric: sumfw.Metric) -> bool:
    return bool(getattr(metric, "needs_references", False))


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


def _option_names(metric: Any) -> set[str]:
    fields = attrs.fields(type(metric)) if attrs.has(type(metric)) else ()
    return {field.alias for field in fields if field.init}
