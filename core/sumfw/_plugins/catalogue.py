"""What the installed plugins offer, described for people."""

import ast
import inspect
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from .components import get_default, list_options, name_type
from .hooks import METHODS
from .registry import registry

KINDS = (*METHODS, "preset", "command")


class Entry(NamedTuple):
    kind: str
    name: str
    summary: str
    distribution: str


def list_entries() -> list[Entry]:
    """Return everything on offer, without importing any component."""
    return [
        Entry(kind, name, _read_first_line(kind, offer.target), offer.distribution)
        for kind in KINDS
        for name, offers in sorted(registry().offers[kind].items())
        for offer in offers
    ]


def describe_offer(kind: str, name: str) -> dict[str, Any]:
    """Return the whole description of one offer, with its options."""
    offer, loaded = registry().find(kind, name), registry().load(kind, name)
    if kind == "preset":
        description = Path(loaded).read_text("utf-8").strip()
    else:
        description = inspect.cleandoc(loaded.__doc__ or "")
    return {
        "kind": kind,
        "name": name,
        "plugin": offer.plugin,
        "description": description,
        "options": describe_options(loaded) if isinstance(loaded, type) else [],
    }


def describe_options(cls: type) -> list[dict[str, Any]]:
    """Return each option's name, type, default and help. A computed default shows as None."""
    if attrs.has(cls):
        attrs.resolve_types(cls)
    return [
        {
            "name": name,
            "type": name_type(field.type),
            "default": get_default(field),
            "help": field.metadata.get("help", ""),
        }
        for name, field in list_options(cls).items()
    ]


def _read_first_line(kind: str, target: Any) -> str:
    try:
        if kind == "command":
            text = target[1]
        elif kind == "preset":
            text = Path(target).read_text("utf-8").partition("#")[2]
        else:
            text = _read_docstring(target) if isinstance(target, str) else target.__doc__
    except Exception:  # A listing must survive a broken component; using it reports the fault.
        text = ""
    return str(text or "").strip().partition("\n")[0]


def _read_docstring(target: str) -> str | None:
    module, _, name = target.partition(":")
    spec = find_spec(module)
    source = Path((spec and spec.origin) or "").read_bytes()
    classes = {node.name: node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}
    return ast.get_docstring(classes[name])
