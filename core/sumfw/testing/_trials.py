"""How each kind of component is called, and what its answer must be like.

A trial gives plain data, so that two runs can be compared. A promise judges that data.
"""

import io
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from operator import index
from typing import Any, NamedTuple

import attrs
import numpy as np

from .._context import Context
from .._contracts import CheckedRanker, CheckedScorer
from .._errors import UserError
from .._forms import edited
from .._model import Budget, Document, Edit, Sentence, Source, Task
from .._pipeline import Pipeline
from .._summary import Pick, Summary, Timeline
from .._verdicts import KINDS, Case
from ._samples import UNTIDY, Sample

BUDGETS = Budget(25), Budget(2), Budget(2, "sentences"), Budget(12, truncate=True)


class Setup(NamedTuple):
    """All that a component is handed."""

    sample: Sample
    context: Context
    documents: list[Document]
    summaries: list[list[Sentence]]

    @classmethod
    def of(cls, sample: Sample) -> "Setup":
        context = sample.context()
        summaries = [[], [*context.new[:1]], [*reversed(context.new)], [*context.history]]
        return cls(sample, context, sample.documents, summaries)


class Promise(NamedTuple):
    statement: str
    holds: Callable[[Any, Setup], object]


class Trial(NamedTuple):
    run: Callable[[Any, Setup], Any]
    promises: Mapping[str, Promise]


class _Shortest(NamedTuple):
    """A ranker and scorer whose scores are negative or, with a weight of 0, all equal."""

    weight: float

    def rank(self, context: Context) -> list[float]:
        return [-self.weight * sentence.words for sentence in context.candidates]

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> list[float]:
        return [-self.weight * sum(s.words for s in summary) for summary in summaries]


def _rounds(setup: Setup) -> list[Context]:
    return [setup.context, setup.context.choose(*setup.context.new[:1])]


def _rank(ranker: Any, setup: Setup) -> list[Any]:
    return [np.asarray(ranker.rank(context), float).tolist() for context in _rounds(setup)]


def _score(scorer: Any, setup: Setup) -> Any:
    return np.asarray(scorer.score(setup.context, setup.summaries), float).tolist()


def _select(selector: Any, setup: Setup) -> list[tuple[Budget, list[int]]]:
    choices = []
    for budget, judge in product(BUDGETS, map(_Shortest, (1, 0))):
        chosen = selector.select(setup.context, budget, CheckedRanker(judge), CheckedScorer(judge))
        choices.append((budget, [setup.context.new.index(sentence) for sentence in chosen]))
    return choices


def _every_choice(
    holds: Callable[[Context, Budget, list[Sentence]], object],
) -> Callable[[Any, Setup], bool]:
    return lambda choices, setup: all(
        holds(setup.context, budget, [setup.context.new[i] for i in chosen])
        for budget, chosen in choices
    )


def _build(similarity: Any, setup: Setup) -> dict[str, Any]:
    sentences = (*setup.context.history, *setup.context.new)
    graph, rows = similarity.build(sentences, setup.context.query), np.arange(len(sentences))
    some = rows[::-2]
    left, right, weight, _exact = graph.pairs(some, rows, 0.25)
    paired = np.zeros((len(some), len(rows)))
    paired[left, right] = weight
    return {
        "relevance": np.asarray(graph.relevance(rows)).tolist(),
        "block": np.asarray(graph.block(rows, rows)).tolist(),
        "product": np.asarray(graph.product(some)(some + 1.0)).tolist(),
        "pairs": paired.tolist(),
    }


def _has_shape(graph: dict[str, Any], setup: Setup) -> bool:
    size = len(setup.context.history) + len(setup.context.new)
    return np.shape(graph["relevance"]) == (size,) and np.size(graph["block"]) == size**2


def _is_weights(graph: dict[str, Any], _setup: Setup) -> bool:
    values = np.append(graph["block"], graph["relevance"])
    return bool(((values >= 0) & (values <= 1 + 1e-6)).all())


def _is_symmetric(graph: dict[str, Any], _setup: Setup) -> bool:
    weights = np.atleast_2d(graph["block"])
    return np.allclose(weights, weights.T, atol=1e-6) and not weights.diagonal().any()


