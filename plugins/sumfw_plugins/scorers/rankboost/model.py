"""A learned ranking function, and its file."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import sumfw
from sumfw import Context, Sentence, UserError
from sumfw.toolkit.errors import located
from sumfw.toolkit.graph import Floats
from sumfw.toolkit.ranking import CheckedScorer
from sumfw.toolkit.text import read_bytes

from .boosting import Stump, combined, quantiles

FORMAT = "sumfw-rankboost"
VERSION = 1

_TIE_BREAK = 1e-6  # Too small to overturn a stump, and large enough to outlast rounding.


class Model:
    """Stumps over the ranks that some scorers, its features, give within a list of summaries."""

    def __init__(self, features: Sequence[sumfw.Scorer], stumps: Sequence[Stump]) -> None:
        self.features = features
        self.stumps = stumps
        self.weights = [
            math.fsum(stump.weight for stump in stumps if stump.feature == j)
            for j in range(len(features))
        ]
        """The total weight of each feature."""

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        used = {stump.feature for stump in self.stumps}
        x = np.zeros((len(summaries), len(self.features)))
        for j in sorted(used):
            x[:, j] = ranks(self.features[j], context, summaries)
        return self.apply(x)

    def apply(self, x: Floats) -> Floats:
        """H for each row of ranks. Where the stumps tie, the ranks themselves decide."""
        return np.asarray(combined(self.stumps, x) + _TIE_BREAK * (x * self.weights).sum(axis=1))


def ranks(
    feature: sumfw.Scorer, context: Context, summaries: Sequence[Sequence[Sentence]]
) -> Floats:
    """Where `feature` puts each summary in this list, from 0 to 1."""
    return quantiles(CheckedScorer(feature).score(context, summaries))


def dumps(model: Model, training: Mapping[str, Any]) -> str:
    """The text of a model file. `training` is a record for people; nothing reads it back."""
    features = [
        {
            "scorer": sumfw.describe("scorer", feature),
            "thresholds": [stump.threshold for stump in model.stumps if stump.feature == j],
            "weights": [stump.weight for stump in model.stumps if stump.feature == j],
        }
        for j, feature in enumerate(model.features)
    ]
    record = {"format": FORMAT, "version": VERSION, "training": training, "features": features}
    return json.dumps(record, indent=1) + "\n"


def load(path: Path) -> Model:
    """The model in a file. Every fault is a `UserError` that names the file."""
    with located(str(path)):
        content = read_bytes(path)
        try:
            record = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise UserError(f"damaged, or not a model: it is not JSON ({error})") from error
        return _model(_features(record))


def _features(record: object) -> list[object]:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise UserError("not a model that `sumfw train` wrote")
    version, features = record.get("version"), record.get("features")
    if type(version) is not int or version < 1:
        raise UserError("damaged: `version` must be a whole number from 1")
    if version > VERSION:
        raise UserError(
            f"a model of version {version} is newer than this sumfw, which reads up to {VERSION};"
            " upgrade sumfw, or train it again"
        )
    if not isinstance(features, list):
        raise UserError("damaged: `features` must be a list")
    return features


def _model(features: Iterable[object]) -> Model:
    scorers, stumps = [], []
    for j, feature in enumerate(features):
        match feature:
            case {"scorer": {"name": str(name)} as spec, "thresholds": [*at], "weights": [*by]} if (
                len(at) == len(by) and all(map(_is_number, at + by))
            ):
                with located(f"needs the scorer {name!r}"):
                    scorers.append(sumfw.create("scorer", spec))
                stumps += [Stump(j, *step) for step in zip(at, by, strict=True)]
            case _:
                raise UserError(
                    f"damaged: features[{j}] needs a `scorer` with a `name`,"
                    " and as many finite `thresholds` as `weights`"
                )
    if not stumps:
        raise UserError("damaged: no feature has a weight")
    return Model(scorers, stumps)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e100
