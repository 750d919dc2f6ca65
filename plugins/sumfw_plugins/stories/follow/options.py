"""The options that a story remembers: those of its pipeline that are not the defaults."""

import os
from collections.abc import Mapping
from typing import Any

import sumfw
from sumfw.toolkit.types import Config

from .. import DEFAULTS, DIGEST_DEFAULTS

_FOR_ONE_RUN = ("explain", "fit_format")
_NAMING_FILES = ("model", "folder", "path", "file", "cache", "stop_list")


def make_config(options: Mapping[str, Any], digest: bool) -> Config:
    """Return the config that remembered options stand for."""
    own = {key: value for key, value in options.items() if key != "digest"}
    return [DIGEST_DEFAULTS if digest else DEFAULTS, own]


def extract_options(pipeline: sumfw.Pipeline, digest: bool) -> dict[str, Any]:
    """Return what differs from the defaults, so that a story gains from later, better ones."""
    default = sumfw.Pipeline(make_config({}, digest)).config
    options = {
        key: _make_paths_absolute(value)
        for key, value in pipeline.config.items()
        if value not in (default.get(key), "") and key not in _FOR_ONE_RUN and _can_be_made(value)
    }
    if os.path.exists(tokenizer := options.get("tokenizer", "")):
        options["tokenizer"] = os.path.abspath(tokenizer)
    elif ":" in tokenizer:  # A function, which the next run cannot find.
        del options["tokenizer"], options["tokens"]
    return options | {"digest": True} if digest else options


def _can_be_made(spec: Any) -> bool:
    """Return whether a later run can build it by name, as it cannot a caller's own object."""
    if isinstance(spec, list):
        return all(map(_can_be_made, spec))
    return not (isinstance(spec, dict) and ":" in spec.get("name", ""))


def _make_paths_absolute(spec: Any) -> Any:
    """Return `spec` with absolute paths, so that a run in another folder finds the same files."""
    if isinstance(spec, list):
        return [*map(_make_paths_absolute, spec)]
    if not isinstance(spec, dict):
        return spec
    remote = "model" if "url" in spec else None  # The name of a model on a server.
    return {k: os.path.abspath(v) if k != remote and _is_path(k, v) else v for k, v in spec.items()}


def _is_path(key: str, value: object) -> bool:
    """Return whether an option names a file. A plain word does not, even if a file has it."""
    if not isinstance(value, str) or not os.path.exists(value):
        return False
    is_spelt_so = any(map(str.isalnum, value)) and not {".", os.sep}.isdisjoint(value)
    return is_spelt_so or key in _NAMING_FILES