def _is_consistent(graph: dict[str, Any], _setup: Setup) -> bool:
    if not graph["block"]:
        return True
    some = np.arange(len(graph["block"]))[::-2]
    block = np.array(graph["block"])[some]
    clear = abs(block - 0.25) > 1e-6
    same_pairs = np.allclose(clear * graph["pairs"], clear * block * (block > 0.25), atol=1e-5)
    return same_pairs and np.allclose(graph["product"], block[:, some] @ (some + 1), atol=1e-4)


def _analyse(preprocessor: Any, setup: Setup) -> list[tuple[Any, ...]]:
    language = setup.sample.language
    documents = [*setup.documents, *[UNTIDY] * (language == "en")]
    return [
        (_is_in_place(s, documents), s.text, s.tokens, s.stems, s.terms)
        for s in preprocessor.analyse(documents, language)
    ]


def _is_in_place(sentence: Sentence, documents: Sequence[Document]) -> bool:
    text, start, end = sentence.document.text, sentence.start, sentence.end
    within = sentence.document in documents and 0 <= start <= end <= len(text)
    return within and sentence.text.split() == text[start:end].split()


def _rewrite(rewriter: Any, setup: Setup) -> list[tuple[str, list[Any]]]:
    pipeline = Pipeline(filters=[])
    return [
        (sentence.text, [*rewriter.rewrite(context, sentence)])
        for context in (setup.context, pipeline.context(pipeline.analyse([UNTIDY])))
        for sentence in context.eligible
    ]


def _is_edit_of(text: str, edit: object) -> bool:
    if not isinstance(edit, Edit) or not isinstance(edit.text, str):
        return False
    return 0 <= index(edit.start) <= index(edit.end) <= len(text)


def _order(orderer: Any, setup: Setup) -> list[list[int]]:
    new = setup.context.new
    context = attrs.evolve(setup.context, scores={s: -s.words for s in new})
    return [[_place(s, chosen) for s in orderer.order(context, chosen)] for chosen in _some(new)]


