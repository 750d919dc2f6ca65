"""Read a story's sources, so that one that fails does not stop the others."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, TypedDict

import attrs

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.reading import Reading, read_each
from sumfw.toolkit.text import SOURCE_BYTES, walk
from sumfw.toolkit.writing import keep_private

from ..rules import make_list
from ..storage.database import Connection
from ..storage.documents import Arrival
from ..storage.identity import identify, make_arrivals
from ..storage.locations import Locations, Shape, Stamp, list_failures, save_failures
from ..storage.settings import Settings, Watch, check_headers


class Watching(TypedDict, total=False):
    """What an update says of the sources that it names. None keeps what is remembered."""

    select: str | Iterable[str] | None
    ignore: str | Iterable[str] | None
    headers: Mapping[str, str] | None


class Visit:
    """One reading of a story's sources, less the files that are known not to have changed.

    A source is a file, a folder or a URL, and a location is a file or a URL that it leads to.
    Downloads can be slow, so `read` needs no transaction, for which other runs would wait.
    """

    def __init__(
        self, db: Connection, settings: Settings, given: Iterable[str], watching: Watching
    ) -> None:
        """`given` are the sources that this run names, as the user spelt them."""
        self._named = {_make_absolute(source): source for source in given}
        for source in self._named:
            keep_private(source)
        self._watches = defaultdict(Watch, settings.watches)
        changed = _change_watches([*self._named], self._watches, watching)
        self._watches.update(changed)
        # A source whose selectors or headers change has to work with them, as a new one has to.
        self._added = [s for s in self._named if s not in settings.sources or s in changed]
        self.sources = [*dict.fromkeys([*self._added, *settings.sources])]
        self._known, self._learned = Locations.load(db), Locations({}, {})
        self._failed: set[str] = set()
        """The sources of which nothing could be read."""
        self.arrivals: list[Arrival] = []
        self.failures: dict[str, dict[str, str]] = {}
        """The `source` and the `cause` of each location that could not be read."""

    def read(self, pipeline: sumfw.Pipeline, feeds: bool) -> sumfw.UserError | None:
        """Add to `arrivals`, and return an error if every added source failed, or every source.

        With `feeds`, a site's page is read as the feed that it announces.
        """
        self._reader = pipeline.config.get("reader", {})
        places = {s: [*walk(s)] if os.path.isdir(s) else [s] for s in self.sources}
        # A file that is named itself is read as its own source, and not as part of its folder.
        owners = {at: at if at in places else s for s, own in places.items() for at in own}
        working = self._read_locations(owners, feeds)
        for source in (s for s, own in places.items() if working.isdisjoint(own)):
            if not os.path.isdir(source):
                self._failed.add(source)
            elif source in self._added:  # A known folder may well be empty.
                self._failed.add(source)
                self._fail(source, source, f"{source}: no text in this folder")
        needed = self._added, [] if self.arrivals else self.sources
        if any(own and self._failed.issuperset(own) for own in needed):
            return sumfw.UserError("; ".join(each["cause"] for each in self.failures.values()))
        for location, failure in self.failures.items():
            hint = " (--drop forgets it)" if location == failure["source"] else ""
            if failure["source"] in self._failed.intersection(self._added):
                hint = " (not added to the story)"
            sumfw.warn(f"passed over {failure['cause']}{hint}")
        return None

    def record(self, db: Connection, settings: Settings) -> tuple[sumfw.Failure, ...]:
        """Note the sources that worked in `settings`, and return what could not be read."""
        kept = [s for s in self._named if s not in self._failed and _can_be_reread(s)]
        settings.sources = [*dict.fromkeys(settings.sources + kept)]
        settings.watches |= {s: self._watches[s] for s in kept if s in self._added}
        for path, given in self._named.items():
            if path != given and not os.path.isabs(given):  # The first spelling stays.
                settings.spellings.setdefault(path, os.path.normpath(given))
        settings.visits += 1
        self._learned.save(db)
        save_failures(db, self.failures)
        return list_failures(db, [*self._named, *settings.sources])

    def _read_locations(self, owners: Mapping[str, str], feeds: bool) -> set[str]:
        """Read each location as part of its source, and return those that worked."""
        checksums = {at: self._hash_file(at, source) for at, source in owners.items()}
        groups, readings = defaultdict(list), {at: Reading(at) for at in owners}
        for at, source in owners.items():  # Those that are watched alike are read together.
            if not self._known.holds(at, checksums[at]) or self._known.is_partial(at):
                groups["" if self._watches[source] == Watch() else source].append(at)
        for source, locations in (groups or {"": []}).items():  # Bad options are always refused.
            watch, own = self._watches[source], self._hash_options(source)
            notes = {at: s.notes for at, s in self._known.stamps.items() if s.checksum == own}
            headers = {source: dict(watch.headers)} if watch.headers else {}
            options = {"whole": True, "feeds": feeds, **self._reader, **watch.reader_options}
            readings |= zip(locations, read_each(locations, options, notes, headers), strict=True)
        return {
            at
            for at, source in owners.items()
            for reading in readings[at]
            # An OPML file works only if one of its feeds does.
            if self._take(reading, source, checksums.get(reading.location)) and not reading.links
        }

    def _take(self, reading: Reading, source: str, checksum: str | None) -> bool:
        """Keep what `reading` found, and return whether it went well."""
        location, shape, is_added = reading.location, _find_shape(reading), source in self._added
        was = Shape.PAGE if is_added else self._known.shapes.get(location, Shape.PAGE)
        if reading.error or (reading.documents and shape < was):
            fallen = f"{location}: no longer a {was.name.lower()}, but a page of text"
            self._fail(location, source, str(reading.error or fallen))
            return False
        parts = self._watches[source].reader_options
        if is_added and parts and reading.documents and "htm" not in reading.kind:
            sumfw.warn(f"{location} is no web page, so --select and --ignore do nothing there")
        if not _can_be_reread(location):
            self.arrivals += make_arrivals(reading.documents)
            return True
        if self._reader.get("full_text") and shape == Shape.FEED:
            # An entry holds its teaser until its article can be fetched. That change is no edit.
            arrivals = make_arrivals(reading.documents)
        else:
            arrivals = identify(reading.documents, location, parts)
        is_same = self._known.holds(location, checksum)
        self.arrivals += (arrival._replace(is_same=is_same) for arrival in arrivals)
        if shape > was or (is_added and location in self._known.shapes and reading.documents):
            self._learned.shapes[location] = shape
        if not checksum or reading.notes or reading.links:
            checksum = self._hash_options(source)
        if (stamp := Stamp(checksum, reading.notes)) != self._known.stamps.get(location):
            self._learned.stamps[location] = stamp
        return True

    def _fail(self, location: str, source: str, cause: str) -> None:
        self.failures[location] = {"source": source, "cause": cause}

    def _hash_options(self, source: str, more: bytes = b"") -> str:
        watch = attrs.astuple(self._watches[source])
        options = [self._reader, watch] if any(watch) else self._reader or None
        return sha256(json.dumps(options, sort_keys=True).encode() + more).hexdigest()

    def _hash_file(self, location: str, source: str) -> str | None:
        """Return a checksum of the options and a file's suffix and bytes; None for a URL."""
        if not _can_be_reread(location):
            return None
        try:
            with open(location, "rb") as file:
                content = file.read(SOURCE_BYTES)
        except OSError:
            return None  # A URL, or else the reader will name the cause.
        return self._hash_options(source, ascii(Path(location).suffix).encode() + content)


