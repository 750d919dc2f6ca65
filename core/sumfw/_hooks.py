"""The hooks. Each only names things; the work is done by the plain objects that they name.

A component is a class, or the string "package.module:Class", which is imported on first use.
"""

# mypy: disable-error-code="empty-body"
from collections.abc import Mapping
from pathlib import Path

import pluggy

hookspec = pluggy.HookspecMarker("sumfw")
hookimpl = pluggy.HookimplMarker("sumfw")

Components = Mapping[str, type | str]

# Each kind of component, and the method that it must have.
METHODS = {
    "reader": "read",
    "preprocessor": "analyse",
    "filter": "screen",
    "judge": "judge",
    "differ": "diff",
    "rewriter": "rewrite",
    "similarity": "build",
    "ranker": "rank",
    "selector": "select",
    "scorer": "score",
    "orderer": "order",
    "grouper": "group",
    "metric": "measure",
    "writer": "write",
}


def hook_name(kind: str) -> str:
    return "sumfw_similarities" if kind == "similarity" else f"sumfw_{kind}s"


@hookspec
def sumfw_readers() -> Components:
    """Name readers by the file suffix (without its dot) or URL scheme that they read."""


@hookspec
def sumfw_preprocessors() -> Components:
    """Name preprocessors, which cut documents into sentences and terms."""


@hookspec
def sumfw_filters() -> Components:
    """Name filters, which say what may not be chosen."""


@hookspec
def sumfw_judges() -> Components:
    """Name judges, which tell news from retelling."""


@hookspec
def sumfw_differs() -> Components:
    """Name differs, which find the edits between two versions of a text."""


@hookspec
def sumfw_rewriters() -> Components:
    """Name rewriters, which offer other forms of a sentence."""


@hookspec
def sumfw_similarities() -> Components:
    """Name similarities, which build the graph of sentences."""


@hookspec
def sumfw_rankers() -> Components:
    """Name rankers, which score sentences."""


@hookspec
def sumfw_selectors() -> Components:
    """Name selectors, which choose the summary."""


@hookspec
def sumfw_scorers() -> Components:
    """Name scorers, which score whole summaries."""


@hookspec
def sumfw_orderers() -> Components:
    """Name orderers, which put the chosen sentences in reading order."""


@hookspec
def sumfw_groupers() -> Components:
    """Name groupers, which sort the articles of a digest into stories."""


@hookspec
def sumfw_metrics() -> Components:
    """Name metrics, which evaluate a finished summary."""


@hookspec
def sumfw_writers() -> Components:
    """Name writers, one for each value of `--format`."""


@hookspec
def sumfw_presets() -> Mapping[str, Path]:
    """Name TOML configs, for `--config NAME`."""


@hookspec
def sumfw_commands() -> Mapping[str, tuple[str, str]]:
    """Name click commands, each as ("package.module:command", "a line of help")."""


@hookspec
def sumfw_names() -> Mapping[str, str]:
    """Name functions and classes for `sumfw` itself, each as "package.module:name"."""


@hookspec
def sumfw_datasets() -> Mapping[str, str]:
    """Name, by file suffix, functions from a task file's path and `columns` to its `TaskRow`s."""
