"""Extractive summarization: given what was read, say what is new, in the sources' own sentences."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import Error, PluginError, UserError, warn
from ._hooks import hookimpl

if TYPE_CHECKING:
    from ._components import create as create
    from ._components import describe as describe
    from ._components import option as option
    from ._context import Context as Context
    from ._context import Exclusion as Exclusion
    from ._context import Screening as Screening
    from ._model import Budget as Budget
    from ._model import Document as Document
    from ._model import Sentence as Sentence
    from ._model import Source as Source
    from ._model import Task as Task
    from ._pipeline import Pipeline as Pipeline
    from ._pipeline import summarize as summarize
    from ._protocols import Filter as Filter
    from ._protocols import Graph as Graph
    from ._protocols import Metric as Metric
    from ._protocols import Pairs as Pairs
    from ._protocols import Preprocessor as Preprocessor
    from ._protocols import Ranker as Ranker
    from ._protocols import Reader as Reader
    from ._protocols import Scorer as Scorer
    from ._protocols import Selector as Selector
    from ._protocols import Similarity as Similarity
    from ._protocols import Writer as Writer
    from ._reading import read as read
    from ._runner import map_tasks as map_tasks
    from ._summary import Omission as Omission
    from ._summary import Pick as Pick
    from ._summary import Summary as Summary
    from ._summary import Timeline as Timeline
    from ._tasks import read_tasks as read_tasks

# Imported on first use, so that naming a plugin's components costs no numpy.
_LAZY = {
    name: module
    for module, names in {
        "_components": "create describe option",
        "_context": "Context Exclusion Screening",
        "_model": "Budget Document Sentence Source Task",
        "_pipeline": "Pipeline summarize",
        "_protocols": "Filter Graph Metric Pairs Preprocessor Ranker Reader Scorer Selector"
        " Similarity Writer",
        "_reading": "read",
        "_runner": "map_tasks",
        "_summary": "Omission Pick Summary Timeline",
        "_tasks": "read_tasks",
    }.items()
    for name in names.split()
}

__version__ = "0.1.0"
__all__ = ["Error", "PluginError", "UserError", "hookimpl", "warn"]

if not TYPE_CHECKING:
    __all__ += _LAZY

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'sumfw' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".{_LAZY[name]}", __name__), name)
        return globals()[name]

    def __dir__():
        return sorted(__all__)
