"""Call a component, check what it returns, and name it in any error.

The pipeline stops at a component's first fault. The conformance checks look for the same faults.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from math import isfinite
from numbers import Integral
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from .._budget import Budget
from .._context import VERDICT_KINDS, Case, Context, Exclusion, Screening, Verdict
from .._graph import Graph, Pairs, Similarity
from .._model import Document, Edit, Sentence
from .._plugins.components import Breach, Stage, blame
from .._plugins.hooks import METHODS
from .._protocols import Comparison, Scorer, Versions

if TYPE_CHECKING:
    from .._graph import Floats, Rows


class Fault(NamedTuple):
    promise: str
    """The name of the conformance check that it fails."""
    what: str
    """What the component did, in words that follow its name."""


Faults = Iterator[Fault]


def call(kind: str, component: object, *arguments: Any) -> Any:
    """Return what the component's method answers to `arguments`, or raise a `PluginError`."""
    with blame(kind, component):
        answer, faults = examine(kind, component, *arguments)
        _refuse(faults)
        return answer


def examine(kind: str, component: object, *arguments: Any) -> tuple[Any, Faults]:
    """Return what the component's method answers to `arguments`, and the faults in that."""
    answer = getattr(component, METHODS[kind])(*arguments)
    answer = [*answer] if isinstance(answer, Iterator) else answer
    return answer, _FAULT_FINDERS[kind](answer, *arguments)


@attrs.frozen
class Checked:
    """The ranker, scorer, judge or similarity of a stage. It is built on first use."""

    stage: Stage

    def rank(self, context: Context) -> Floats:
        return _round(call("ranker", self.stage.component, context) if context.candidates else [])

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        return CheckedScorer(self.stage.component).score(context, summaries)

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        return [*call("judge", self.stage.component, cases)] if cases else []

    def build(self, sentences: Sequence[Sentence], query: Sentence | None) -> Graph:
        with blame("similarity", similarity := self.stage.component):
            return _CheckedGraph(similarity, similarity.build(sentences, query))


@attrs.frozen
class CheckedScorer:
    """A scorer whose answers are checked, and whose faults are blamed on it by name."""

    scorer: Scorer

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        return _round(call("scorer", self.scorer, context, summaries) if summaries else [])


@attrs.frozen
class _CheckedGraph:
    """Blames the similarity, and not the ranker that happens to call its graph."""

    similarity: Similarity
    graph: Graph

    def relevance(self, rows: Rows) -> Floats:
        with blame("similarity", self.similarity):
            return _check_numbers(self.graph.relevance(rows), len(rows))

    def product(self, rows: Rows) -> Callable[[Floats], Floats]:
        with blame("similarity", self.similarity):
            product = self.graph.product(rows)
            _check_numbers(product(rows.astype(float)), len(rows))  # Once: it is the inner loop.
            return product

    def block(self, rows: Rows, columns: Rows) -> Floats:
        with blame("similarity", self.similarity):
            return _check_numbers(self.graph.block(rows, columns), len(rows), len(columns))

    def pairs(self, rows: Rows, columns: Rows, threshold: float) -> Pairs:
        with blame("similarity", self.similarity):
            return Pairs(*self.graph.pairs(rows, columns, threshold))


def _refuse(faults: Faults) -> None:
    if fault := next(faults, None):
        raise Breach(fault.what)


def _check_numbers(raw: object, *shape: int) -> Floats:
    import numpy as np

    _refuse(find_number_faults(raw, *shape))
    return np.asarray(raw, np.float64)


def _round(scores: object) -> Floats:
    """Return nine digits or so: noise must not break a tie, or differ between processes."""
    import numpy as np

    mantissa, exponent = np.frexp(np.asarray(scores, np.float64))
    return np.asarray(np.ldexp(np.round(mantissa * 2**30), exponent - 30))


def find_number_faults(raw: object, *shape: int) -> Faults:
    import numpy as np

    values = np.asarray(raw, np.float64)
    if values.shape != shape:
        if values.ndim == len(shape) == 1:
            yield Fault("shape", f"gave {len(values)} scores where {shape[0]} were due")
        else:
            yield Fault("shape", f"gave values of the shape {values.shape}, not {shape}")
    if not (finite := np.isfinite(values)).all():
        yield Fault("finite", f"gave {values[~finite][0]}, which is not finite")


