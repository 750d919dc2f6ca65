"""Read many places at once, each with its own outcome; and tables, as people save them."""

from .._io.authors import author_of
from .._io.folders import would_walk
from .._io.reading import Reading, read_each, read_with
from .._io.tables import Record, read_table
from .._io.urls import split_login

__all__ = [
    "Reading",
    "Record",
    "author_of",
    "read_each",
    "read_table",
    "read_with",
    "split_login",
    "would_walk",
]
