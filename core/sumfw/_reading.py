"""Turn files, folders, URLs and standard input into documents, through the readers."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from . import _limits
from ._components import create, options_of
from ._contracts import Breach, blamed
from ._errors import UserError, located, unknown, warn
from ._model import Document, Source
from ._registry import registry

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_FOR_ALL = {"format", "encoding"}


class NoText(UserError):
    """A source holds no words, which is only a warning while another source does."""


def read(*locations: str | Path, **options: Any) -> list[Document]:
    """The documents in files, folders and URLs; "-" is standard input.

    Each option goes to the readers that have it. Two are for all: `format` names the reader to
    use, and `encoding` the encoding of text, where the detected one is wrong.
    """
    _check_options(options)
    documents: list[Document] = []
    characters, empty = 0, []
    for location in dict.fromkeys(map(str, locations)):
        is_folder = not _URL.match(location) and os.path.isdir(location)
        try:
            for document in (_folder if is_folder else _location)(location, options):
                documents.append(document)
                characters += len(document.text)
                if characters > _limits.CHARACTERS:
                    with located(document.id):
                        _limits.check_documents(documents)
        except NoText as error:
            empty.append(str(error))
    if empty and not documents:
        raise UserError("; ".join(empty))
    for message in empty:
        warn(message)
    return documents


def _folder(folder: str, options: Mapping[str, Any]) -> Iterator[Document]:
    is_empty = True
    for path in walk(folder):
        try:
            for document in _location(path, options):
                is_empty = False
                yield document
        except UserError as error:
            warn(f"passed over {error}")
    if is_empty:
        raise NoText(f"{folder}: no text in this folder")


def walk(folder: str) -> Iterator[str]:
    """The files to read below `folder`, by name. Any other that is not hidden gets a warning."""
    for path in _files(Path(folder), set()):
        if _is_not_for_reading(path):
            warn(f"passed over {path}: no reader for {path.suffix} files")
        else:
            yield str(path)


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, but to no folder twice."""
    seen.add(Path(os.path.realpath(folder)))
    try:
        names = set(os.listdir(folder))
    except OSError as error:
        warn(f"passed over {folder}: {error.strerror}")
        return
    for name in sorted(names):
        path = folder / name
        if _is_hidden(name, names) or Path(os.path.realpath(path)) in seen:
            continue
        if os.path.isdir(path):
            yield from _files(path, seen)
        elif os.path.isfile(path):
            yield path
        else:
            warn(f"passed over {path}: not a regular file")


def _is_hidden(name: str, siblings: Set[str]) -> bool:
    """Whether a program, and not the user, keeps this: a lock, a backup, a saved page's parts."""
    page = name.removesuffix("_files")
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in ("desktop.ini", "thumbs.db", "__macosx")
        or (page != name and not siblings.isdisjoint([f"{page}.html", f"{page}.htm"]))
    )


def _is_not_for_reading(path: Path) -> bool:
    """Whether the name says that this is, for example, a picture or a style sheet."""
    media_type = _media_types().get(path.suffix.lower(), "text/plain")
    is_prose = media_type in ("text/plain", "text/x-rst")
    return not is_prose and _suffix(path) not in registry().offers["reader"]


@cache
def _media_types() -> Mapping[str, str]:
    import mimetypes

    return mimetypes.MimeTypes().types_map[True]  # Python's own table, not this machine's.


def _suffix(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _location(location: str, options: Mapping[str, Any]) -> list[Document]:
    name = "standard input" if location == "-" else location
    with located(name):
        documents = list(_documents(_open(location, options)))
    with_text = [document for document in documents if re.search(r"[^\W_]", document.text)]
    if documents and not with_text:  # A reader gives none for, say, a feed with no entries today.
        raise NoText(f"{name}: no text")
    return with_text


def _open(location: str, options: Mapping[str, Any]) -> Source:
    encoding = options.get("encoding")
    if url := _URL.match(location):
        if (scheme := url[1].lower()) not in registry().offers["reader"]:
            raise UserError(f"no reader for {scheme}:// URLs")
        return Source(location, b"", scheme, location, encoding, options)
    content, suffix = read_bytes(location), _suffix(Path(location))
    kind = options.get("format") or (suffix if suffix in registry().offers["reader"] else "txt")
    return Source(location, content, kind, None, encoding, options)


def read_bytes(location: str | Path) -> bytes:
    """The content of a file, within the size limit. The string "-" is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if location == "-" else open(location, "rb") as file:
            content = file.read(_limits.SOURCE_BYTES + 1)
    except OSError as error:
        raise UserError(error.strerror) from error
    _limits.check_size(len(content))
    return content


def _documents(source: Source) -> Iterable[Document]:
    if not source.content and not source.url:
        yield Document("", source.name)
        return
    reader = _reader(source.kind, source.options)
    with blamed("reader", reader):
        found = list(reader.read(source))
        for item in found:
            if not isinstance(item, Document | Source):
                raise Breach(f"returned a {type(item).__name__}, not a Document or a Source")
    for item in found:
        yield from _documents(item) if isinstance(item, Source) else [item]


def _reader(name: str, options: Mapping[str, Any]) -> Any:
    accepted = options_of(registry().load("reader", name))
    return create("reader", {"name": name, **{k: v for k, v in options.items() if k in accepted}})


def _check_options(options: Mapping[str, Any]) -> None:
    """Refuse a bad option now, since in a folder it would look like a fault of every file."""
    if options.get("format") is not None:
        registry().find("reader", str(options["format"]))
    try:
        "a".encode(options.get("encoding") or "utf-8")
    except (LookupError, TypeError, ValueError) as error:
        raise UserError(f"unknown encoding {options['encoding']!r}") from error
    unclaimed = options.keys() - _FOR_ALL
    known = set(_FOR_ALL)
    for name in registry().offers["reader"] if unclaimed else ():
        accepted = options_of(registry().load("reader", name)).keys()
        if not accepted.isdisjoint(options):
            _reader(name, options)
        known |= accepted
    for name in sorted(unclaimed - known):
        raise unknown("reader option", name, known)