def _change_watches(
    sources: Sequence[str], old: Mapping[str, Watch], watching: Mapping[str, Any]
) -> dict[str, Watch]:
    """Return the new watch of each of `sources` for which `watching` changes anything."""
    for key in watching.keys() - Watching.__optional_keys__:
        raise unknown("argument", key, Watching.__optional_keys__)
    parts: dict[str, Any] = {
        key: [*filter(None, map(str.strip, make_list(watching[key])))]
        for key in ("select", "ignore")
        if watching.get(key) is not None
    }
    headers = [*map(list, check_headers(watching.get("headers") or {}).items())]
    if (any(parts.values()) or headers) and not sources:
        raise sumfw.UserError("select, ignore and headers need the sources that they are for")
    if headers and not any(map(host, sources)):
        raise sumfw.UserError("a header needs a URL to be sent to")
    if any(parts.values()):  # A bad selector is refused now, and not as a fault of each page.
        sumfw.create("reader", {"name": "html", **parts})
    for_urls = parts if watching.get("headers") is None else parts | {"headers": headers}
    new = {s: attrs.evolve(old[s], **(for_urls if host(s) else parts)) for s in sources}
    return {source: watch for source, watch in new.items() if watch != old[source]}


def _make_absolute(source: str) -> str:
    """Return `source` as it can be found again from any folder."""
    return os.path.abspath(source) if source != "-" and os.path.lexists(source) else source


def _can_be_reread(source: str) -> bool:
    """Return whether a source can be read again, as standard input and pipes cannot."""
    if source == "-" or source.startswith(("/dev/stdin", "/dev/fd/", "/proc/")):
        return False
    return os.path.isfile(source) or os.path.isdir(source) or not os.path.exists(source)


def _find_shape(reading: Reading) -> Shape:
    if reading.kind in ("rss", "atom", "xml", "opml"):
        return Shape.FEED
    is_list = any(document.id != reading.location for document in reading.documents)
    return Shape.LIST if is_list and reading.kind != "eml" else Shape.PAGE
