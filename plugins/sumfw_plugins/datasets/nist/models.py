"""Model summaries, NIST's word for the references."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import sumfw

from .sgml import elements, plain
from .topics import Key

DUC_2002 = ("10", "50", "100", "200", "200e", "400e")
"""DUC 2002's file names: the length in words, with "e" for an extract."""


class Model(NamedTuple):
    key: Key
    words: int
    author: str


def model_named(path: PurePath) -> Model | None:
    """What a file such as D0801-B.M.100.A.C holds. A system's summary ends in a number instead."""
    found = re.fullmatch(r"([^.]+)\.M\.(\d+)\.[A-Z]\.([A-Z])(\.TXT)?", path.name.upper())
    key = found and Key.parse(found[1])
    # `peers` holds copies, and `BE` holds parses under the same names.
    if not found or not key or {"peers", "be"} & {part.lower() for part in path.parts[-3:-1]}:
        return None
    return Model(key, int(found[2]), found[3])


def lines_of(text: str) -> str:
    """A model with its own line breaks, which ROUGE-L depends on."""
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())


def sentences_of(markup: str) -> str:
    """A DUC 2002 extract or abstract, one sentence a line."""
    body = "".join(summary.content for summary in elements("sum", markup)) or markup
    marked = [plain(sentence.content) for sentence in elements("s", body)]
    return lines_of("\n".join(marked or _split(plain(body))))


def _split(text: str) -> Iterator[str]:
    """Cut where sentences start, so that what the preprocessor sets aside is kept too."""
    sentences = sumfw.create("preprocessor", "rules").analyse([sumfw.Document(text)], "en")
    starts = [0, *(sentence.start for sentence in sentences), len(text)]
    return (text[start:end] for start, end in pairwise(starts))