def _some(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    return [(), sentences[::-2], sentences]


def _screen(filter: Any, setup: Setup) -> list[list[int]]:
    found, place = filter.screen(setup.context), {s: i for i, s in enumerate(setup.context.new)}
    groups = found.excluded, found.changed, found.verdicts, *found.conflicts
    return [[place.get(sentence, -1) for sentence in group] for group in groups]


def _cases(setup: Setup) -> list[Case]:
    """Each new sentence given nothing, all that was read, and the other new sentences."""
    new, history = setup.context.new, setup.context.history
    return [
        Case(sentence, read, setup.sample.language)
        for sentence in new
        for read in ((), history, tuple(s for s in new if s is not sentence))
    ]


def _judge(judge: Any, setup: Setup) -> list[tuple[bool, str, float, list[int]]]:
    cases = _cases(setup)
    return [
        (v.sentence is c.sentence, v.kind, v.known, [_place(s, c.read) for s in v.evidence])
        for c, v in zip(cases, judge.judge(cases), strict=True)
    ]


def _place(sentence: Sentence, among: Sequence[Sentence]) -> int:
    return among.index(sentence) if sentence in among else -1


def _group(grouper: Any, setup: Setup) -> list[Any]:
    _, read, _, language = setup.sample
    return [*grouper.group(setup.documents, [[Document(text)] for text in read], language)]


def _measure(metric: Any, setup: Setup) -> list[float]:
    _, read, query, language = setup.sample
    references = [*read, "The port reopened.\nDivers found the boats."]
    task = Task(setup.documents, map(Document, read), "sample", query, language, 100, references)
    task = attrs.evolve(task, facts={"The port reopened.": {"reopening": 1}})
    named = metric.measure("\n".join(s.text for s in setup.context.new[:3]), task)
    return [float(value) for scores in named.values() for value in scores.values()]


def _write(writer: Any, setup: Setup) -> str:
    picks = (Pick(f"{s.text}\x1b[2J", s.document, s.start, s.end, 1) for s in setup.context.new)
    summary, out = Summary(tuple(picks), "sample"), io.StringIO()
    writer.write(summary, out)
    writer.write(Timeline("Sample", (summary,)), out)
    return out.getvalue()


def _read(reader: Any, setup: Setup) -> list[Any]:
    try:
        return list(reader.read(Source("sample", "\n".join(setup.sample.new).encode(), "txt")))
    except UserError:
        return []


_FINITE = Promise("Every score is finite.", lambda scores, _: np.isfinite(np.hstack(scores)).all())

TRIALS = {
    "reader": Trial(_read, {
        "shape": Promise(
            "It gives documents and sources, or a UserError for another format.",
            lambda found, _: all(isinstance(item, Document | Source) for item in found),
        ),
    }),
    "preprocessor": Trial(_analyse, {
        "offsets": Promise(
            "A sentence's offsets point at its text, in a document that it was handed.",
            lambda found, _: all(in_place for in_place, *_ in found),
        ),
        "stems": Promise(
            "Each token has a stem, and each term is a stem.",
            lambda found, _: all(len(a) == len(b) and {*c} <= {*b} for *_, a, b, c in found),
        ),
    }),
    "filter": Trial(_screen, {
        "new_only": Promise(
            "It names only new sentences.", lambda groups, _: all(-1 not in g for g in groups)
        ),
    }),
    "judge": Trial(_judge, {
        "shape": Promise(
            "It gives a verdict of one of the four kinds on each case, in order.",
            lambda found, _: all(in_order and kind in KINDS for in_order, kind, *_ in found),
        ),
        "range": Promise(
            "What is known is from 0 to 1.",
            lambda found, _: all(0 <= known <= 1 for *_, known, _evidence in found),
        ),
        "evidence": Promise(
            "Evidence is from the case's read sentences, and only `new` goes without.",
            lambda found, _: all(-1 not in e and (e or kind == "new") for _, kind, _k, e in found),
        ),
    }),
    "rewriter": Trial(_rewrite, {
        "spans": Promise(
            "It gives edits, each within the sentence's text.",
            lambda found, _: all(_is_edit_of(text, e) for text, edits in found for e in edits),
        ),
        "words_left": Promise(
            "Its edits leave some text.", lambda found, _: all(edited(*each) for each in found)
        ),
    }),
    "similarity": Trial(_build, {
        "shape": Promise("The graph has a row for each sentence.", _has_shape),
        "range": Promise("Weights and relevance are from 0 to 1.", _is_weights),
        "symmetric": Promise("Weights are symmetric, with a zero diagonal.", _is_symmetric),
        "consistent": Promise("`product` and `pairs` agree with `block`.", _is_consistent),
    }),
    "ranker": Trial(_rank, {
        "shape": Promise(
            "It gives one score for each candidate.",
            lambda rounds, setup: [*map(np.shape, rounds)]
            == [(len(context.candidates),) for context in _rounds(setup)],
        ),
        "finite": _FINITE,
    }),
    "selector": Trial(_select, {
        "limit": Promise(
            "It keeps the limit.", _every_choice(lambda _, budget, chosen: budget.left(chosen) >= 0)
        ),
        "eligible": Promise(
            "It chooses only eligible sentences, each once.",
            _every_choice(lambda c, _, chosen: len({*chosen} & {*c.eligible}) == len(chosen)),
        ),
        "conflicts": Promise(
            "It chooses no two sentences that conflict.",
            _every_choice(lambda c, _, chosen: not any(c.rivals(s) & {*chosen} for s in chosen)),
        ),
    }),
    "scorer": Trial(_score, {
        "shape": Promise(
            "It gives one score for each summary.",
            lambda scores, setup: np.shape(scores) == (len(setup.summaries),),
        ),
        "finite": _FINITE,
    }),
    "orderer": Trial(_order, {
        "same": Promise(
            "It gives back the chosen sentences, each once.",
            lambda orders, setup: [*map(sorted, orders)]
            == [[*range(len(chosen))] for chosen in _some(setup.context.new)],
        ),
    }),
    "grouper": Trial(_group, {
        "shape": Promise(
            "It gives each document a number from 0.",
            lambda labels, setup: [index(n) >= 0 for n in labels] == [True] * len(setup.documents),
        ),
    }),
    "metric": Trial(_measure, {
        "shape": Promise("It gives a table of numbers for each name.", lambda scores, _: scores),
        "finite": _FINITE,
    }),
    "writer": Trial(_write, {
        "escapes": Promise("It passes on no escape code.", lambda text, _: "\x1b[2J" not in text),
    }),
}  # fmt: skip
