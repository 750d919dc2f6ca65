"""A document's outline: made from what a reader found, or guessed from the layout of plain text."""

from .._outline import BULLETS, Part, cells, is_statement, nested, outlined, under
from .._text import fenced

__all__ = ["BULLETS", "Part", "cells", "fenced", "is_statement", "nested", "outlined", "under"]
