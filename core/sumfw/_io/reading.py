"""Turn files, folders, URLs and standard input into documents, through the readers."""

import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from contextvars import ContextVar, copy_context
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from .. import _limits
from .._errors import Error, UserError, collected_warnings, located, unknown, warn
from .._model import Document, Failure, Source
from .._plugins.components import Breach, blame, create, list_options
from .._plugins.registry import registry
from .._secrets import keep_private
from .folders import check_allowed, find_reader, walk

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_FOR_ALL = {"format", "encoding"}
_LONGEST_PATH = 4096  # So a longer text costs no look at the disk.
_AHEAD = 64  # The downloads that may be under way, or waiting to be parsed.
_parsing: ContextVar[str | None] = ContextVar("parsing", default=None)
"""The URL whose content is being read, for a reader that follows its links."""

Found = list[Document | Source]
Notes = Mapping[str, dict[str, Any]]
Headers = Mapping[str, Mapping[str, str]]


class NoText(UserError):
    """A source holds no words, which is only a warning while another source does."""


@attrs.frozen
class Reading:
    """What came of one file or URL."""

    location: str
    documents: Sequence[Document] = ()
    links: Sequence["Reading"] = ()
    """What came of the files and URLs that it lists, as an OPML file lists feeds."""
    notes: dict[str, Any] = attrs.field(factory=dict)
    """`Source.notes`, as its readers left them."""
    kind: str = ""
    """The name of the last reader that it went to."""
    error: Error | None = None

    def __iter__(self) -> Iterator["Reading"]:
        """Yield this reading, and then all that it led to."""
        yield self
        for link in self.links:
            yield from link


def read(*locations: str | Path, **options: Any) -> list[Document]:
    """Return the documents in files, folders and URLs; "-" is standard input.

    Each option goes to the readers that have it. Two are for all: `format` names the reader to
    use, and `encoding` the encoding of text, where the detected one is wrong.
    A URL that fails is a warning, unless nothing else can be read.
    """
    return read_with({}, locations, options)


def read_with(
    headers: Headers,
    locations: Iterable[str | Path],
    options: Mapping[str, Any],
    on_failure: Callable[[Failure], object] | None = None,
) -> list[Document]:
    """Return what `read` does, sending HTTP headers to some servers as in `Source.headers`.

    `on_failure` is told of each URL or listed source that is passed over.
    """
    named = [*dict.fromkeys(map(str, locations))]
    for location in named:
        keep_private(location)
    folders = {each for each in named if not _URL.match(each) and os.path.isdir(each)}
    others = read_each([each for each in named if each not in folders], options, None, headers)
    found: dict[str, Sequence[Document]] = {}
    characters, failed = 0, []
    for location in named:
        for reading in _read_folder(location, options) if location in folders else next(others):
            if error := reading.error:
                is_named_file = reading.location == location and not _URL.match(location)
                if not isinstance(error, NoText if is_named_file else UserError):
                    raise error
                failed.append(error)
                if on_failure and not is_named_file:
                    on_failure(Failure(reading.location, str(error)))
            elif (reading.documents or not reading.links) and reading.location not in found:
                found[reading.location] = reading.documents
                characters += sum(len(document.text) for document in reading.documents)
                with located(reading.location):
                    _limits.check_characters(characters)
    if failed and not found:
        raise UserError("; ".join(map(str, failed))) from failed[0]
    for error in failed:
        warn(str(error) if isinstance(error, NoText) else f"passed over {error}")
    return [document for documents in found.values() for document in documents]


def read_each(
    locations: Iterable[str],
    options: Mapping[str, Any],
    notes: Notes | None = None,
    headers: Headers | None = None,
) -> Iterator[Reading]:
    """Yield what comes of each file or URL, in their order. Downloads run side by side.

    `notes` are those of earlier readings, by location. What they show as read may be left out.
    The locations may be public links, so call `keep_private` on those that the user gave.
    `headers` become `Source.headers`.
    """
    _check_options(options)
    sources = (attrs.evolve(_make_source(at, options), headers=headers or {}) for at in locations)
    return _read_all(sources, notes or {}, ())


def _read_folder(folder: str, options: Mapping[str, Any]) -> Iterator[Reading]:
    is_empty = True
    for path in walk(folder):
        file = attrs.evolve(_make_source(path, options), linked_from=folder)
        for reading in _read_one(file, partial(_open, file), {}, ()):
            if isinstance(reading.error, UserError):
                warn(f"passed over {reading.error}")
            elif reading.error or reading.documents:
                is_empty = False
                yield reading
    if is_empty:
        yield Reading(folder, error=NoText(f"{folder}: no text in this folder"))


def _read_all(sources: Iterable[Source], notes: Notes, via: tuple[str, ...]) -> Iterator[Reading]:
    """Yield the readings. Only downloads leave this thread: a parser need not be thread-safe."""
    started: deque[Callable[[], Reading]] = deque()
    for each in sources:
        source = attrs.evolve(each, notes=deepcopy(notes.get(each.name, {})))
        is_download = source.kind in ("http", "https")
        opened = _open_in_background(source) if is_download else partial(_open, source)
        started.append(partial(_read_one, source, opened, notes, via))
        if len(started) >= _AHEAD:
            yield started.popleft()()
    while started:
        yield started.popleft()()


