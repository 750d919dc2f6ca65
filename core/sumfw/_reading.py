"""Turn files, folders, URLs and standard input into documents, through the readers."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _limits
from ._components import create, options_of
from ._contracts import blamed
from ._errors import UserError, located, unknown, warn
from ._model import Document, Source
from ._registry import registry


class NoText(UserError):
    """A source holds no words, which is only a warning while another source does."""


def read(*locations: str | Path, **options: Any) -> list[Document]:
    """The documents in files, folders and URLs; "-" is standard input.

    Each option goes to the readers that have it; `format` names the reader to use.
    """
    _check_options(options)
    documents: list[Document] = []
    empty = []
    for location in dict.fromkeys(map(str, locations)):
        try:
            reading = _folder if os.path.isdir(location) else _location
            documents += reading(location, options)
        except NoText as error:
            empty.append(str(error))
        _limits.check_documents(documents)
    if empty and not documents:
        raise UserError("; ".join(empty))
    for message in empty:
        warn(message)
    return documents


def _folder(folder: str, options: Mapping[str, Any]) -> list[Document]:
    documents = []
    for path in _walk(folder):
        try:
            documents += _location(path, options)
        except UserError as error:
            warn(f"passed over {error}")
    if not documents:
        raise NoText(f"{folder}: no text in this folder")
    return documents


def _walk(folder: str) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        warn(f"passed over {error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in files if not name.startswith((".", "~$"))):
            path = Path(parent, name)
            if path.is_file():
                yield str(path)
            else:
                warn(f"passed over {path}: not a regular file")


def _location(location: str, options: Mapping[str, Any]) -> list[Document]:
    name = "standard input" if location == "-" else location
    with located(name):
        documents = list(_documents(_open(location, options)))
    with_text = [document for document in documents if re.search(r"[^\W_]", document.text)]
    if documents and not with_text:  # A reader gives none for, say, a feed with no entries today.
        raise NoText(f"{name}: no text")
    return with_text


def _open(location: str, options: Mapping[str, Any]) -> Source:
    if url := re.match(r"([A-Za-z][A-Za-z0-9+.-]+)://", location):
        return Source(location, b"", url[1].lower(), url=location, options=options)
    try:
        if location == "-":
            content = sys.stdin.buffer.read(_limits.SOURCE_BYTES + 1)
        else:
            with open(location, "rb") as file:
                content = file.read(_limits.SOURCE_BYTES + 1)
    except OSError as error:
        raise UserError(error.strerror) from error
    _limits.check_size(len(content))
    suffix = Path(location).suffix.lower().removeprefix(".")
    kind = options.get("format") or (suffix if suffix in registry().offers["reader"] else "txt")
    return Source(location, content, kind, options=options)


def _documents(source: Source) -> Iterable[Document]:
    if not source.content and not source.url:
        yield Document("", source.name)
        return
    accepted = options_of(registry().load("reader", source.kind))
    options = {name: value for name, value in source.options.items() if name in accepted}
    reader = create("reader", {"name": source.kind, **options})
    with blamed("reader", reader):
        found = list(reader.read(source))
    for item in found:
        yield from _documents(item) if isinstance(item, Source) else [item]


def _check_options(options: Mapping[str, Any]) -> None:
    if given := options.keys() - {"format"}:
        readers = (registry().load("reader", name) for name in registry().offers["reader"])
        known = {"format"}.union(*map(options_of, readers))
        for name in given - known:
            raise unknown("reader option", name, known)
