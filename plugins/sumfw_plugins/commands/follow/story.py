"""What is remembered of a story: its sources and options, its documents, and what was shown."""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NamedTuple

import attrs

import sumfw

from . import database


class Settings(NamedTuple):
    sources: list[str]
    options: dict[str, Any]


class Overview(NamedTuple):
    """A story as `--list` shows it."""

    name: str
    updated: str | None
    updates: int
    documents: int
    sources: list[str]
    options: dict[str, Any]


def digest(text: str) -> bytes:
    """What a text is known by, however its lines are wrapped."""
    return sha256(" ".join(text.split()).encode()).digest()


@attrs.frozen
class Story:
    """A story within one transaction."""

    db: sqlite3.Connection

    def settings(self) -> Settings | None:
        """None until the story has been started."""
        row = self.db.execute("SELECT sources, options FROM story").fetchone()
        return Settings(*map(json.loads, row)) if row else None

    def remember(self, name: str, settings: Settings) -> None:
        values = [*map(json.dumps, settings), name]
        if self.settings():
            self.db.execute("UPDATE story SET sources = ?, options = ?, name = ?", values)
        else:
            self.db.execute("INSERT INTO story (sources, options, name) VALUES (?, ?, ?)", values)

    def overview(self) -> Overview | None:
        if not (settings := self.settings()):
            return None
        name, updated, updates, documents = self.db.execute(
            "SELECT name, (SELECT time FROM updates ORDER BY id DESC),"
            " (SELECT count(*) FROM updates), (SELECT count(*) FROM documents) FROM story"
        ).fetchone()
        return Overview(name, updated, updates, documents, *settings)

    def files(self) -> set[bytes]:
        return {file for (file,) in self.db.execute("SELECT digest FROM files")}

    def add_files(self, files: Iterable[bytes]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO files VALUES (?)", zip(files))

    def unseen(self, documents: Iterable[sumfw.Document]) -> list[sumfw.Document]:
        """The first copy of each text that the story does not hold."""
        first: dict[bytes, sumfw.Document] = {}
        for document in documents:
            first.setdefault(digest(document.text), document)
        held = "SELECT 1 FROM documents WHERE digest = ?"
        return [each for key, each in first.items() if not self.db.execute(held, [key]).fetchone()]

    def document(self, number: int) -> sumfw.Document:
        text, name, title, date, url = self.db.execute(
            "SELECT text, name, title, date, url FROM documents WHERE id = ?", [number]
        ).fetchone()
        return sumfw.Document(text, name, title, date and datetime.date.fromisoformat(date), url)

    def number_of(self, document: sumfw.Document) -> int:
        query = "SELECT id FROM documents WHERE digest = ?"
        return int(self.db.execute(query, [digest(document.text)]).fetchone()[0])

    def documents(self, update: int) -> list[sumfw.Document]:
        rows = self.db.execute("SELECT id FROM documents WHERE update_id = ? ORDER BY id", [update])
        return [self.document(number) for (number,) in rows.fetchall()]

    def updates(self) -> list[int]:
        return [update for (update,) in self.db.execute("SELECT id FROM updates ORDER BY id")]

    def pages(self) -> list[int]:
        """The last update that showed anything, and then each page that `--more` added to it."""
        rows = self.db.execute(
            "WITH first AS (SELECT max(update_id) AS id FROM documents"
            "               WHERE id IN (SELECT document_id FROM shown))"
            " SELECT updates.id FROM updates, first"
            " WHERE first.id IN (updates.id, continues) ORDER BY updates.id"
        )
        return [update for (update,) in rows]

    def summary(self, update: int) -> sumfw.Summary:
        """An update as it was shown, named by its time."""
        time, continues, reason, pipeline = self.db.execute(
            "SELECT time, continues, reason, pipeline FROM updates WHERE id = ?", [update]
        ).fetchone()
        rows = self.db.execute(
            "SELECT text, document_id, start, stop, score, was FROM shown"
            " WHERE update_id = ? ORDER BY id",
            [update],
        )
        picks = [sumfw.Pick(text, self.document(at), *rest) for text, at, *rest in rows.fetchall()]
        name = minute(time) + (" (more)" if continues else "")
        return sumfw.Summary(tuple(picks), name, reason, json.loads(pipeline))

    def record(
        self,
        summary: sumfw.Summary,
        documents: Sequence[sumfw.Document] = (),
        continues: int | None = None,
    ) -> None:
        now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        update = self.db.execute(
            "INSERT INTO updates VALUES (NULL, ?, ?, ?, ?)",
            [now, continues, summary.reason, json.dumps(dict(summary.pipeline))],
        ).lastrowid
        self.db.executemany(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (
                (update, digest(d.text), d.id, d.title, d.date and str(d.date), d.url, d.text)
                for d in documents
            ),
        )
        self.db.executemany(
            "INSERT INTO shown VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [
                (update, self.number_of(p.document), p.text, p.start, p.end, p.score, p.was)
                for p in summary.sentences
            ],
        )

    def undo(self, update: int) -> None:
        """Take back the last update. Only the last can go, since later ones build on it."""
        self.db.execute("DELETE FROM updates WHERE id = ?", [update])
        self.db.execute("DELETE FROM files")


def minute(time: str) -> str:
    """A stored time, for people.

    >>> minute("2025-03-04T07:30:12+01:00")
    '2025-03-04 07:30'
    """
    return time[:16].replace("T", " ")


@contextmanager
def opened(name: str, mode: database.Mode) -> Iterator[Story]:
    with database.transaction(database.path_of(name), mode) as db:
        yield Story(db)


def overviews() -> list[Overview]:
    """Every story, by name. One that cannot be opened is a warning."""
    found = []
    for path in sorted(database.folder().glob("*.sqlite")):
        try:
            with database.transaction(path, "read") as db:
                found.append(Story(db).overview())
        except sumfw.UserError as error:
            sumfw.warn(str(error))
    return sorted(filter(None, found), key=lambda story: story.name.casefold())
