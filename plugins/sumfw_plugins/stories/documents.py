"""The documents that a story holds, each under a number, and which of them are versions of one."""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import sumfw

NEW_THREAD = 0
OPEN = 2000
"""A story of a digest can go on while one of its documents is among this many latest."""


class Arrival(NamedTuple):
    """A document that a story has not seen, or not in this version."""

    document: sumfw.Document
    identities: tuple[str, ...] = ()
    previous: sumfw.Document | None = None
    """The version that it is an edit of."""
    thread: int | None = None
    """In a digest: the number of the first document of its story, or `NEW_THREAD`."""
    language: str | None = None
    """In a digest: the language that it was grouped in."""


def checksum(text: str) -> bytes:
    """A checksum that is the same for all copies of a text, however their lines are wrapped."""
    return sha256(" ".join(text.split()).encode()).digest()


class StoredDocuments:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._documents: dict[int, sumfw.Document] = {}
        self._numbers: dict[int, int] = {}  # By `id`, since a version may equal an earlier one.

    def __getitem__(self, number: int) -> sumfw.Document:
        if number not in self._documents:
            text, name, title, date, url, time, outline = self._db.execute(
                "SELECT text, name, title, date, url, time, outline FROM documents WHERE id = ?",
                [number],
            ).fetchone()
            time = time and datetime.time.fromisoformat(time)
            blocks = map(_block, json.loads(outline))
            self._hold(number, sumfw.Document(text, name, title, date, url, time, blocks))
        return self._documents[number]

    def number_of(self, document: sumfw.Document) -> int:
        """The number of a document that was read through this object, or added to it."""
        return self._numbers[id(document)]

    def add(self, arrivals: Iterable[Arrival], update: int) -> None:
        (last,) = self._db.execute("SELECT ifnull(max(id), 0) FROM documents").fetchone()
        for number, (d, identities, previous, thread, language) in enumerate(arrivals, last + 1):
            day, time = (part and part.isoformat() for part in (d.date, d.time))
            content = (
                checksum(d.text),
                d.id,
                d.title,
                day,
                d.url,
                d.text,
                time,
                json.dumps(d.outline),
            )
            edits = previous and self.number_of(previous)
            self._db.execute(
                "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    number,
                    update,
                    *content,
                    edits,
                    last + 1 if thread == NEW_THREAD else thread,
                    language,
                ],
            )
            self._hold(number, d)
            self.name(d, identities)

    def name(self, document: sumfw.Document, identities: Iterable[str]) -> None:
        """Make a held document the latest version under each of `identities`."""
        self._db.executemany(
            "INSERT INTO identities VALUES (NULL, ?, ?)",
            [(identity, self.number_of(document)) for identity in identities],
        )

    def latest(self, identity: str) -> sumfw.Document | None:
        query = "SELECT document_id FROM identities WHERE identity = ? ORDER BY id DESC LIMIT 1"
        return next(iter(self._found(query, identity)), None)

    def versions(
        self, latest: sumfw.Document, identities: Iterable[str]
    ) -> Iterator[sumfw.Document]:
        """`latest`, and then the few versions before it."""
        yield latest
        query = "SELECT document_id FROM identities WHERE identity = ? ORDER BY id DESC LIMIT 4"
        earlier = {id(each): each for name in identities for each in self._found(query, name)}
        yield from (each for each in earlier.values() if each is not latest)

    def is_edit_of(self, document: sumfw.Document, previous: sumfw.Document) -> bool:
        query = "SELECT 1 FROM documents WHERE id = ? AND edits = ?"
        return bool(
            self._db.execute(query, [*map(self.number_of, (document, previous))]).fetchone()
        )

    def with_text(self, text: str) -> list[sumfw.Document]:
        return self._found("SELECT id FROM documents WHERE digest = ? ORDER BY id", checksum(text))

    def of_update(self, update: int) -> list[Arrival]:
        query = "SELECT id, edits, thread FROM documents WHERE update_id = ? ORDER BY id"
        rows = self._db.execute(query, [update]).fetchall()
        return [Arrival(self[at], (), edits and self[edits], thread) for at, edits, thread in rows]

    def thread_of(self, document: sumfw.Document) -> int:
        """A document that came outside a digest is the first of a thread of its own."""
        query = "SELECT ifnull(thread, id) FROM documents WHERE id = ?"
        return int(self._db.execute(query, [self.number_of(document)]).fetchone()[0])

    def recent_threads(self, language: str) -> dict[int, list[sumfw.Document]]:
        rows = self._db.execute(
            "SELECT id, ifnull(thread, id), language FROM documents ORDER BY id DESC LIMIT ?",
            [OPEN],
        )
        threads: dict[int, list[sumfw.Document]] = {}
        for number, thread, its_language in rows.fetchall()[::-1]:
            if its_language in (language, None):
                threads.setdefault(thread, []).append(self[number])
        return threads

    def _found(self, query: str, key: object) -> list[sumfw.Document]:
        return [self[number] for (number,) in self._db.execute(query, [key]).fetchall()]

    def _hold(self, number: int, document: sumfw.Document) -> None:
        self._documents[number], self._numbers[id(document)] = document, number


def _block(fields: list[Any]) -> sumfw.Block:
    return sumfw.Block._make(tuple(each) if isinstance(each, list) else each for each in fields)
