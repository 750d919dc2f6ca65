"""Find the installed plugins and what they offer, so that one bad plugin harms no other."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import Any, NamedTuple

import pluggy

from .._errors import PluginError, UserError, log, unknown
from .hooks import KINDS, make_manager, name_hook

SLOW_SECONDS = 1.0


class Offer(NamedTuple):
    """Something that a hook named, and the plugin that it came from."""

    target: Any
    entry: EntryPoint

    @property
    def plugin(self) -> str:
        return _name_plugin(self.entry)

    @property
    def distribution(self) -> str:
        return _name_distribution(self.entry)


class Registry:
    """What a set of plugins offers, by kind and name."""

    def __init__(self, plugins: Iterable[EntryPoint]) -> None:
        self.offers: dict[str, dict[str, list[Offer]]] = {kind: defaultdict(list) for kind in KINDS}
        self.broken: list[str] = []
        manager = make_manager()
        for entry in sorted(plugins, key=_name_plugin):
            started = time.perf_counter()
            try:
                offered = _collect_offers(entry.load(), manager)
            except (Exception, SystemExit) as error:
                manager = make_manager()  # The old one may hold a part of this plugin.
                self.broken.append(f"plugin {_name_plugin(entry)} is broken: {error!r}")
                log.warning("%s. Silence it with SUMFW_BLOCK=%s", self.broken[-1], entry.name)
                continue
            for kind, name, target in offered:
                self.offers[kind][name].append(Offer(target, entry))
            if time.perf_counter() - started > SLOW_SECONDS:
                _warn_of_slow(entry)

    def find(self, kind: str, name: str) -> Offer:
        """Return the offer of this name. A clash is an error, so install order decides nothing."""
        match self.offers[kind].get(name, []):
            case [offer]:
                return offer
            case []:
                raise self.explain_missing(kind, name, self.offers[kind])
            case offers:
                plugins = " and ".join(offer.plugin for offer in offers)
                raise UserError(
                    f"{kind} {name!r} is offered by both {plugins};"
                    " uninstall one, or name it in SUMFW_BLOCK"
                )

    def explain_missing(self, what: str, name: str, known: Iterable[str]) -> UserError:
        """Return the error for an unknown name. A broken or blocked plugin may have offered it."""
        blocked = [f"SUMFW_BLOCK skips {names}"] if (names := os.getenv("SUMFW_BLOCK")) else []
        return UserError("; ".join([str(unknown(what, name, known)), *self.broken, *blocked]))

    def load(self, kind: str, name: str) -> Any:
        """Return the class or command of this name, imported."""
        offer = self.find(kind, name)
        target = offer.target[0] if kind == "command" else offer.target
        try:
            return resolve_name(target) if isinstance(target, str) else target
        except (Exception, SystemExit) as error:
            fault = f"{kind} {name!r} of plugin {offer.plugin} is broken: {error!r}"
            raise PluginError(fault) from error

    def find_name(self, kind: str, cls: type) -> str:
        """Return the first name under which `cls` is offered, or else its import path."""
        offers = self.offers[kind].items()
        names = [
            name for name, named in offers if any(_get_if_imported(o.target) is cls for o in named)
        ]
        return min(names, default=f"{cls.__module__}:{cls.__qualname__}")


@cache
def registry() -> Registry:
    """Return every installed plugin that the user has not blocked."""
    return Registry(_find_installed())


def list_command_help() -> dict[str, str]:
    """Return each plugin command's line of help, without waiting for a plugin that is slow."""
    commands = Registry(filter(_imports_promptly, _find_installed())).offers["command"]
    return {name: offers[0].target[1] for name, offers in commands.items()}


def _get_if_imported(target: object) -> object:
    """Return the object that an offer names, or None if its module has not been imported yet."""
    if not isinstance(target, str):
        return target
    with suppress(Exception):
        return resolve_name(target) if target.partition(":")[0] in sys.modules else None
    return None


def _find_installed() -> list[EntryPoint]:
    blocked = {_normalise(name) for name in os.environ.get("SUMFW_BLOCK", "").split(",")}
    return [
        entry
        for entry in entry_points(group="sumfw")
        if blocked == {""}
        or not blocked & {_normalise(entry.name), _normalise(_name_distribution(entry))}
    ]


def _collect_offers(plugin: object, manager: pluggy.PluginManager) -> list[tuple[str, str, Any]]:
    """Return one plugin's offers. It is registered alone, so that every fault has its source."""
    registered = manager.register(plugin)
    manager.check_pending()
    offered = []
    for kind in KINDS:
        hook = getattr(manager.hook, name_hook(kind))
        for named in hook() if hook.get_hookimpls() else ():
            if not isinstance(named, Mapping) or not all(isinstance(key, str) for key in named):
                raise TypeError(f"{name_hook(kind)} must return a dict keyed by name")
            if kind == "command" and not all(isinstance(v, tuple) for v in named.values()):
                raise TypeError("sumfw_commands must give (import string, help) for each name")
            offered += [(kind, name, target) for name, target in named.items()]
    manager.unregister(name=registered)
    return offered


def _imports_promptly(entry: EntryPoint) -> bool:
    def load() -> None:
        with suppress(Exception, SystemExit):  # The registry will name the fault.
            entry.load()

    thread = threading.Thread(target=load, daemon=True)
    thread.start()
    thread.join(SLOW_SECONDS)
    if slow := thread.is_alive():
        _warn_of_slow(entry)
    return not slow


def _warn_of_slow(entry: EntryPoint) -> None:
    log.warning(
        "plugin %s is slow to import. Skip it with SUMFW_BLOCK=%s", _name_plugin(entry), entry.name
    )


def _name_plugin(entry: EntryPoint) -> str:
    return f"{entry.name!r} (distribution {_name_distribution(entry)})"


def _name_distribution(entry: EntryPoint) -> str:
    return _read_name(entry.dist) if entry.dist else "unknown"


@cache
def _read_name(distribution: Any) -> str:
    return str(distribution.name)  # Each read parses the whole METADATA file.


def _normalise(name: str) -> str:
    return name.strip().lower().replace("_", "-")
