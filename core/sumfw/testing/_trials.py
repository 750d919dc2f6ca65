"""Made-up input, and how each kind of component is tried on it.

A trial yields each `Fault` that it finds, and also the component's answers, in a form whose `repr`
is the same for equal answers. Two runs are compared by these.
"""

import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import product
from reprlib import repr as abbreviate
from typing import Any, NamedTuple

import attrs
import numpy as np

from .._budget import Budget
from .._context import Case, Context, Exclusion, Screening
from .._errors import UserError
from .._model import Document, Sentence, Source, Task
from .._pipeline import Pipeline
from .._plugins.components import Stage, describe
from .._steps.contracts import Checked, Fault, examine, find_number_faults
from .._steps.rewriting import apply_edits
from .._summary import Pick, Summary, Timeline

Findings = Iterator[object]

_UNTIDY = Document(
    "PORTHAVEN (AP) _ However,  the “Café ﬁve” \U0001f6a2 (a ferry) sank on Tuesday &amp; lies\r\n"
    "in the\u00a0port.\n\n\tIts master, Ann Lee, 52, who swam ashore, said so in order to help"
    " <b>divers</b> [1] — and İzmir didn't… The port reopened. The port reopened.",
    "untidy",
    date="2025-03-06",
)
"""Text that a component might tidy, after which its offsets would be wrong."""
_BUDGETS = Budget(25), Budget(2), Budget(2, "sentences"), Budget(12, truncate=True)
_THRESHOLD = 0.25
_ESCAPE = "\x1b[2J"


class Sample(NamedTuple):
    new: tuple[str, ...]
    read: tuple[str, ...] = ()
    query: str | None = None
    language: str = "en"


class Setup:
    """Fresh input for a trial. With five sentences or more, it has an exclusion and a conflict."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.language = sample, sample.language
        self.documents = [Document(text, f"new-{n}") for n, text in enumerate(sample.new)]
        self.read = [Document(text, "read") for text in sample.read]
        self.pipeline = pipeline = Pipeline(filters=[], query=sample.query, language=self.language)
        context = pipeline.context(pipeline.analyse(self.documents), pipeline.analyse(self.read))
        if len(context.new) >= 5:
            screening = Screening({context.new[0]: Exclusion("left out")}, {}, [context.new[1:3]])
            context = attrs.evolve(context, screening=screening)
        self.context = context
        self.summaries = [[], [*context.new[:1]], [*reversed(context.new)], [*context.history]]


def _ask(kind: str, component: object, *arguments: Any) -> Generator[object, None, Any]:
    """Yield the component's answer and the faults that the pipeline would find; then return it."""
    answer, faults = examine(kind, component, *arguments)
    yield from (answer, *faults)
    return answer


def try_reader(reader: Any, setup: Setup) -> Findings:
    """The source has both content and a URL, to suit a reader of a suffix or of a scheme.

    The URL has no host, so that a check sends no request.
    """
    name = describe("reader", reader)["name"]
    kind = "sample" if ":" in name else name  # A reader that is not installed has no name.
    url, content = f"{kind}:///sample", "\n".join(setup.sample.new).encode()
    with suppress(UserError):
        yield from try_reader_on(Source(url, content, kind, url), reader, setup)


def try_reader_on(source: Source, reader: Any, _setup: Setup) -> Findings:
    if not (found := [*reader.read(attrs.evolve(source, notes={}))]):
        raise UserError(f"it found nothing in {source.name}")
    for item in found:
        if not isinstance(item, Document | Source):
            yield Fault("shape", f"gave the {type(item).__name__} {abbreviate(item)}")
        yield item, getattr(item, "text", "")


def try_preprocessor(preprocessor: Any, setup: Setup) -> Findings:
    documents = [*setup.documents, *[_UNTIDY] * (setup.language == "en")]
    for s in preprocessor.analyse(documents, setup.language):
        yield s.text, s.start, s.end, s.tokens, s.stems, s.terms
        if s.document not in documents or not 0 <= s.start <= s.end <= len(s.document.text):
            yield Fault("offsets", f"placed {s.text!r} in no document that it was handed")
        elif s.text.split() != (there := s.document.text[s.start : s.end]).split():
            yield Fault("offsets", f"gave {s.text!r} the offsets of {there!r}")
        if len(s.tokens) != len(s.stems) or not {*s.terms} <= {*s.stems}:
            yield Fault("stems", f"gave the tokens {s.tokens}, stems {s.stems} and terms {s.terms}")


def try_filter(filter: Any, setup: Setup) -> Findings:
    return _ask("filter", filter, setup.context)


def try_judge(judge: Any, setup: Setup) -> Findings:
    """Each new sentence is judged against nothing, all that was read, and the other new ones."""
    new, history = setup.context.new, setup.context.history
    cases = [
        Case(sentence, read, setup.language)
        for sentence in new
        for read in ((), history, tuple(s for s in new if s is not sentence))
    ]
    return _ask("judge", judge, cases)


