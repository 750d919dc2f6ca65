"""How far the read sentences of each case cover its new one, and how likely that is a retelling."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sumfw import Case
from sumfw.toolkit.graph import Floats, Rows
from sumfw.toolkit.vectors import Sparse

from .wording import plain_terms

WEIGHTS = Path(__file__).with_name("retelling.json")


class Features(NamedTuple):
    """One value for each case. Terms count once, and the best read sentence holds most of them."""

    best: Floats
    """The share of its terms that the best read sentence holds."""
    two: Floats
    """The share that the best holds together with the one that holds most of the rest."""
    back: Floats
    """The share of the best one's terms that the new sentence holds."""
    size: Floats
    """The logarithm of its number of terms."""


class Overlap(NamedTuple):
    features: Features
    best: Rows
    """The place of the best read sentence in each case."""
    second: Rows
    """The place of the one that holds most of the rest; the best again, if none holds any."""
    likeness: list[list[float]]
    """For each read sentence of each case: the shared terms, over the mean number of terms."""


def overlap(cases: Sequence[Case]) -> Overlap:
    """Every case must have a read sentence."""
    read = [*chain.from_iterable(case.read for case in cases)]
    row = dict(zip(dict.fromkeys([*(case.sentence for case in cases), *read]), count()))
    terms = Sparse.counting([*map(plain_terms, row)])
    sizes, width = np.diff(terms.indptr), terms.shape[1]

    # A pair is a case with one of its read sentences. An entry is a term of a pair's new sentence.
    counts = np.array([len(case.read) for case in cases])
    starts, case_of = counts.cumsum() - counts, np.arange(len(cases)).repeat(counts)
    new = np.array([row[case.sentence] for case in cases])
    old = np.fromiter(map(row.__getitem__, read), np.intp)
    entries = terms.take(new[case_of])
    pair = entries.rows
    cells = np.append(terms.rows * width + terms.indices, terms.shape[0] * width)

    def held_by(sentences: Rows) -> Floats:
        wanted = sentences[pair] * width + entries.indices
        return np.asarray(cells[cells.searchsorted(wanted)] == wanted, float)

    def most(values: ArrayLike) -> Rows:
        return np.asarray(np.lexsort((np.negative(values), case_of))[starts])

    held = held_by(old)
    shared = np.bincount(pair, held, len(old))
    likeness = 2 * shared / np.maximum(sizes[new][case_of] + sizes[old], 1)
    best = most(shared + likeness / 2)
    by_best = held_by(old[best][case_of])
    rest = np.bincount(pair, held * (1 - by_best), len(old))
    second = most(rest)
    second = np.where(rest[second] > 0, second, best)
    own, its = np.maximum(sizes[new], 1), np.maximum(sizes[old[best]], 1)
    both = shared[best] + rest[second]
    features = Features(shared[best] / own, both / own, shared[best] / its, np.log(own))
    shares = iter(likeness.tolist())
    by_case = [[*islice(shares, len(case.read))] for case in cases]
    return Overlap(features, best - starts, second - starts, by_case)


def probability(features: Features) -> Floats:
    """A logistic model of a retelling, fitted by scripts/fit_retelling.py."""
    weights = _weights()
    odds = weights["BIAS"] + sum(weights[name] * x for name, x in features._asdict().items())
    return np.asarray(1 / (1 + np.exp(-odds)) * (features.best > 0))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
