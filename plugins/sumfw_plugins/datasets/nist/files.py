"""The files in folders and in tar archives, which NIST nests. Nothing is unpacked to disk."""

import os
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import SOURCE_BYTES, check_size, decode

DEPTH = 4
"""How many archives may lie inside one another."""

_ARCHIVES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


class File(NamedTuple):
    path: PurePath
    """An archive counts as a folder."""
    open: Callable[[], Any]
    """In an archive, a file can be read only until the next one is asked for."""

    def read_text(self) -> str:
        with _reading(self) as stream:
            content = stream.read(SOURCE_BYTES + 1)
            check_size(len(content))
            return decode(content)


def find_files(location: Path) -> Iterator[File]:
    """Yield each file at or under `location`, in a stable order."""
    for path in _walk(location, set()) if location.is_dir() else [location]:
        # "." has no name, and a folder's name says which document set it holds.
        named = Path(os.path.abspath(path)) if path.parent.name in ("", "..") else path
        yield from _unpack(File(named, partial(open, path, "rb")), DEPTH)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield every file that is not hidden, since NIST's names have any suffix. Follow links."""
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise sumfw.UserError(f"{folder}: {error.strerror}") from error
    for path in paths:
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _walk(path, seen)


def _unpack(file: File, depth: int) -> Iterator[File]:
    if not file.path.name.lower().endswith(_ARCHIVES):
        yield file
        return
    with _reading(file) as stream:
        if not depth:
            raise sumfw.UserError(f"archives are nested over {DEPTH} deep")
        with tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                is_hidden = any(part.startswith(".") for part in PurePath(member.name).parts)
                if member.isfile() and not is_hidden:
                    path = file.path / member.name.lstrip("/")
                    yield from _unpack(File(path, partial(archive.extractfile, member)), depth - 1)


@contextmanager
def _reading(file: File) -> Iterator[IO[bytes]]:
    with located(str(file.path)):
        try:
            with file.open() as stream:
                yield stream
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or f"a damaged archive ({error})"
            raise sumfw.UserError(cause) from error
