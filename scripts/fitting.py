"""What the scripts that fit the bundled weights share."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import mannwhitneyu

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
LANGUAGES = ["en", "fr", "cs", "el", "ar", "he", "hi"]
PENALTY = 1e-3


def logistic(yes: Sequence[np.ndarray], no: Sequence[np.ndarray]) -> np.ndarray:
    """The weights of a logistic model, and last its bias.

    Each class is a list of tables of features. The two classes weigh the same, and so do the
    tables of one class.
    """
    tables = [*yes, *no]
    x = np.vstack([np.column_stack([table, np.ones(len(table))]) for table in tables])
    y = np.arange(len(x)) < sum(map(len, yes))
    shares = [1 / (2 * len(group) * len(table)) for group in (yes, no) for table in group]
    weight = np.repeat(shares, [*map(len, tables)])

    def loss(b):
        z, penalised = x @ b, np.append(b[:-1], 0)
        value = weight @ (np.logaddexp(0, z) - y * z) + PENALTY * penalised @ penalised
        return value, x.T @ (weight * (expit(z) - y)) + 2 * PENALTY * penalised

    return minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x


def held_out_auc(yes: Sequence[np.ndarray], no: Sequence[np.ndarray]) -> float:
    """Fit on the first half of each table, and measure on the second."""
    halves = [[np.array_split(table, 2) for table in group] for group in (yes, no)]
    weights = logistic(*([first for first, _ in group] for group in halves))[:-1]
    a, b = (np.vstack([second for _, second in group]) @ weights for group in halves)
    return mannwhitneyu(a, b).statistic / (len(a) * len(b))


def named(names: Sequence[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip([*names, "BIAS"], weights.round(2).tolist(), strict=True))


def save(path: Path, model: object) -> None:
    path.write_text(json.dumps(model, ensure_ascii=False, indent=1) + "\n", "utf-8")
