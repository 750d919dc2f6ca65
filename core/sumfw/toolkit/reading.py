"""Read many places at once, each with its own outcome; and tables, as people save them."""

from .._io.reading import Reading, read_each
from .._io.tables import Record, read_table

__all__ = ["Reading", "Record", "read_each", "read_table"]
