"""`sumfw plugins`."""

import json
import keyword
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template

import click

import sumfw

from .._assignments import parse_assignments
from .._plugins import catalogue
from .._plugins.hooks import METHODS, name_hook
from .._plugins.registry import registry
from ._terminal import say

KINDS = catalogue.KINDS
TEMPLATES = Path(__file__).with_name("templates")
TEMPLATE_KINDS = [kind for kind in METHODS if (TEMPLATES / f"{kind}.txt").exists()]
FORMAT = click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="The output."
)


def _complete_name(_context: click.Context, _option: click.Parameter, start: str) -> list[str]:
    return sorted(
        {name for kind in KINDS for name in registry().offers[kind] if name.startswith(start)}
    )


@click.group(invoke_without_command=True)
@FORMAT
@click.pass_context
def plugins(context: click.Context, format: str) -> None:
    """List, show, check or start plugins. With no command, list them."""
    if context.invoked_subcommand is None:
        context.invoke(list_, format=format)


@plugins.command("list")
@FORMAT
def list_(format: str) -> None:
    """List all that the installed plugins offer."""
    entries = catalogue.list_entries()
    if format == "json":
        print(json.dumps([entry._asdict() for entry in entries], indent=2))
        return
    page = click.HelpFormatter(max_width=120)
    for kind in dict.fromkeys(entry.kind for entry in entries):
        with page.section(kind):
            page.write_dl([(e.name, _describe_entry(e)) for e in entries if e.kind == kind])
    print(page.getvalue(), end="")


@plugins.command()
@click.argument("name", shell_complete=_complete_name)
@click.option("--kind", type=click.Choice(KINDS), help="Which kind, if several have NAME.")
@FORMAT
def show(name: str, kind: str | None, format: str) -> None:
    """Show what NAME does, and its options."""
    found = [catalogue.describe_offer(each, name) for each in _find_kinds(name, kind, KINDS)]
    if format == "json":
        print(json.dumps(found, indent=2, default=str))
        return
    page = click.HelpFormatter(max_width=100)
    for details in found:
        page.write(f"{details['kind']} {name}, from plugin {details['plugin']}\n\n")
        page.write(f"{details['description']}\n")
        if details["options"]:
            with page.section("Options"):
                page.write_dl([_describe_option(**option) for option in details["options"]])
        page.write("\n")
    print(page.getvalue().rstrip())


@plugins.command()
@click.argument("name", shell_complete=_complete_name)
@click.option("--kind", type=click.Choice(list(METHODS)), help="Which kind, if several have NAME.")
@click.option("--set", "assignments", multiple=True, metavar="OPTION=VALUE", help="An option.")
@click.option("--source", metavar="FILE|URL", help="For a reader: something that it must read.")
def check(name: str, kind: str | None, assignments: tuple[str, ...], source: str | None) -> None:
    """Run the conformance checks on the component NAME. Exit 1 if any fails."""
    from sumfw.testing import checks

    options = {k: v for layer in parse_assignments(assignments) for k, v in layer.items()}
    failures = 0
    for each in _find_kinds(name, kind, tuple(METHODS)):
        component = sumfw.create(each, {**options, "name": name})
        listed = checks(each, source)
        print(each, name)
        for run in listed:
            try:
                run(component)
                print(f"  ok      {run}")
            except AssertionError as failure:
                if isinstance(failure.__cause__, sumfw.UserError) and run is listed[0]:
                    raise failure.__cause__ from None  # Such as a missing model: nothing can run.
                print(f"  FAILED  {run}: {failure}")
                failures += 1
    sys.exit(1 if failures else 0)


@plugins.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(TEMPLATE_KINDS), default="ranker", help="Default ranker.")
@click.option("--output", type=click.Path(path_type=Path), help="The folder (default sumfw-NAME).")
def new(name: str, kind: str, output: Path | None) -> None:
    """Write an installable plugin package, with tests, for a component called NAME."""
    folder = _write_package(name, kind, output)
    print(folder)
    install = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    say(f"Next: pip install -e {install}, then: sumfw plugins check {name}")


def _write_package(name: str, kind: str, folder: Path | None) -> Path:
    """Write the package into a new or empty folder, and return the folder."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise sumfw.UserError(f"a name is lower-case letters, digits and hyphens, not {name!r}")
    package = "sumfw_" + name.replace("-", "_")
    if name in registry().offers[kind] or find_spec(package):
        raise sumfw.UserError(f"an installed plugin already has the name {name!r}; choose another")
    folder = folder or Path(f"sumfw-{name}")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise sumfw.UserError(f"{folder} exists already; choose another name or --output")
    cls = re.sub("[-_]", "", name.title())
    fields = {
        "name": name,
        "kind": kind,
        "package": package,
        "hook": name_hook(kind),
        "cls": cls + kind.title() if keyword.iskeyword(cls) else cls,
        "version": sumfw.__version__,
    }
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"{package}/__init__.py": "init",
        f"{package}/{kind}.py": kind,
        f"tests/test_{kind}.py": "tests",
    }
    for path, template in files.items():
        text = (TEMPLATES / f"{template}.txt").read_text("utf-8")
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(Template(text).substitute(fields), "utf-8")
    return folder


def _find_kinds(name: str, kind: str | None, kinds: tuple[str, ...]) -> list[str]:
    offers = registry().offers
    found = [kind] if kind else [each for each in kinds if name in offers[each]]
    if not found:
        raise registry().explain_missing(
            "name", name, {known for k in kinds for known in offers[k]}
        )
    return found


def _describe_entry(entry: catalogue.Entry) -> str:
    return entry.summary + ("" if entry.distribution == "sumfw" else f" [{entry.distribution}]")


def _describe_option(name: str, type: str, default: object, help: str) -> tuple[str, str]:
    value = "" if default is None else f" = {json.dumps(default, default=str)}"
    return name + value, f"{help} ({type})".lstrip()
