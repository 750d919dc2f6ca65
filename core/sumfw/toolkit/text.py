"""Decode, count, date and print text exactly as the core does."""

from .._dates import parse_date
from .._jsonl import json_lines
from .._limits import SOURCE_BYTES, check_size
from .._reading import walk
from .._text import UNSPACED, count_words, decode, first_words, printable

__all__ = [
    "SOURCE_BYTES",
    "UNSPACED",
    "check_size",
    "count_words",
    "decode",
    "first_words",
    "json_lines",
    "parse_date",
    "printable",
    "walk",
]
