"""The pipeline: preprocess, filter, rewrite, rank, select and order, as a config says."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import attrs

from . import _config, _languages, _limits
from ._assignments import parse_assignments
from ._budget import Budget
from ._config import Config, Setup
from ._context import Context, Judge
from ._errors import UserError, located, warn
from ._graph import Similarity
from ._io.reading import read, warn_if_place
from ._model import Document, Sentence, Task
from ._plugins.components import blame
from ._protocols import (
    Comparison,
    Differ,
    Filter,
    Grouper,
    Orderer,
    Preprocessor,
    QueryReader,
    Ranker,
    Rewriter,
    Scorer,
    Selector,
    Versions,
)
from ._steps import contracts
from ._steps.screening import apply_filters
from ._steps.selection import select_summary
from ._summary import Summary, Timeline, render

Input = str | Path | Document | Summary
Inputs = Input | Iterable[Input]
T = TypeVar("T")
S = TypeVar("S", bound=Summary)

_LAST = datetime.datetime.max.replace(tzinfo=datetime.UTC)


class _Component(Generic[T]):
    """The attribute of a pipeline that gives the component of one stage."""

    def __set_name__(self, _owner: type, kind: str) -> None:
        self.kind = kind

    def __get__(self, pipeline: "Pipeline", _owner: type) -> T:
        return cast(T, pipeline._setup.stages[self.kind].component if pipeline else self)

    def __set__(self, _pipeline: "Pipeline", _value: T) -> None:
        raise AttributeError(f"a Pipeline is immutable; use replace({self.kind}=...)")


class Pipeline:
    """A reusable summarizer.

    `config` is a TOML file, a preset's name or a table, or a list of these to lay one over another.
    `settings` take the same keys and beat it, as flags do; `assignments` are those of `--set`.
    A component is a name, a table of `name` and options, or an object.

    >>> pipeline = Pipeline(ranker="lead", selector="top", sentences=1)
    >>> pipeline.summarize("The old dam held. The crews have left.").text
    'The old dam held.'
    """

    preprocessor = _Component[Preprocessor]()
    judge = _Component[Judge]()
    similarity = _Component[Similarity]()
    ranker = _Component[Ranker]()
    selector = _Component[Selector]()
    scorer = _Component[Scorer]()
    orderer = _Component[Orderer]()
    grouper = _Component[Grouper]()
    differ = _Component[Differ]()

    def __init__(self, config: Config = None, *assignments: str, **settings: Any) -> None:
        layers = list(_config.flatten(config))
        tables = [_config.load(layer) for layer in layers]
        try:
            base = _config.merge(_config.DEFAULTS, *tables)
            self._configure(base, [settings, *parse_assignments(assignments)])
        except UserError:
            for count, layer in enumerate(layers, 1):  # If a file is at fault, name it.
                if not isinstance(layer, Mapping):
                    with located(str(layer)):
                        Pipeline(tables[:count])
            raise

    def _configure(
        self, base: _config.Table, flags: list[_config.Table], earlier: Setup | None = None
    ) -> "Pipeline":
        self._base, self._flags = base, flags
        self._setup = Setup.resolve(_config.merge(base, *flags), earlier)
        self._settings = self._setup.settings
        return self

    def replace(self, *assignments: str, **settings: Any) -> "Pipeline":
        """Return a copy with more `settings`, then `assignments` such as "ranker.alpha2=0.02"."""
        flags = [*self._flags, settings, *parse_assignments(assignments)]
        return copy(self)._configure(self._base, flags, self._setup)

    def for_task(self, task: Task) -> "Pipeline":
        """Return a copy with the task's words, query and language, unless a setting names them.

        The language `auto` becomes that of the task's documents, if they all have the same.
        """
        own = {"words": task.words, "query": task.query, "language": task.language}
        pipeline = copy(self)._configure(_config.merge(self._base, own), self._flags, self._setup)
        languages = set(pipeline.languages([*task.history, *task.documents]))
        if pipeline._settings.language == _languages.AUTO and len(languages) == 1:
            return pipeline.replace(language=languages.pop())
        return pipeline

    @property
    def filters(self) -> list[Filter]:
        return self._setup.list_components("filters")

    @property
    def rewriters(self) -> list[Rewriter]:
        return self._setup.list_components("rewriters")

    @property
    def budget(self) -> Budget:
        return self._settings.budget

    @property
    def has_own_limit(self) -> bool:
        """Whether a config or a setting gave `budget`, which is otherwise the default."""
        return self._settings.has_limit

    @property
    def query(self) -> Sentence | None:
        """The whole query as one sentence, if it has any term."""
        text = " ".join((self._settings.query or "").split())
        if not text:
            return None
        document = Document(text, "query")
        parts = self.analyse([document])
        tokens, stems, terms = (
            tuple(word for part in parts for word in getattr(part, field))
            for field in ("tokens", "stems", "terms")
        )
        if not terms:
            if not self._request:
                warn(f"the query {text!r} has only stop words; ranking without it")
            return None
        return Sentence(text, document, 0, len(text), 0, tokens, stems, terms)

    @property
    def _request(self) -> str | None:
        """The query as it was typed, if the selector will read it. Under `all` none is called."""
        text = None if self._settings.all else (self._settings.query or "").strip()
        is_read = text and isinstance(self.selector, QueryReader) and self.selector.reads_query
        return text if is_read else None

    @property
    def config(self) -> dict[str, Any]:
        """The whole resolved config, as plain data."""
        return self._setup.table

    def summarize(self, documents: Inputs, *, read: Inputs = ()) -> Summary:
        """Summarize `documents` given `read`. A `str` is text; a `Path` is a file or folder."""
        return self.run(Task(self.documents(documents), self.documents(read)))

    def run(self, task: Task) -> Summary:
        """Summarize a task."""
        pipeline = self.for_task(task)
        _limits.check_before_analysis((*task.history, *task.documents))
        new = pipeline.analyse(_name_unnamed(task.documents, "text"))
        history = pipeline.analyse(_name_unnamed(task.history, "read"))
        return attrs.evolve(pipeline.select(pipeline.context(new, history)), id=task.id)

    def read(self, *locations: str | Path) -> list[Document]:
        """Return the documents in files, folders and URLs, under this config's reader options."""
        return read(*locations, **self._setup.reader)

    def analyse(self, documents: Iterable[Document]) -> tuple[Sentence, ...]:
        """Return the sentences of `documents`, in order of time; undated documents come last."""
        ordered = sorted(documents, key=lambda document: document.instant or _LAST)
        _limits.check_before_analysis(ordered)
        with blame("preprocessor", self.preprocessor):
            runs = groupby(zip(ordered, self.languages(ordered), strict=True), key=itemgetter(1))
            sentences = tuple(
                sentence
                for language, run in runs
                for sentence in self.preprocessor.analyse([each for each, _ in run], language)
            )
            _limits.check_sentences(sentences)
        return sentences

    def languages(self, documents: Sequence[Document]) -> list[str]:
        """Return the language of each document: the configured one, unless that is `auto`."""
        if self._settings.language == _languages.AUTO:
            return _languages.detect_each(documents)
        return [self._settings.language] * len(documents)

    def language_of(self, documents: Sequence[Document]) -> str:
        """Return the configured language or, if that is `auto`, that of most of the text."""
        language = self._settings.language
        return _languages.detect_language(documents) if language == _languages.AUTO else language

    def group(
        self, documents: Sequence[Document], stories: Sequence[Sequence[Document]], language: str
    ) -> list[int]:
        """Return the grouper's answer, checked."""
        return [*map(int, contracts.call("grouper", self.grouper, documents, stories, language))]

    def versions(self, old: Sequence[Document], new: Sequence[Document]) -> Versions:
        """Return what a differ is handed."""
        language = self.language_of([*new, *old])
        pipeline = self.replace(language=language)
        return Versions(tuple(old), tuple(new), language, pipeline.query, pipeline.analyse)

    def diff(self, old: Sequence[Document], new: Sequence[Document]) -> Comparison:
        """Return the differ's answer, once it is checked."""
        return cast(Comparison, contracts.call("differ", self.differ, self.versions(old, new)))

    def context(self, new: Sequence[Sentence], history: Sequence[Sentence] = ()) -> Context:
        """Return the filtered context of analysed sentences, ready for a ranker or a selector."""
        if self._settings.language == _languages.AUTO:
            documents = {id(s.document): s.document for s in new or history}.values()
            return self.replace(language=self.language_of([*documents])).context(new, history)
        everything = (*history, *new)
        _limits.check_sentences(everything)
        context = Context(
            history=tuple(history),
            new=tuple(new),
            query=self.query,
            language=self._settings.language,
            seed=self._settings.seed,
            everything=everything,
            similarity=contracts.Checked(self._setup.stages["similarity"]),
            judge=contracts.Checked(self._setup.stages["judge"]),
            limited=not self._settings.all,
            request=self._request,
            ranker=contracts.Checked(self._setup.stages["ranker"]),
        )
        context = apply_filters(context, self.filters, self.budget)
        query = context.query
        if query and context.eligible and not context.graph.relevance(context.rows(new)).any():
            if not context.request:
                warn(f"no new sentence matches the query {query.text!r}; ranking without it")
            return attrs.evolve(context, query=None)
        return context

    def select(self, context: Context) -> Summary:
        """Return the summary of a context."""
        return self.fit(lambda pipeline: select_summary(context, pipeline._setup))

    def fit(self, summarize: Callable[["Pipeline"], S]) -> S:
        """Return `summarize(pipeline)`, under a limit so low that the whole output fits this one's.

        Costs in tokens need not add up exactly, and a format adds its own text to the sentences.
        """
        budget, format = self.budget, self._settings.fit_format
        if not budget.counts_layout:
            return summarize(self)
        limit, whole = budget.limit, f"{budget.limit} {budget.unit}"
        while limit > 0:
            summary = summarize(self.replace(fit_format="", **{budget.unit: limit}))
            summary = attrs.evolve(summary, pipeline=self.config)
            if limit < budget.limit and not summary.has_news:
                summary = attrs.evolve(
                    summary, reason=f"no sentence fits in {whole} with its source"
                )
            size = budget.count(render(summary, format) if format else summary.text)
            if size <= budget.limit:
                return summary
            used = min(limit, budget.count(summary.text) or limit)
            limit = min(used - 1, used * budget.limit // size)
        raise UserError(f"the shortest output does not fit in {whole}; raise --{budget.unit}")

    def fits(self, result: Timeline) -> bool:
        """Return False if `result` as a whole, in the format `fit_format`, is over the limit."""
        budget, format = self.budget, self._settings.fit_format
        is_limited = format and budget.counts_layout
        return not is_limited or budget.count(render(result, str(format))) <= budget.limit

    def documents(self, inputs: Inputs) -> list[Document]:
        """Return the documents that some inputs stand for. A `str` is text; a `Path` is read."""
        items = (
            [inputs] if isinstance(inputs, Input) or not isinstance(inputs, Iterable) else inputs
        )
        documents = []
        for is_path, run in groupby(items, key=lambda item: isinstance(item, Path)):
            given: list[Any] = list(run)
            documents += (
                self.read(*given) if is_path else [d for x in given for d in _convert_input(x)]
            )
        return documents


def summarize(
    documents: Inputs,
    *,
    read: Inputs = (),
    config: Config = None,
    **settings: Any,
) -> Summary:
    """Say what `documents` add to `read`. A `str` is text; a `Path` is a file or folder.

    `config` and `settings` are those of `Pipeline`.

    >>> summarize("The dam held. The road is shut.", read="The dam held.").text
    'The road is shut.'
    """
    return Pipeline(config, **settings).summarize(documents, read=read)


def _name_unnamed(documents: Iterable[Document], prefix: str) -> list[Document]:
    return [
        document if document.id else attrs.evolve(document, id=f"{prefix}-{number}")
        for number, document in enumerate(documents, 1)
    ]


def _convert_input(item: object) -> list[Document]:
    match item:
        case str():
            warn_if_place(item)
            return [Document(item)]
        case Document():
            return [item]
        case Summary():  # Each sentence keeps its date, by which a later one may change it.
            return [attrs.evolve(p.document, text=p.text, outline=()) for p in item.sentences]
    raise UserError(f"expected a str, Path, Document or Summary, not {type(item).__name__}")
