"""The core's limit on text, for a reader that can tell early that it will be passed."""

from .._limits import check_characters

__all__ = ["check_characters"]
