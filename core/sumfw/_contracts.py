"""Hold components to their contracts, and blame them by name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs

from ._components import describe
from ._context import Context, Screening
from ._errors import Error, PluginError
from ._model import Budget, Sentence
from ._registry import registry

if TYPE_CHECKING:
    from ._protocols import Filter, Floats, Graph, Ranker, Scorer, Selector, Similarity


class Breach(Exception):
    """A component returned what its protocol forbids."""


@contextmanager
def blamed(kind: str, component: object) -> Iterator[None]:
    """Turn whatever goes wrong inside into an error that names `component`."""
    try:
        yield
    except (Error, OSError):
        raise
    except Exception as error:
        name = describe(kind, component)["name"]
        plugins = "".join(f" of plugin {o.plugin}" for o in registry().offers[kind].get(name, []))
        fault = str(error) if isinstance(error, Breach) else f"raised {error!r}"
        raise PluginError(f"{kind} {name!r}{plugins} {fault}") from error


@attrs.frozen
class CheckedSimilarity:
    similarity: Similarity

    def build(self, sentences: Sequence[Sentence], query: Sentence | None) -> Graph:
        with blamed("similarity", self.similarity):
            graph = self.similarity.build(sentences, query)
            for method in ("relevance", "product", "block", "pairs"):
                if not hasattr(graph, method):
                    raise Breach(f"returned a graph without `{method}`")
            return graph


@attrs.frozen
class CheckedRanker:
    """A ranker that also keeps each sentence's latest score, for the core to finish with."""

    ranker: Ranker
    latest: dict[Sentence, float] = attrs.field(factory=dict, eq=False)

    def rank(self, context: Context) -> Floats:
        with blamed("ranker", self.ranker):
            raw = self.ranker.rank(context) if context.candidates else []
            scores = _scores(raw, len(context.candidates), "candidates")
        self.latest.update(zip(context.candidates, scores.tolist(), strict=True))
        return scores


@attrs.frozen
class CheckedScorer:
    """A scorer whose answers are checked, and whose faults are blamed on it by name."""

    scorer: Scorer

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        with blamed("scorer", self.scorer):
            raw = self.scorer.score(context, summaries) if summaries else []
            return _scores(raw, len(summaries), "summaries")


def screen(filter: Filter, context: Context) -> Screening:
    with blamed("filter", filter):
        found = filter.screen(context)
        if not isinstance(found, Screening):
            raise Breach(f"returned {type(found).__name__}, not a Screening")
        if set(found.excluded).union(found.changed, *found.conflicts).difference(context.new):
            raise Breach("named a sentence that is not among the new ones")
        return found


def select(
    selector: Selector, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
) -> list[Sentence]:
    with blamed("selector", selector):
        chosen = list(selector.select(context, budget, ranker, scorer))
        distinct = set(chosen)
        if len(distinct) < len(chosen):
            raise Breach("chose a sentence twice")
        if distinct.difference(context.eligible):
            raise Breach("chose a sentence that is not eligible")
        if budget.left(chosen) < 0:
            raise Breach(f"went over the limit of {budget.limit} {budget.unit}")
        if any(context.rivals(sentence) & distinct for sentence in chosen):
            raise Breach("chose two sentences that conflict")
        return chosen


def _scores(raw: object, count: int, things: str) -> Floats:
    import numpy as np

    scores = np.asarray(raw, dtype=np.float64)
    if scores.shape != (count,):
        raise Breach(f"returned scores of shape {scores.shape} for {count} {things}")
    if not np.isfinite(scores).all():
        raise Breach("returned a score that is not finite")
    # Keep nine digits or so: rounding noise must not break a tie, or differ between processes.
    mantissa, exponent = np.frexp(scores)
    return np.asarray(np.ldexp(np.round(mantissa * 2**30), exponent - 30))