def try_differ(differ: Any, setup: Setup) -> Findings:
    """The text is compared with itself, an edited copy, nothing and another text, both ways."""
    text = setup.documents
    edited = [attrs.evolve(d, text=d.text.replace("five", "six")) for d in text]
    for other in [*map(attrs.evolve, text)], edited, [], [*setup.read, _UNTIDY]:
        for old, new in (text, other), (other, text):
            found = yield from _ask("differ", differ, setup.pipeline.versions(old, new))
            if old == new and found.changes:
                yield Fault("equal", f"reported {found.changes[0].pick.text!r}")
            if (differing := {d.text for d in old} ^ {d.text for d in new}) and not found.changes:
                yield Fault("edited", f"found none in {abbreviate(sorted(differing))}")


def try_rewriter(rewriter: Any, setup: Setup) -> Findings:
    pipeline = Pipeline(filters=[])
    for context in setup.context, pipeline.context(pipeline.analyse([_UNTIDY])):
        for sentence in context.eligible:
            edits = yield from _ask("rewriter", rewriter, context, sentence)
            if not apply_edits(sentence.text, edits):
                yield Fault("words_left", f"left nothing of {sentence.text!r}")


def try_similarity(similarity: Any, setup: Setup) -> Findings:
    sentences = (*setup.context.history, *setup.context.new)
    graph, rows = similarity.build(sentences, setup.context.query), np.arange(len(sentences))
    relevance = np.asarray(graph.relevance(rows), float)
    block = np.asarray(graph.block(rows, rows), float)
    yield relevance.tolist(), block.tolist()
    if relevance.shape != rows.shape or block.size != len(rows) ** 2:
        shapes = f"{relevance.shape} and {block.shape}"
        yield Fault("shape", f"gave `relevance` and `block` the shapes {shapes} for {len(rows)}")

    block = block.reshape(len(rows), len(rows))
    for value in np.append(block, relevance):
        if not 0 <= value <= 1 + 1e-6:
            yield Fault("range", f"gave {value}")
    for i, j in np.argwhere(
        ~np.isclose(block, block.T, atol=1e-6) | np.diag(block.diagonal() != 0)
    ):
        yield Fault("symmetric", f"gave rows {i} and {j} the weights {block[i, j]}, {block[j, i]}")

    some = rows[::-2]
    left, right, weight, _exact = graph.pairs(some, rows, _THRESHOLD)
    part, paired = block[some], np.zeros((len(some), len(rows)))
    paired[left, right] = weight
    clear = abs(part - _THRESHOLD) > 1e-6  # Rounding may put the others on either side.
    for method, given, due in [
        ("pairs", clear * paired, clear * part * (part > _THRESHOLD)),
        ("product", np.asarray(graph.product(some)(some + 1.0)), part[:, some] @ (some + 1)),
    ]:
        yield given.tolist()
        if (wrong := ~np.isclose(given, due, atol=1e-4)).any():
            values = f"{given[wrong][0]:g} where `block` gives {due[wrong][0]:g}"
            yield Fault("consistent", f"gave in `{method}` {values}")


def try_ranker(ranker: Any, setup: Setup) -> Findings:
    for context in setup.context, setup.context.choose(*setup.context.new[:1]):
        yield from _ask("ranker", ranker, context)


def try_scorer(scorer: Any, setup: Setup) -> Findings:
    return _ask("scorer", scorer, setup.context, setup.summaries)


class _Shortest(NamedTuple):
    """A ranker and scorer whose scores are negative or, with a weight of 0, all equal."""

    weight: float

    def rank(self, context: Context) -> list[float]:
        return [-self.weight * sentence.words for sentence in context.candidates]

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> list[float]:
        return [-self.weight * sum(s.words for s in summary) for summary in summaries]


def try_selector(selector: Any, setup: Setup) -> Findings:
    for budget, weight in product(_BUDGETS, (1, 0)):
        helpers = (Checked(Stage(kind, _Shortest(weight))) for kind in ("ranker", "scorer"))
        yield from _ask("selector", selector, setup.context, budget, *helpers)


def try_orderer(orderer: Any, setup: Setup) -> Findings:
    new = setup.context.new
    context = attrs.evolve(setup.context, scores={s: -s.words for s in new})
    for chosen in (), new[::-2], new:
        yield from _ask("orderer", orderer, context, chosen)


def try_grouper(grouper: Any, setup: Setup) -> Findings:
    return _ask("grouper", grouper, setup.documents, [[d] for d in setup.read], setup.language)


def try_metric(metric: Any, setup: Setup) -> Findings:
    _, read, query, language = setup.sample
    references = [*read, "The port reopened.\nDivers found the boats."]
    task = Task(setup.documents, setup.read, "sample", query, language, 100, references)
    task = attrs.evolve(task, facts={"The port reopened.": {"reopening": 1}})
    named = metric.measure("\n".join(s.text for s in setup.context.new[:3]), task)
    if not (scores := [float(score) for table in named.values() for score in table.values()]):
        yield Fault("shape", "gave no score")
    yield from (scores, *find_number_faults(scores, len(scores)))


def try_writer(writer: Any, setup: Setup) -> Findings:
    picks = (Pick(s.text + _ESCAPE, s.document, s.start, s.end, 1) for s in setup.context.new)
    summary, out = Summary(tuple(picks), "sample"), io.StringIO()
    writer.write(summary, out)
    writer.write(Timeline("Sample", (summary,)), out)
    yield out.getvalue()
    if _ESCAPE in out.getvalue():
        yield Fault("escapes", f"wrote {_ESCAPE!r}; sumfw.toolkit.text.printable prevents that")
