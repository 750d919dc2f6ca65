"""One SQLite file for each story, used in one transaction at a time."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Literal

import platformdirs

import sumfw
from sumfw.cli import say

VERSION = 1
PATIENCE = 600  # Seconds to wait for another run.

Mode = Literal["read", "rehearse", "write"]


def folder() -> Path:
    home = os.environ.get("SUMFW_HOME") or platformdirs.user_data_dir("sumfw", appauthor=False)
    return Path(home).expanduser() / "stories"


def path_of(name: str) -> Path:
    """A file name that is safe on any system, and differs for any two names."""
    hint = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "story"
    return folder() / f"{hint}-{sha256(name.encode()).hexdigest()[:12]}.sqlite"


@contextmanager
def transaction(path: Path, mode: Mode) -> Iterator[sqlite3.Connection]:
    """The database at `path`. Changes are kept only under "write", and only if the block ends well.

    Except under "read", other runs wait until the block ends.
    """
    try:
        if mode == "write":
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A first run that failed leaves an empty file.
        location = (
            path if mode == "write" or (path.exists() and path.stat().st_size) else ":memory:"
        )
    except OSError as error:
        raise sumfw.UserError(f"{path.parent}: {error.strerror}; set SUMFW_HOME") from error
    try:
        with closing(sqlite3.connect(location, timeout=PATIENCE, isolation_level=None)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            _begin(db, mode)
            if _is_blank(db, path):
                _create(db)
            elif mode != "read" and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("database disk image is malformed")
            yield db
            if mode == "write":
                db.execute("COMMIT")
    except sqlite3.OperationalError as error:
        raise sumfw.UserError(f"{path}: {error}; nothing was recorded") from error
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise sumfw.UserError(
            f"{path} is damaged ({error}), and was left as it is;"
            " restore it from a backup, or move it away to start the story again"
        ) from error


def _begin(db: sqlite3.Connection, mode: Mode) -> None:
    """Wait a second at a time, since Ctrl-C cannot stop SQLite's own wait."""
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
                say("waiting for another run of this story to end")
    db.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")


def _is_blank(db: sqlite3.Connection, path: Path) -> bool:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sumfw.UserError(
            f"{path} has format {version}, and this sumfw reads up to {VERSION};"
            " it was left as it is, so upgrade sumfw"
        )
    if version < 1 and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("not a story's database")
    return bool(version < 1)


def _create(db: sqlite3.Connection) -> None:
    # Not `executescript`, which would commit.
    for statement in (
        files("sumfw_plugins.commands.follow").joinpath("schema.sql").read_text("utf-8").split(";")
    ):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")
