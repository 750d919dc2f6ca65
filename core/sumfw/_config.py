"""Configs: TOML files, presets and flags, laid over one another."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import attrs

from . import _limits
from ._budget import Budget, Unit, load_tokenizer
from ._errors import UserError, located, unknown
from ._languages import parse_language
from ._plugins.components import Stage, build, option
from ._plugins.hooks import KINDS
from ._plugins.registry import registry
from ._text import decode

Table = dict[str, Any]
Layer = str | Path | Mapping[str, Any]
Config = Layer | Sequence["Config"] | None

STAGES = [name for name, kind in KINDS.items() if isinstance(kind.default, str)]
"""The keys that name one component."""
CHAINS = {f"{name}s": name for name, kind in KINDS.items() if isinstance(kind.default, list)}
"""The keys that list any number of components, and the kind of these."""
DEFAULTS: Table = {key: KINDS[CHAINS.get(key, key)].default for key in (*CHAINS, *STAGES)}
_UNITS: tuple[Unit, ...] = get_args(Unit)
_LIMITS = (*_UNITS, "all")


@attrs.frozen
class Settings:
    """The keys of a config that name no component."""

    words: int | None = option(None, "The limit in words (100 if no limit is set).", minimum=1)
    sentences: int | None = option(None, "The limit in sentences.", minimum=1)
    characters: int | None = option(None, "The limit in characters.", minimum=1)
    tokens: int | None = option(None, "The limit in tokens, which needs a tokenizer.", minimum=1)
    tokenizer: object = option(None, "A tokenizer.json, or a model on the Hugging Face hub.")
    fit_format: str | None = option(
        None, "A format whose whole output must fit a limit in characters or tokens."
    )
    truncate: bool = option(False, "Fill the limit by cutting the last sentence.")
    query: str | None = option(None, "The topic.")
    language: str = attrs.field(
        default="auto",
        converter=parse_language,
        metadata={"help": "An ISO 639 code, such as fr; auto detects it."},
    )
    seed: int = option(0, "The seed of every random choice.", minimum=0)
    explain: bool = option(False, "Say why sentences were chosen or left out.")
    all: bool = option(False, "No limit: all that is new or changed.")

    def __attrs_post_init__(self) -> None:
        if self.tokens:
            load_tokenizer(self.tokenizer)  # A fault must show before any work is done.

    @property
    def has_limit(self) -> bool:
        return any(getattr(self, key) for key in _LIMITS)

    @cached_property
    def budget(self) -> Budget:
        if self.all or self.sentences:
            return Budget(self.sentences or _limits.SENTENCES, "sentences")
        unit: Unit = next((unit for unit in _UNITS if getattr(self, unit)), "words")
        tokenizer = load_tokenizer(self.tokenizer) if self.tokens else None
        return Budget(getattr(self, unit) or 100, unit, self.truncate, tokenizer=tokenizer)

    def to_table(self) -> Table:
        """Return the settings as plain data, without those that have no effect."""
        table = attrs.asdict(self, recurse=False) | dict.fromkeys(_LIMITS)
        table |= {"all": True} if self.all else {self.budget.unit: self.budget.limit}
        table["tokenizer"] = _name_tokenizer(self.tokenizer) if self.tokens else None
        table["fit_format"] = self.fit_format if self.budget.counts_layout else None
        return {key: value for key, value in table.items() if value is not None}


def _name_tokenizer(tokenizer: object) -> str:
    """Return its path or name. A function is named as a component that no plugin offers is."""
    if not callable(tokenizer):
        return str(tokenizer)
    return f"{getattr(tokenizer, '__module__', '')}:{getattr(tokenizer, '__qualname__', '')}"


SETTINGS = list(attrs.fields_dict(Settings))
KEYS = [*SETTINGS, *DEFAULTS, "reader"]


@attrs.frozen
class Setup:
    """A resolved config: its settings, and a place for each component."""

    settings: Settings
    reader: Table
    chains: dict[str, list[Stage]]
    stages: dict[str, Stage]

    @classmethod
    def resolve(cls, config: Table, earlier: "Setup | None") -> "Setup":
        """Return the setup of `config`. It keeps each `earlier` component whose options stay, and
        with it any model that it loaded."""
        kept = [*earlier.stages.values(), *chain(*earlier.chains.values())] if earlier else []

        def make_stage(kind: str, spec: object) -> Stage:
            for each in kept:
                same = each.spec is spec or (isinstance(spec, Mapping) and each.spec == spec)
                if each.kind == kind and same:
                    return each
            stage = Stage(kind, spec)
            if spec != {"name": DEFAULTS.get(kind)}:
                stage.build()  # A fault in what the user named must show before any work is done.
            return stage

        return cls(
            build(Settings, {key: config[key] for key in SETTINGS if key in config}),
            config.get("reader", {}),
            {key: [make_stage(kind, spec) for spec in config[key]] for key, kind in CHAINS.items()},
            {kind: make_stage(kind, config[kind]) for kind in STAGES},
        )

    def list_components(self, key: str) -> list[Any]:
        return [stage.component for stage in self.chains[key]]

    @property
    def table(self) -> Table:
        """All of it as plain data."""
        return {
            **self.settings.to_table(),
            **({"reader": self.reader} if self.reader else {}),
            **{key: [stage.table for stage in stages] for key, stages in self.chains.items()},
            **{kind: stage.table for kind, stage in self.stages.items()},
        }


def flatten(config: Config) -> Iterator[Layer]:
    if isinstance(config, str | Path | Mapping):
        yield config
    elif isinstance(config, list | tuple):
        yield from (layer for each in config for layer in flatten(each))
    elif config is not None:
        raise UserError(f"a config is a file, a preset's name or a table, not {config!r}")


def load(config: Layer) -> Mapping[str, Any]:
    """Return the table in a TOML file, or in the preset of that name."""
    if isinstance(config, Mapping):
        return config
    path = Path(config)
    if not path.is_file() and isinstance(config, str) and path.suffix != ".toml":
        path = registry().find("preset", config).target
    with located(str(config)):
        try:
            return tomllib.loads(decode(path.read_bytes()))
        except OSError as error:
            raise UserError(error.strerror) from error
        except tomllib.TOMLDecodeError as error:
            raise UserError(f"not valid TOML: {error}") from error


def merge(*layers: Mapping[str, Any]) -> Table:
    """Lay each config over those before it."""
    return reduce(_overlay, layers, {})


def _overlay(base: Table, layer: Mapping[str, Any]) -> Table:
    layer = {key: value for key, value in layer.items() if value is not None}
    limits = [key for key in _LIMITS if layer.get(key, False) is not False]
    if len(limits) > 1:
        raise UserError(f"give one limit, not both {limits[0]} and {limits[1]}")
    merged = {key: value for key, value in base.items() if not (limits and key in _LIMITS)}
    for key, value in layer.items():
        if key not in KEYS:
            raise unknown("key", key, KEYS)
        if key in CHAINS:
            value = _overlay_chain(key, base.get(key, []), value)
        elif key in STAGES:
            value = _overlay_component(base.get(key), value)
        elif key == "reader":
            if not isinstance(value, Mapping):
                raise UserError(f"reader must be a table of options, not {value!r}")
            value = {**base.get(key, {}), **value}
        merged[key] = value
    return merged


def _overlay_component(base: object, spec: object) -> object:
    """Return `spec` over `base`. The earlier options stay only if the name does."""
    if isinstance(spec, str):
        spec = {"name": spec}
    if isinstance(spec, Mapping) and isinstance(base, Mapping):
        same = spec.get("name", base.get("name")) == base.get("name")
        return {**base, **spec} if same else spec
    return spec


def _overlay_chain(key: str, base: list[Any], given: object) -> list[Any]:
    """Return the components: those of a given list, or those in use with a table's options."""
    in_use = {spec.get("name"): spec for spec in base if isinstance(spec, Mapping)}
    if isinstance(given, Mapping):
        for name, options in given.items():
            if name not in in_use:
                raise unknown(f"{CHAINS[key]} in use", name, map(str, in_use))
            if not isinstance(options, Mapping):
                raise UserError(f"set a {CHAINS[key]}'s option as {key}.{name}.OPTION")
        return [
            {**spec, **given.get(spec.get("name"), {})} if isinstance(spec, Mapping) else spec
            for spec in base
        ]
    specs = given if isinstance(given, list | tuple) else [given]
    return [
        in_use.get(spec, {"name": spec}) if isinstance(spec, str) else spec
        for spec in specs
        if spec != "none"
    ]
