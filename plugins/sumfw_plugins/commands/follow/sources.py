"""Read a story's sources, so that one that fails does not stop the others."""

import json
import os
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import attrs

import sumfw
from sumfw.cli import progress
from sumfw.toolkit.text import SOURCE_BYTES, walk


def absolute(source: str) -> str:
    """`source` as it can be found again from any folder."""
    return os.path.abspath(source) if source != "-" and os.path.lexists(source) else source


def lasts(source: str) -> bool:
    """Whether a source that was read can be read again, as standard input and pipes cannot."""
    if source == "-" or source.startswith(("/dev/stdin", "/dev/fd/", "/proc/")):
        return False
    return os.path.isfile(source) or os.path.isdir(source) or not os.path.exists(source)


class Harvest:
    """The documents in some sources, but for those in files that were `parsed` before."""

    def __init__(self, pipeline: sumfw.Pipeline, parsed: set[bytes]) -> None:
        self._pipeline = pipeline
        self._options = json.dumps(pipeline.config.get("reader"), sort_keys=True)
        self._parsed = parsed
        self.documents: list[sumfw.Document] = []
        self.files: list[bytes] = []
        """The digests of the files that `documents` come from."""
        self.failed: dict[str, str] = {}
        """Each source that could not be read, with the cause."""

    def read(self, added: Sequence[str], remembered: Sequence[str]) -> None:
        """It is an error if every one of the `added` sources fails, or every source."""
        for source in added:
            self._source(source, may_be_empty=False)
        self._require_one_of(added)
        for source in remembered:
            self._source(source, may_be_empty=True)
        self._require_one_of([*added, *remembered])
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
        readable, paths = 0, list(walk(folder))
        for path in progress(paths, "Reading", len(paths)):
            try:
                self._location(path)
                readable += 1
            except sumfw.Error as error:
                sumfw.warn(f"passed over {error}")
        return readable

    def _location(self, location: str) -> None:
        file = self._digest(location)
        if file not in self._parsed:
            self.documents += map(_storable, self._pipeline.read(location))
            self.files += [file] if file else []

    def _digest(self, location: str) -> bytes | None:
        """All that decides which texts a file yields. None for what is not a file to be read."""
        if not lasts(location):
            return None
        path = Path(location)
        try:
            with path.open("rb") as file:
                content = file.read(SOURCE_BYTES)
        except OSError:
            return None  # A URL, or else the reader will name the cause.
        return sha256(f"{self._options}{path.suffix!a}".encode() + content).digest()


def _storable(document: sumfw.Document) -> sumfw.Document:
    """SQLite holds no lone surrogate, which a file's name or a JSON escape can bring."""
    texts = {name: getattr(document, name) for name in ("text", "id", "title", "url")}
    return attrs.evolve(
        document,
        **{name: text.encode(errors="replace").decode() for name, text in texts.items() if text},
    )
