"""Load a Stanza pipeline, from disk where its models are already there."""

import logging
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import sumfw


@cache
def pipeline(language: str, processors: str, package: str, folder: str | None) -> Any:
    """The pipeline of `processors`. The network is used only if one of its models is missing."""
    try:
        import stanza
        from stanza.resources.common import DEFAULT_MODEL_DIR
    except ImportError as error:
        raise sumfw.UserError(
            f'this needs Stanza: pip install "sumfw[stanza]" ({error})'
        ) from error

    place = str(Path(folder).expanduser()) if folder else DEFAULT_MODEL_DIR
    models = f"Stanza's {package} models for language {language!r}"
    load = partial(stanza.Pipeline, language, place, package, processors, logging_level="ERROR")
    try:
        with suppress(OSError):
            return _complete(load(download_method=None), processors)
        # Not `sumfw.warn`, which a worker holds back until its task has ended.
        logging.getLogger("sumfw").warning(f"downloading {models} to {place}, only once")
        return _complete(load(download_method="reuse_resources"), processors)
    except Exception as error:  # Downloads, torch and Stanza each have errors of their own.
        cause = str(error).strip().partition("\n")[0]
        raise sumfw.UserError(f"cannot get {models} in {place}: {cause}") from error


def _complete(loaded: Any, processors: str) -> Any:
    """Stanza passes over a processor that the package lacks."""
    if missing := [name for name in processors.split(",") if name not in loaded.processors]:
        raise ValueError(f"there is no model for {', '.join(missing)}")
    return loaded
