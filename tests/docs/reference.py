"""Print docs/reference.md from the code; `make docs` saves it."""

import inspect
import json
from importlib import import_module
from pkgutil import iter_modules

import click

import sumfw.testing
import sumfw.toolkit
from sumfw import _catalogue, _hooks
from sumfw._config import DEFAULTS, Settings
from sumfw._registry import KINDS, registry
from sumfw.cli._main import main

OPTION = ["Option", "Type", "Default", "Meaning"]
BUILT_IN = [entry for entry in _catalogue.entries() if entry.distribution == "sumfw"]


def table(header, rows):
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in [header, *rows])
    head, *body = (f"| {line} |" for line in lines)
    return "\n".join([head, "|---" * len(header) + "|", *body])


def options(cls):
    return [
        (f"`{o['name']}`", o["type"], default(o["default"]), o["help"])
        for o in _catalogue.options(cls)
    ]


def default(value):
    return "" if value is None else f"`{json.dumps(value, default=str)}`"


def flags(command):
    def meaning(option):
        choices = ", ".join(map(str, getattr(option.type, "choices", ())))
        return f"{option.help} One of: {choices}." if option.help and choices else option.help

    return {
        f"`{'/'.join([*option.opts, *option.secondary_opts])}`": meaning(option)
        for option in command.params
        if isinstance(option, click.Option)
    }


def all_commands():
    context = click.Context(main)
    for name in ["run", "batch", "plugins", *(e.name for e in BUILT_IN if e.kind == "command")]:
        command = main.get_command(context, name)
        yield name, command
        yield from ((f"{name} {n}", c) for n, c in getattr(command, "commands", {}).items())


def grouped(pairs):
    """Rows, each led by all the names that have it."""
    owners = {}
    for name, row in pairs:
        owners.setdefault(row, []).append(f"`{name}`")
    return [[", ".join(names), *row] for row, names in owners.items()]


def commands():
    found = dict(all_commands())

    def usage(name, command):
        pieces = command.collect_usage_pieces(click.Context(command))[1:]
        return f"`{' '.join([name, *pieces])}`", " ".join(command.help.split("\n\n")[0].split())

    common = flags(found["run"]).items() & flags(found["batch"]).items()
    yield "## Commands"
    yield table(["Command", "Does"], [usage(*each) for each in found.items()])
    yield "Every command that summarizes takes these flags:"
    yield table(["Flag", "Meaning"], [f for f in flags(found["run"]).items() if f in common])
    own = [(name, f) for name, c in found.items() for f in flags(c).items() if f not in common]
    yield table(["Command", "Flag", "Meaning"], grouped(own))


def components():
    for kind in _hooks.METHODS:
        entries = [entry for entry in BUILT_IN if entry.kind == kind]
        rows = [(e.name, row) for e in entries for row in options(registry().load(kind, e.name))]
        yield f"## {_hooks.hook_name(kind).removeprefix('sumfw_').title()}"
        yield table(["Name", "Does"], grouped((e.name, (e.summary,)) for e in entries))
        if rows:
            yield table(["Name", *OPTION], grouped(rows))


def sections():
    yield "# Reference"
    yield "`make docs` writes this page from the code. `sumfw plugins show NAME` says more."
    yield from commands()
    yield "## Config keys"
    yield table(OPTION, options(Settings))
    yield table(["Stage", "Default"], [[f"`{k}`", default(v)] for k, v in DEFAULTS.items()])
    yield "`[reader]` takes the readers' options, and `format` and `encoding` for all of them."
    yield from components()
    yield "## Presets"
    presets = [[f"`{entry.name}`", entry.summary] for entry in BUILT_IN if entry.kind == "preset"]
    yield table(["Preset", "Meaning"], presets)
    yield "## Hooks"
    hooks = [getattr(_hooks, _hooks.hook_name(kind)) for kind in KINDS]
    yield table(["Hook", "Meaning"], [[f"`{hook.__name__}`", hook.__doc__] for hook in hooks])
    yield "## Conformance checks"
    kinds = {}
    for kind in _hooks.METHODS:
        for check in sumfw.testing.checks(kind):
            kinds.setdefault((f"`{check}`", check.promise), []).append(kind)
    rows = [[*c, "all" if k == [*_hooks.METHODS] else ", ".join(k)] for c, k in kinds.items()]
    yield table(["Check", "Promise", "Kinds"], sorted(rows, key=lambda row: row[2] != "all"))
    yield "## Python"
    public = {name: inspect.getdoc(getattr(sumfw, name)) for name in dir(sumfw)}
    public["hookimpl"] = "Marks a plugin's function as a hook."
    rows = [[f"`sumfw.{name}`", doc.partition("\n")[0]] for name, doc in public.items()]
    yield table(["Name", "Meaning"], rows)
    toolkit = [f"toolkit.{module.name}" for module in iter_modules(sumfw.toolkit.__path__)]
    modules = [import_module(f"sumfw.{n}") for n in ["cli", "testing", *toolkit] if "._" not in n]
    rows = [[f"`{m.__name__}`", ", ".join(f"`{name}`" for name in m.__all__)] for m in modules]
    yield table(["Module", "Public names"], rows)


def page():
    return "\n\n".join(sections())


if __name__ == "__main__":
    print(page())
