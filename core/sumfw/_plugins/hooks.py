"""Each kind of thing that a plugin can offer, declared once.

The hooks, the stages of a config, their flags and their defaults all come from this table. A hook
only names things: it returns a dict from names to classes, or to strings such as
"package.module:Class", which are imported on first use.
"""

from types import SimpleNamespace
from typing import NamedTuple

import pluggy

hookimpl = pluggy.HookimplMarker("sumfw")


class Kind(NamedTuple):
    names: str
    """What its hook names."""
    method: str | None = None
    """The method that makes a class a component of this kind."""
    default: str | list[str] | None = None
    """For a stage of the pipeline, its built-in component. With a list, it takes any number."""


KINDS = {
    "reader": Kind("Readers, by the file suffix (without its dot) or URL scheme they read", "read"),
    "preprocessor": Kind("Preprocessors, which cut text into sentences", "analyse", "rules"),
    "filter": Kind("Filters, which say what may not be chosen", "screen", ["wellformed", "unread"]),
    "judge": Kind("Judges, which tell news from retelling", "judge", "words"),
    "differ": Kind("Differs, which find the edits between two versions", "diff", "units"),
    "rewriter": Kind("Rewriters, which offer other forms of a sentence", "rewrite", []),
    "similarity": Kind("Similarities, which build the graph of sentences", "build", "tf"),
    "ranker": Kind("Rankers, which score sentences", "rank", "marginrank"),
    "selector": Kind("Selectors, which choose the summary", "select", "coverage"),
    "scorer": Kind("Scorers, which score whole summaries", "score", "rankboost"),
    "orderer": Kind("Orderers, which put the chosen sentences in order", "order", "source"),
    "grouper": Kind("Groupers, which sort a digest's articles into stories", "group", "linkage"),
    "metric": Kind("Metrics, which evaluate a finished summary", "measure"),
    "writer": Kind("Writers, one for each value of `--format`", "write"),
    "preset": Kind("The paths of TOML configs, for `--config NAME`"),
    "command": Kind('Click commands, each as ("package.module:command", "A line of help.")'),
    "name": Kind('Functions and classes for `sumfw` itself, each as "package.module:name"'),
    "dataset": Kind("By file suffix, functions from a task file's path and `columns` to its rows"),
}
METHODS = {name: kind.method for name, kind in KINDS.items() if kind.method}
"""The kinds of component, each with its method."""


def name_hook(kind: str) -> str:
    return "sumfw_similarities" if kind == "similarity" else f"sumfw_{kind}s"


def make_manager() -> pluggy.PluginManager:
    """Return a plugin manager that knows one hook, with no parameters, for each kind."""
    manager, hookspec = pluggy.PluginManager("sumfw"), pluggy.HookspecMarker("sumfw")
    specs = SimpleNamespace(**{name_hook(kind): hookspec(lambda: None) for kind in KINDS})
    manager.add_hookspecs(specs)  # type: ignore[arg-type]
    return manager
