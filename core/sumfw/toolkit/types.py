"""The types of arguments that a plugin's function hands on to a `Pipeline`."""

from .._config import Config
from .._pipeline import Inputs

__all__ = ["Config", "Inputs"]