def _find_verdict_faults(verdicts: Sequence[object], cases: Sequence[Case]) -> Faults:
    if len(verdicts) != len(cases):
        yield Fault("shape", f"gave {len(verdicts)} verdicts on {len(cases)} cases")
    for case, verdict in zip(cases, verdicts, strict=False):
        if not isinstance(verdict, Verdict) or verdict.sentence is not case.sentence:
            yield Fault("shape", f"gave {verdict!r} as its Verdict on {case.sentence.text!r}")
            continue
        if verdict.kind not in VERDICT_KINDS:
            yield Fault("shape", f"gave the kind {verdict.kind!r}")
        if not 0 <= verdict.known <= 1:
            yield Fault("range", f"gave {verdict.known} as the share that is known")
        if not (verdict.evidence or verdict.kind == "new"):
            yield Fault("evidence", f"gave a {verdict.kind!r} verdict with no evidence")
        for sentence in set(verdict.evidence).difference(case.read):
            yield Fault("evidence", f"gave {sentence!r} as evidence, which its case has not read")


def _find_screening_faults(found: object, context: Context) -> Faults:
    if not isinstance(found, Screening):
        yield Fault("new_only", f"gave a {type(found).__name__}, not a Screening")
        return
    for field, wanted in [("excluded", Exclusion), ("changed", Sentence), ("verdicts", Verdict)]:
        if not all(isinstance(value, wanted) for value in getattr(found, field).values()):
            yield Fault("new_only", f"gave a value in `{field}` that is no {wanted.__name__}")
    if not all(0 <= value <= 1 for value in found.clarity.values()):
        yield Fault("new_only", "gave a clarity that is not from 0 to 1")
    named = {*found.excluded, *found.changed, *found.verdicts, *found.clarity}
    for sentence in named.union(*found.conflicts, *found.leans.items()).difference(context.new):
        yield Fault("new_only", f"named {sentence!r}, which is not among the new sentences")


def _find_edit_faults(edits: Sequence[object], _context: Context, sentence: Sentence) -> Faults:
    for edit in edits:
        if not isinstance(edit, Edit) or not isinstance(edit.text, str):
            yield Fault("spans", f"gave {edit!r}, not an Edit with a text")
        elif not 0 <= index(edit.start) <= index(edit.end) <= len(sentence.text):
            yield Fault("spans", f"gave {edit!r}, which is not within `sentence.text`")


def _find_selection_faults(
    chosen: Sequence[Sentence], context: Context, budget: Budget, *_advisers: object
) -> Faults:
    distinct = set(chosen)
    if len(distinct) < len(chosen):
        yield Fault("eligible", "chose a sentence twice")
    for sentence in filterfalse(set(context.eligible).__contains__, chosen):
        yield Fault("eligible", f"chose {sentence!r}, which is not eligible")
    if (left := budget.left(chosen)) < 0:
        size = f"{budget.limit - left} {budget.unit}"
        yield Fault("limit", f"chose {size}, over the limit of {budget.limit} {budget.unit}")
    for sentence in chosen:
        for rival in context.rivals(sentence) & distinct:
            yield Fault("conflicts", f"chose {sentence.text!r} and {rival.text!r}, which conflict")


def _find_order_faults(ordered: Sequence[object], _: Context, chosen: Sequence[Sentence]) -> Faults:
    if Counter(ordered) != Counter(chosen):
        yield Fault("same", f"gave {len(ordered)} sentences, not the chosen ones, each once")


def _find_label_faults(
    labels: Sequence[object], documents: Sequence[Document], *_: object
) -> Faults:
    if len(labels) != len(documents):
        yield Fault("shape", f"gave {len(labels)} numbers for {len(documents)} documents")
    for label in labels:
        if not isinstance(label, Integral) or int(label) < 0:
            yield Fault("shape", f"gave {label!r}, not a whole number from 0")


def _find_comparison_faults(found: object, versions: Versions) -> Faults:
    if not isinstance(found, Comparison):
        yield Fault("shape", f"gave a {type(found).__name__}, not a Comparison")
        return
    old, new = ({*map(id, side)} for side in (versions.old, versions.new))
    for pick, removed in found.changes:
        if id(pick.document) not in (old if removed else new):
            side = "old" if removed else "new"
            yield Fault("shape", f"placed {pick.text!r} outside the {side} version")
        elif not 0 <= index(pick.start) <= index(pick.end) <= len(pick.document.text):
            span = f"{pick.start} to {pick.end}"
            yield Fault("shape", f"placed {pick.text!r} at {span}, outside its document")
        elif not isfinite(pick.score):
            yield Fault("shape", f"gave {pick.text!r} the score {pick.score}")


# Each is handed an answer, and then the arguments of the method that gave it.
_FAULT_FINDERS: dict[str, Callable[..., Faults]] = {
    "filter": _find_screening_faults,
    "judge": _find_verdict_faults,
    "differ": _find_comparison_faults,
    "rewriter": _find_edit_faults,
    "ranker": lambda scores, context: find_number_faults(scores, len(context.candidates)),
    "scorer": lambda scores, _context, summaries: find_number_faults(scores, len(summaries)),
    "selector": _find_selection_faults,
    "orderer": _find_order_faults,
    "grouper": _find_label_faults,
}
