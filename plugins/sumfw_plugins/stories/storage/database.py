"""A story's SQLite database, in a file or in memory, used in one transaction at a time."""

import datetime
import json
import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, Literal

import sumfw
from sumfw.toolkit.writing import locate_home

VERSION = 4
MIGRATIONS = Path(__file__).with_name("migrations")
"""N.sql turns format N - 1 into format N. One that was released never changes."""
PATIENCE = 600  # Seconds to wait for another run.

Mode = Literal["read", "rehearse", "write"]
"""Changes are kept only under "write". Except under "read", other runs wait for their turn."""


class Connection(sqlite3.Connection):
    """A connection with short forms of the commonest statements."""

    def find_value(self, query: str, *parameters: object) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        row = self.execute(query, parameters).fetchone()
        return row and row[0]

    def list_values(self, query: str, *parameters: object) -> list[Any]:
        """Return the first column of every row."""
        return [row[0] for row in self.execute(query, parameters)]

    def insert(self, table: str, **row: object) -> int:
        """Add a row, and return its id."""
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})"
        return self.execute(query, row).lastrowid or 0


class Database:
    """The file at `path`, or with no path a database in memory. Threads may share it."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock, self._in_memory = path, threading.RLock(), _connect()

    @property
    def exists(self) -> bool:
        return not self._path or self._path.exists()

    @contextmanager
    def open(self, mode: Mode) -> Iterator[Connection]:
        """Yield a transaction in the current format. Any fault of the file is a `UserError`."""
        try:
            with self._lock, ExitStack() as stack:
                db = self._in_memory
                if self._path and _prepare_file(self._path, mode):
                    db = stack.enter_context(closing(_connect(self._path)))
                if not db.in_transaction:
                    stack.callback(db.rollback)
                elif mode != "read":
                    raise sumfw.UserError("`deliver` may look at its story, but not update it")
                _begin(db, mode)
                version = self._read_version(db)
                if version < VERSION and mode == "read":  # Reading needs no right to write.
                    db.backup(copy := stack.enter_context(closing(_connect())))
                    db = copy
                _migrate(db, version)
                yield db
                if mode == "write":
                    db.commit()
        except (sqlite3.DatabaseError, json.JSONDecodeError, zlib.error) as error:
            if not self._path:
                raise
            if isinstance(error, sqlite3.OperationalError):
                raise sumfw.UserError(f"{self._path}: {error}; nothing was recorded") from error
            raise sumfw.UserError(
                f"{self._path} is damaged ({error}), and was left as it is;"
                " restore it from a backup, or move it away to start the story again"
            ) from error

    def delete(self) -> None:
        with self._lock:
            self._in_memory = _connect()
            if self._path:
                self._path.unlink(missing_ok=True)

    def _read_version(self, db: Connection) -> int:
        version: int = db.find_value("PRAGMA user_version")
        if version > VERSION:
            raise sumfw.UserError(
                f"{self._path} has format {version}, and this sumfw reads up to {VERSION};"
                " it was left as it is, so upgrade sumfw"
            )
        if version < 1 and db.find_value("SELECT 1 FROM sqlite_master"):
            raise sqlite3.DatabaseError("not a story's database")
        return max(version, 0)


def locate_folder() -> Path:
    return locate_home() / "stories"


def locate_file(name: str) -> Path:
    """Return a story's path, which is safe on any system and differs for any two names."""
    hint = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "story"
    return locate_folder() / f"{hint}-{sha256(name.encode()).hexdigest()[:12]}.sqlite"


def format_now() -> str:
    """Return the time as it is stored: in ISO 8601, with the offset from UTC."""
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def format_time(time: str) -> str:
    """Return a stored time for people, such as 2025-03-04 07:30."""
    return time[:16].replace("T", " ")


def _connect(location: str | Path = ":memory:") -> Connection:
    db = sqlite3.connect(
        location, isolation_level=None, check_same_thread=False, factory=Connection
    )
    db.execute("PRAGMA foreign_keys = ON")
    return db


def _prepare_file(path: Path, mode: Mode) -> bool:
    """Make the file if it is to be written. Return whether there is a file to open."""
    try:
        if mode == "write" and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds the sources' secrets, and all that was read.
        # A first run that failed leaves an empty file.
        return mode == "write" or (path.exists() and path.stat().st_size > 0)
    except OSError as error:
        raise sumfw.UserError(f"{path.parent}: {error.strerror}; set SUMFW_HOME") from error


def _begin(db: Connection, mode: Mode) -> None:
    """Start a transaction. Wait a second at a time, since Ctrl-C cannot stop SQLite's own wait."""
    db.execute("PRAGMA busy_timeout = 1000")
    for waited in count():
        try:
            if not db.in_transaction:
                db.execute("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")
            db.execute("PRAGMA user_version")  # A plain BEGIN takes its lock at the first read.
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or waited >= PATIENCE:
                raise
            if waited == 2:
                sumfw.warn("waiting for another run of this story to end")
    db.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")


def _migrate(db: Connection, version: int) -> None:
    for number in range(version + 1, VERSION + 1):
        # Not `executescript`, which would commit.
        for statement in (MIGRATIONS / f"{number}.sql").read_text("utf-8").split(";"):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {number}")
