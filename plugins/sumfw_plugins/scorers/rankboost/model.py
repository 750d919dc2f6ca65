"""A learned ranking function, and its file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import sumfw
from sumfw import Context, Scorer, Sentence, UserError
from sumfw.toolkit.errors import located
from sumfw.toolkit.graph import Floats
from sumfw.toolkit.ranking import CheckedScorer
from sumfw.toolkit.text import read_bytes

from .boosting import Stump, apply_stumps

FORMAT = "sumfw-rankboost"
VERSION = 2
"""Version 2 added `anchor`. A model with none is written as version 1."""

_TIE_BREAK = 1e-6  # Too small to outweigh a stump, but greater than floating-point noise.


class Anchor(NamedTuple):
    """A feature whose raw score, divided by the best in the list, is added to the model's score.

    It regularises the model towards that feature's choice. The stumps cannot do this: they see only
    ranks, which do not tell a small loss from a large one.
    """

    feature: int
    weight: float


@dataclass(frozen=True, eq=False)  # The fields of an attrs class would be taken for options.
class Model:
    """A weighted sum of stumps. Each tests the rank that one feature gives a summary in a list."""

    features: Sequence[Scorer]
    stumps: Sequence[Stump]
    anchor: Anchor | None = None

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        used = {part.feature for part in (*self.stumps, self.anchor) if part}
        raw = np.zeros((len(summaries), len(self.features)))
        for j in sorted(used):
            raw[:, j] = CheckedScorer(self.features[j]).score(context, summaries)
        return self.apply(raw)

    def apply(self, raw: Floats) -> Floats:
        """Return the scores of a list, given a row of the features' scores for each summary."""
        ranks = compute_ranks(raw)
        scores = apply_stumps(self.stumps, ranks)
        # Where the stumps tie, the weighted sum of the ranks decides.
        tested, weights = [s.feature for s in self.stumps], [s.weight for s in self.stumps]
        scores += _TIE_BREAK * (ranks[:, tested] * weights).sum(axis=1)
        if self.anchor:
            scores += self.anchor.weight * divide_by_best(raw[:, self.anchor.feature])
        return scores


def compute_ranks(raw: Floats) -> Floats:
    """Return each score's rank in its column, from 0 for the worst to 1. Ties share a rank."""
    if len(raw) < 2:
        return np.full(raw.shape, 0.5)
    ranks = [
        (ordered.searchsorted(column, "left") + ordered.searchsorted(column, "right") - 1) / 2
        for column, ordered in zip(raw.T, np.sort(raw.T), strict=True)
    ]
    return np.asarray(np.column_stack(ranks) / (len(raw) - 1))


def divide_by_best(scores: Floats) -> Floats:
    return np.asarray(scores / (np.abs(scores).max(initial=0) or 1))


def dumps(model: Model, training: Mapping[str, Any]) -> str:
    """Return the text of a model file. `training` is a record for people, and is never read."""
    features = [
        {
            "scorer": sumfw.describe("scorer", feature),
            "thresholds": [stump.threshold for stump in model.stumps if stump.feature == j],
            "weights": [stump.weight for stump in model.stumps if stump.feature == j],
        }
        for j, feature in enumerate(model.features)
    ]
    record = {"format": FORMAT, "version": 1, "training": training, "features": features}
    if model.anchor:
        record |= {"version": VERSION, "anchor": model.anchor._asdict()}
    return json.dumps(record, indent=1) + "\n"


def load(path: Path) -> Model:
    """Return the model in a file. Every fault is a `UserError` that names the file."""
    with located(str(path)):
        content = read_bytes(path)
        try:
            record = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise UserError(f"damaged, or not a model: it is not JSON ({error})") from error
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise UserError("not a model that `sumfw train` wrote")
        match record:
            case {"version": int(version)} if version > VERSION:
                raise UserError(
                    f"a model of version {version} is newer than this sumfw, which reads up to"
                    f" {VERSION}; upgrade sumfw, or train it again"
                )
            case {"version": 1 | 2, "features": list(features)}:
                anchor = _read_anchor(record.get("anchor"), len(features))
                return Model(*_read_features(features), anchor)
        raise UserError("damaged: `version` must be 1 or 2, and `features` must be a list")


def _read_features(features: list[object]) -> tuple[list[Scorer], list[Stump]]:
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
    return scorers, stumps


def _read_anchor(record: object, features: int) -> Anchor | None:
    match record:
        case None:
            return None
        case {"feature": int(j), "weight": weight} if 0 <= j < features and _is_number(weight):
            return Anchor(j, weight)
    raise UserError("damaged: `anchor` needs the index of a `feature`, and a finite `weight`")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e100
