"""Print docs/reference.md from the code; `make docs` saves it."""

import json

import click

import sumfw.cli
import sumfw.testing
from sumfw._config import DEFAULTS, Settings
from sumfw._plugins import catalogue, hooks
from sumfw._plugins.hooks import KINDS
from sumfw._plugins.registry import registry
from sumfw.cli._main import main

BUILT_IN = [entry for entry in catalogue.list_entries() if entry.distribution == "sumfw"]


def listing(pairs):
    """An item for each text, led by all the names that have it."""
    owners = {}
    for name, text in pairs:
        owners.setdefault(text, []).append(f"`{name}`")
    return "\n".join(f"- {', '.join(names)}: {text}" for text, names in owners.items())


def options(cls):
    def spelled(name, type, default, help):
        value = "" if default is None else f"={json.dumps(default, default=str)}"
        choices = f" ({type.replace(' | ', ', ')})" if "|" in type else ""
        return name + value, help + choices

    return [spelled(**option) for option in catalogue.describe_options(cls)]


def flags(command):
    """Return the help of each flag, by its spellings."""
    return {
        "/".join([*option.opts, *option.secondary_opts]): option.help
        for option in command.params
        if isinstance(option, click.Option)
    }


def all_commands():
    context = click.Context(main)
    for name in ["run", "batch", "plugins", *(e.name for e in BUILT_IN if e.kind == "command")]:
        command = main.get_command(context, name)
        yield name, command
        yield from ((f"{name} {n}", c) for n, c in getattr(command, "commands", {}).items())


def commands():
    found = dict(all_commands())
    common = [flag for flag in flags(found["run"]) if flag in flags(found["train"])]
    yield "## Commands"
    yield f"`sumfw COMMAND --help` explains each flag. The *common flags* are {quoted(common)}."
    rows = ["| Command | Flags |", "|---|---|"]
    for name, command in found.items():
        usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))[1:]])
        has_common = flags(command).keys() >= set(common)
        own = quoted(flag for flag in flags(command) if not (has_common and flag in common))
        rows.append(f"| `{usage}` | {'The common flags, ' * has_common}{own} |")
    yield "\n".join(rows)


def components():
    for kind in hooks.METHODS:
        names = [entry.name for entry in BUILT_IN if entry.kind == kind]
        own = [(name, option) for name in names for option in options(registry().load(kind, name))]
        yield f"## {hooks.name_hook(kind).removeprefix('sumfw_').title()}"
        yield quoted(names)
        owners = {option: [name for name, its in own if its == option] for _, option in own}
        for group in dict.fromkeys(map(tuple, owners.values())):
            yield f"Options of {quoted(group)}:"
            yield listing(option for option in owners if tuple(owners[option]) == group)


def checks():
    named = {kind: [*map(str, sumfw.testing.checks(kind))] for kind in hooks.METHODS}
    common = [name for name in named["ranker"] if all(name in own for own in named.values())]
    yield "## Conformance checks"
    yield f"Every kind has {quoted(common)}."
    yield listing((kind, quoted(c for c in own if c not in common)) for kind, own in named.items())


def quoted(names):
    return ", ".join(f"`{name}`" for name in names)


def sections():
    yield "# Reference"
    yield (
        "`make docs` writes this page from the code. `sumfw plugins` says what each component does,"
        " and `sumfw plugins show NAME` gives the types of its options."
    )
    yield from commands()
    yield "## Config keys"
    yield listing(options(Settings))
    yield f"The stages are {quoted(f'{k}={json.dumps(v)}' for k, v in DEFAULTS.items())}."
    yield "`[reader]` takes the readers' options, and `format` and `encoding` for all of them."
    yield from components()
    yield "## Presets"
    yield quoted(entry.name for entry in BUILT_IN if entry.kind == "preset")
    yield "## Hooks"
    yield listing((hooks.name_hook(name), f"{kind.names}.") for name, kind in KINDS.items())
    yield from checks()
    yield "## Public names"
    yield "[Python](python.md) and [Writing a plugin](plugins.md) explain the main ones."
    inner = [(module.__name__, quoted(module.__all__)) for module in (sumfw.cli, sumfw.testing)]
    yield listing([("sumfw", quoted(dir(sumfw))), *inner])


def page():
    return "\n\n".join(filter(None, sections()))


if __name__ == "__main__":
    print(page())
