"""Read a story's sources, so that one that fails does not stop the others."""

import json
import os
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES, walk

from ..identity import anonymous, identified
from ..shelf import Arrival
from .locations import Stamps


def absolute(source: str) -> str:
    """`source` as it can be found again from any folder."""
    return os.path.abspath(source) if source != "-" and os.path.lexists(source) else source


def lasts(source: str) -> bool:
    """Whether a source that was read can be read again, as standard input and pipes cannot."""
    if source == "-" or source.startswith(("/dev/stdin", "/dev/fd/", "/proc/")):
        return False
    return os.path.isfile(source) or os.path.isdir(source) or not os.path.exists(source)


class Harvest:
    """The documents in some sources, but for those in files that have not changed."""

    def __init__(self, pipeline: sumfw.Pipeline, before: Stamps) -> None:
        self._pipeline = pipeline
        self._reader = pipeline.config.get("reader", {})
        self._options = json.dumps(self._reader or None, sort_keys=True)
        self._before = before
        self.arrivals: list[Arrival] = []
        self.stamps: dict[str, str] = {}
        """Those of the files that were read."""
        self.failed: dict[str, str] = {}
        """Each source that could not be read, with the cause."""

    def read(self, added: Sequence[str], remembered: Sequence[str]) -> None:
        """It is an error if every one of the `added` sources fails, or every source."""
        for source in added:
            self._source(source, may_be_empty=False)
        self._require_one_of(added)
        for source in remembered:
            self._source(source, may_be_empty=True)
        self._require_one_of([] if self.arrivals else [*added, *remembered])
        for source, cause in self.failed.items():
            hint = "not added to the story" if source in added else "--drop forgets it"
            sumfw.warn(f"passed over {cause} ({hint})")

    def _require_one_of(self, sources: Sequence[str]) -> None:
        if sources and all(source in self.failed for source in sources):
            raise sumfw.UserError("; ".join(self.failed.values()))

    def _source(self, source: str, may_be_empty: bool) -> None:
        try:
            if not os.path.isdir(source):
                self._location(source)
            elif not self._folder(source) and not may_be_empty:
                raise sumfw.UserError(f"{source}: no text in this folder")
        except sumfw.Error as error:
            self.failed[source] = str(error)

    def _folder(self, folder: str) -> int:
        """Read each file that can be read, and count them."""
        readable = 0
        for path in walk(folder):
            try:
                self._location(path)
                readable += 1
            except sumfw.Error as error:
                sumfw.warn(f"passed over {error}")
        return readable

    def _location(self, location: str) -> None:
        stamp = self._stamp(location)
        if not (stamp and self._before.hold(location, stamp)):
            self.arrivals += self._arrivals(location)
        if stamp and stamp != self._before.by_location.get(location):
            self.stamps[location] = stamp

    def _arrivals(self, location: str) -> list[Arrival]:
        documents = self._pipeline.read(location)
        # An entry is its teaser for as long as its article cannot be had, and that is no edit.
        fetched = self._reader.get("full_text") and any(d.id != location for d in documents)
        if fetched or not lasts(location):
            return anonymous(documents)
        return identified(documents, location)

    def _stamp(self, location: str) -> str | None:
        """All that decides which texts a file yields. None for what is not a file to be read."""
        if not lasts(location):
            return None
        path = Path(location)
        try:
            with path.open("rb") as file:
                content = file.read(SOURCE_BYTES)
        except OSError:
            return None  # A URL, or else the reader will name the cause.
        return sha256(f"{self._options}{path.suffix!a}".encode() + content).hexdigest()
