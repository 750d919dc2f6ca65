"""The pipeline: preprocess, filter, rank and select, as a config says."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import attrs

from . import _config, _contracts, _finishing, _limits
from ._assignments import parse_assignments
from ._components import create, describe
from ._context import Context
from ._errors import UserError, located, warn
from ._model import Budget, Document, Sentence, Task
from ._protocols import Filter, Preprocessor, Ranker, Scorer, Selector, Similarity
from ._reading import read
from ._screening import screened
from ._summary import Summary

Input = str | Path | Document
Config = str | Path | Mapping[str, Any]


class Pipeline:
    """A reusable summarizer.

    `config` is a TOML file, a preset's name or a table. `settings` take the same keys and beat
    it, as flags do. A component is a name, a table of `name` and options, or an object.

    >>> pipeline = Pipeline(ranker="lead", selector="top", sentences=1)
    >>> pipeline.summarize("The old dam held. The crews have left.").text
    'The old dam held.'
    """

    def __init__(self, config: Config | None = None, **settings: Any) -> None:
        if isinstance(config, str | Path):
            name, config = str(config), _config.load(config)
            with located(name):
                Pipeline(config)  # Checked alone, so that a fault in the file names the file.
        self._base = _config.merge(_config.DEFAULTS, config or {})
        self._flags = [settings]
        self._build()

    def _build(self) -> None:
        table = _config.merge(self._base, *self._flags)
        self._settings = _config.settings_of(table)
        self._reader: dict[str, Any] = table.get("reader", {})
        self.preprocessor: Preprocessor = create("preprocessor", table["preprocessor"])
        self.filters: list[Filter] = [create("filter", spec) for spec in table["filters"]]
        self.similarity: Similarity = create("similarity", table["similarity"])
        self.ranker: Ranker = create("ranker", table["ranker"])
        self.selector: Selector = create("selector", table["selector"])
        self.scorer: Scorer = create("scorer", table["scorer"])

    def __setattr__(self, name: str, value: object) -> None:
        if name in _config.DEFAULTS and hasattr(self, name):
            raise AttributeError(f"a Pipeline is immutable; use replace({name}=...)")
        super().__setattr__(name, value)

    def replace(self, *assignments: str, **settings: Any) -> "Pipeline":
        """A copy with more `settings`, then `assignments` such as "ranker.alpha2=0.02"."""
        return self._with(self._base, [settings, *parse_assignments(assignments)])

    def for_task(self, task: Task) -> "Pipeline":
        """A copy with the task's words, query and language, unless a setting names them."""
        own = {"words": task.words, "query": task.query, "language": task.language}
        return self._with(_config.merge(self._base, own), [])

    def _with(self, base: _config.Table, flags: list[_config.Table]) -> "Pipeline":
        copy = object.__new__(Pipeline)
        copy._base, copy._flags = base, [*self._flags, *flags]
        if flags:
            copy._build()
        else:  # The components stay, and with them any model that they have loaded.
            vars(copy).update(vars(self), _base=base)
            copy._settings = _config.settings_of(_config.merge(base, *self._flags))
        return copy

    @property
    def budget(self) -> Budget:
        return self._settings.budget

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
            warn(f"the query {text!r} has only stop words; ranking without it")
            return None
        return Sentence(text, document, 0, len(text), 0, tokens, stems, terms)

    @property
    def config(self) -> dict[str, Any]:
        """The whole resolved config, as plain data."""
        return {
            **self._settings.to_table(),
            **({"reader": self._reader} if self._reader else {}),
            "filters": [describe("filter", each) for each in self.filters],
            **{stage: describe(stage, getattr(self, stage)) for stage in _config.STAGES},
        }

    def summarize(
        self, documents: Input | Iterable[Input], *, read: Input | Iterable[Input] = ()
    ) -> Summary:
        """Summarize `documents` given `read`. A `str` is text; a `Path` is a file or folder."""
        return self.run(Task(self._documents(documents), self._documents(read)))

    def run(self, task: Task) -> Summary:
        """Summarize a task."""
        pipeline = self.for_task(task)
        _limits.check_documents((*task.history, *task.documents))
        new = pipeline.analyse(_named(task.documents, "text"))
        history = pipeline.analyse(_named(task.history, "read"))
        return attrs.evolve(pipeline.select(pipeline.context(new, history)), id=task.id)

    def read(self, *locations: str | Path) -> list[Document]:
        """The documents in files, folders and URLs, under this config's reader options."""
        return read(*locations, **self._reader)

    def analyse(self, documents: Iterable[Document]) -> tuple[Sentence, ...]:
        """The sentences of `documents`, in date order; undated documents come last."""
        ordered = sorted(documents, key=lambda document: document.date or datetime.date.max)
        _limits.check_documents(ordered)
        with _contracts.blamed("preprocessor", self.preprocessor):
            sentences = tuple(self.preprocessor.analyse(ordered, self._settings.language))
            _limits.check_sentences(sentences)
        return sentences

    def context(self, new: Sequence[Sentence], history: Sequence[Sentence] = ()) -> Context:
        """The filtered context of analysed sentences, ready for a ranker or a selector."""
        everything = (*history, *new)
        _limits.check_sentences(everything)
        context = Context(
            history=tuple(history),
            new=tuple(new),
            query=self.query,
            language=self._settings.language,
            seed=self._settings.seed,
            everything=everything,
            similarity=_contracts.CheckedSimilarity(self.similarity),
        )
        context = screened(context, self.filters, self.budget)
        query = context.query
        if query and context.eligible and not context.graph.relevance(context.rows(new)).any():
            warn(f"no new sentence matches the query {query.text!r}; ranking without it")
            return attrs.evolve(context, query=None)
        return context

    def select(self, context: Context) -> Summary:
        """The summary of a context."""
        ranker = _contracts.CheckedRanker(self.ranker)
        scorer = _contracts.CheckedScorer(self.scorer)
        chosen = []
        if context.eligible:
            chosen = _contracts.select(self.selector, context, self.budget, ranker, scorer)
            if not all(sentence in ranker.latest for sentence in context.eligible):
                ranker.rank(context)
        explain = self._settings.explain
        picks = _finishing.finish(context, self.budget, chosen, ranker.latest, explain)
        return Summary(
            picks,
            reason=None if picks else _finishing.why_empty(context, self.budget),
            pipeline=self.config,
            diagnostics={stage: dict(facts) for stage, facts in context.diagnostics.items()},
            omitted=_finishing.omissions(context, ranker) if explain else (),
        )

    def _documents(self, inputs: Input | Iterable[Input]) -> list[Document]:
        items = [inputs] if isinstance(inputs, Input) else list(inputs)
        for item in items:
            if not isinstance(item, Input):
                raise UserError(f"expected a str, Path or Document, not {type(item).__name__}")
        documents = []
        for is_path, run in groupby(items, key=lambda item: isinstance(item, Path)):
            given: list[Any] = list(run)
            if is_path:
                documents += self.read(*given)
            else:
                documents += [Document(item) if isinstance(item, str) else item for item in given]
        return documents


def summarize(
    documents: Input | Iterable[Input],
    *,
    read: Input | Iterable[Input] = (),
    config: Config | None = None,
    **settings: Any,
) -> Summary:
    """Say what `documents` add to `read`. A `str` is text; a `Path` is a file or folder.

    `config` and `settings` are those of `Pipeline`.

    >>> summarize("The dam held. The road is shut.", read="The dam held.").text
    'The road is shut.'
    """
    return Pipeline(config, **settings).summarize(documents, read=read)


def _named(documents: Iterable[Document], prefix: str) -> list[Document]:
    return [
        document if document.id else attrs.evolve(document, id=f"{prefix}-{number}")
        for number, document in enumerate(documents, 1)
    ]