def _open_in_background(source: Source) -> Callable[[], Found]:
    """Start to open `source`, and return a function that waits for its result and warnings."""
    future: Future[tuple[Found, list[str]]] = Future()

    def download() -> None:
        try:
            with collected_warnings() as warnings:
                future.set_result((_open(source), warnings))
        except BaseException as error:
            future.set_exception(error)

    def wait() -> Found:
        found, warnings = future.result()
        for message in warnings:
            warn(message)
        return found

    registry()  # Or each thread would load the plugins.
    # Not a pool, since Ctrl-C would wait for its threads.
    threading.Thread(target=copy_context().run, args=[download], daemon=True).start()
    return wait


def _read_one(
    source: Source, opened: Callable[[], Found], notes: Notes, via: tuple[str, ...]
) -> Reading:
    name = "standard input" if source.name == "-" else source.name
    kinds = [source.kind]
    token = _parsing.set(source.url)
    try:
        with located(name):
            found = [*_resolve(opened(), source, kinds)]
            documents = [each for each in found if isinstance(each, Document)]
            _limits.check_characters(sum(len(document.text) for document in documents))
    except Error as error:
        return Reading(source.name, error=error)
    finally:
        _parsing.reset(token)
    with_text = [document for document in documents if re.search(r"[^\W_]", document.text)]
    if documents and not with_text:  # A reader gives none for, say, a feed with no entries today.
        return Reading(source.name, error=NoText(f"{name}: no text"))
    if source.section:
        with_text = [attrs.evolve(document, section=source.section) for document in with_text]
    via = (*via, source.name)
    links = {each.name: each for each in found if isinstance(each, Source) and each.name not in via}
    for location in links:
        keep_private(location)
    # A list keeps no notes: it must be read every time, since the places that it lists can change.
    kept = {} if links else source.notes
    listed = (
        attrs.evolve(
            each,
            linked_from=source.url,
            headers=source.headers,
            section=each.section or source.section,
        )
        for each in links.values()
    )
    linked = [*_read_all(listed, notes, via)]
    return Reading(source.name, with_text, linked, kept, kinds[-1])


def _make_source(location: str, options: Mapping[str, Any]) -> Source:
    url = location if _URL.match(location) else None
    kind, encoding = _find_scheme(location), options.get("encoding")
    return Source(location, b"", kind, url, encoding, options, linked_from=_parsing.get())


def _find_scheme(location: str) -> str:
    return url[1].lower() if (url := _URL.match(location)) else "file"


def _open(source: Source) -> Found:
    check_allowed(source.name)
    if not _URL.match(source.name):
        kind = source.options.get("format") or find_reader(Path(source.name)) or "txt"
        return [attrs.evolve(source, content=read_bytes(source.name), kind=kind)]
    if source.kind not in registry().offers["reader"]:
        raise UserError(f"no reader for {source.kind}:// URLs")
    return _call_reader(source)


def warn_if_place(text: str) -> None:
    """Warn if `text` is only a URL or the path of something that exists."""
    if len(text) > _LONGEST_PATH or not (place := text.strip()).strip("."):
        return
    if re.fullmatch(r"(?i)https?://\S+", place):
        warn(f"{keep_private(place)} is taken as text; to download it, pass sumfw.read(URL)")
    elif os.path.exists(os.path.expanduser(place) if place.startswith("~/") else place):
        warn(f"{place!r} is taken as text; to read that file or folder, pass it as a Path")


def read_bytes(location: str | Path) -> bytes:
    """Return the content of a file, within the size limit. The string "-" is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if location == "-" else open(location, "rb") as file:
            content = file.read(_limits.SOURCE_BYTES + 1)
    except OSError as error:
        raise UserError(error.strerror) from error
    except ValueError as error:
        raise UserError("not a name that a file can have here") from error
    _limits.check_size(len(content))
    return content


def _resolve(found: Found, origin: Source, kinds: list[str]) -> Iterator[Document | Source]:
    """Hand each source to its reader, named in `kinds`, until only documents and links are left."""
    for item in found:
        if isinstance(item, Document):
            yield item
        elif not item.content and item.name != origin.name and item.kind == _find_scheme(item.name):
            if origin.url and item.kind == "file":
                raise UserError(f"points to the local file {item.name}")
            yield item
        elif item.content or item.url:
            kinds.append(item.kind)
            yield from _resolve(_call_reader(item), origin, kinds)
        else:
            yield Document("", item.name)


def _call_reader(source: Source) -> Found:
    reader = _create_reader(source.kind, source.options)
    with blame("reader", reader):
        found = list(reader.read(source))
        for item in found:
            if not isinstance(item, Document | Source):
                raise Breach(f"returned a {type(item).__name__}, not a Document or a Source")
    return found


def _create_reader(name: str, options: Mapping[str, Any]) -> Any:
    accepted = list_options(registry().load("reader", name))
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
        accepted = list_options(registry().load("reader", name)).keys()
        if not accepted.isdisjoint(options):
            _create_reader(name, options)
        known |= accepted
    for name in sorted(unclaimed - known):
        raise unknown("reader option", name, known)
