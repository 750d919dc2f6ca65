"""Word errors as the core does."""

from .._errors import located, unknown

__all__ = ["located", "unknown"]
