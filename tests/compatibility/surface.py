"""Print what the user docs show of the public surface, a fact a line.

At a release, save the output as released.txt.
"""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import attrs
import click

import sumfw.testing
import sumfw.toolkit
from sumfw import _config
from sumfw._plugins import catalogue, hooks
from sumfw._plugins.hooks import KINDS
from sumfw._plugins.registry import registry
from sumfw.cli._main import main


def public_objects():
    toolkit = [f"sumfw.toolkit.{each.name}" for each in iter_modules(sumfw.toolkit.__path__)]
    for module in map(import_module, ["sumfw", "sumfw.cli", "sumfw.testing", *toolkit]):
        if "._" not in module.__name__:
            names = dir(module) if module is sumfw else module.__all__
            yield from ((f"{module.__name__}.{name}", getattr(module, name)) for name in names)


def python(path, value):
    yield f"name {path}"
    if not getattr(value, "__module__", "").startswith("sumfw"):
        return
    if inspect.isclass(value):
        members = {name for name in dir(value) if not any(hasattr(b, name) for b in _BASES)}
        instance = sumfw.Pipeline() if value is sumfw.Pipeline else None
        members |= {*getattr(value, "__annotations__", ()), *getattr(instance, "__dict__", ())}
        for name in sorted(name for name in members if not name.startswith("_")):
            member = inspect.getattr_static(value, name, None)
            is_method = inspect.isfunction(member) or isinstance(member, classmethod)
            yield from python(f"{path}.{name}", getattr(value, name) if is_method else None)
        if not (attrs.has(value) or issubclass(value, tuple) or value is sumfw.Pipeline):
            return
    yield f"call {path}({', '.join(parameters(value))})"


_BASES = tuple, dict, ValueError


def parameters(function):
    """Each as Python spells it, with `=` after one that may be left out."""
    starred = False
    for name, each in inspect.signature(function).parameters.items():
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        if each.kind == each.KEYWORD_ONLY and not starred:
            yield "*"
        starred |= bool(stars) or each.kind == each.KEYWORD_ONLY
        yield stars + name + "=" * (each.default is not each.empty)


def flags(name, command):
    yield f"command {name}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"flag {name} {flag}"
            yield from (f"flag {name} {flag} {c}" for c in getattr(option.type, "choices", ()))
    for its_name, its_command in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {its_name}", its_command)


def offered(entry):
    yield f"{entry.kind} {entry.name}"
    if entry.kind in hooks.METHODS:
        for option in catalogue.describe_options(registry().load(entry.kind, entry.name)):
            yield f"option {entry.kind} {entry.name} {option['name']}"


def json_fields(path, value):
    for key, inner in value.items():
        yield f"field {path}.{key}"
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield from json_fields(f"{path}.{key}", inner[0])


def surface():
    for path, value in public_objects():
        yield from python(path, value)
    context = click.Context(main)
    for name in main.list_commands(context):
        yield from flags(name, main.get_command(context, name))
    for entry in catalogue.list_entries():
        if entry.distribution == "sumfw" and entry.kind != "command":
            yield from offered(entry)
    yield from (f"hook {hooks.name_hook(kind)}" for kind in KINDS)
    yield from (f"key {key}" for key in _config.KEYS)
    for kind in hooks.METHODS:
        yield from (f"check {kind} {check}" for check in sumfw.testing.checks(kind))
    read = "The old dam held firm all night. The flood has killed 12 people in the valley."
    summary = sumfw.summarize(read.replace("12", "40"), read=read, explain=True)
    yield from json_fields("summary", json.loads(json.dumps(summary.to_dict())))


def documented(facts, root):
    """Drop the members and signatures that no page, example or template shows."""
    patterns = "README.md", "docs/*.md", "examples/**/*.py", "core/sumfw/cli/templates/*"
    code = ""
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        text = path.read_text("utf-8")
        code += " ".join(re.findall(r"(?s)```.*?```|`.*?`", text)) if path.suffix == ".md" else text
    for fact in facts:
        python = re.fullmatch(r"(name|call) ([\w.]+)\.(\w+)(?:\(.*)?", fact)
        if not python:
            yield fact
            continue
        kind, owner, name = python.groups()
        is_toolkit_member = re.match(r"sumfw\.toolkit\.\w+\.", owner)  # No page shows these.
        if not is_toolkit_member and re.search(rf"\b{name}\b" + r"\(" * (kind == "call"), code):
            yield fact


if __name__ == "__main__":
    print(*documented(surface(), Path.cwd()), sep="\n")
