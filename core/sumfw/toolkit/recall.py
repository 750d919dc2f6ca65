"""Released names that the plugin `follow` holds."""

from typing import Any

from .._registry import registry

__all__ = ["DEFAULTS", "fingerprint", "recall"]  # noqa: F822


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return registry().load("name", f"toolkit.recall.{name}")
