"""Read many places at once, each with its own outcome."""

from .._reading import Reading, read_each

__all__ = ["Reading", "read_each"]
