"""The documents that a story holds, each under a number, and which of them are versions of one."""

import datetime
import json
import sqlite3
from collections.abc import Iterable
from hashlib import sha256
from typing import Any, NamedTuple

import sumfw


class Arrival(NamedTuple):
    """A document that a story has not seen, or not in this version."""

    document: sumfw.Document
    identities: tuple[str, ...] = ()
    previous: sumfw.Document | None = None
    """The version that it is an edit of."""


def digest(text: str) -> bytes:
    """What all copies of a text have in common, however their lines are wrapped."""
    return sha256(" ".join(text.split()).encode()).digest()


class Shelf:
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
        """The number of a document that was taken from this shelf, or added to it."""
        return self._numbers[id(document)]

    def add(self, arrival: Arrival, update: int) -> None:
        d, previous = arrival.document, arrival.previous and self.number_of(arrival.previous)
        day, time = (part and part.isoformat() for part in (d.date, d.time))
        outline = json.dumps(d.outline, separators=(",", ":"))
        number = self._db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            [update, digest(d.text), d.id, d.title, day, d.url, d.text, time, outline, previous],
        ).lastrowid
        assert number is not None
        self._hold(number, d)
        self.name(d, arrival.identities)

    def name(self, document: sumfw.Document, identities: Iterable[str]) -> None:
        """Make a held document the latest version under each of `identities`."""
        self._db.executemany(
            "INSERT INTO identities VALUES (NULL, ?, ?)",
            [(identity, self.number_of(document)) for identity in identities],
        )

    def latest(self, identity: str) -> sumfw.Document | None:
        query = "SELECT document_id FROM identities WHERE identity = ? ORDER BY id DESC LIMIT 1"
        return next(iter(self._found(query, identity)), None)

    def was_under(self, document: sumfw.Document, identities: Iterable[str]) -> bool:
        """Whether a held document was ever a version under one of `identities`."""
        query = "SELECT identity FROM identities WHERE document_id = ?"
        own = {identity for (identity,) in self._db.execute(query, [self.number_of(document)])}
        return not own.isdisjoint(identities)

    def with_text(self, text: str) -> list[sumfw.Document]:
        return self._found("SELECT id FROM documents WHERE digest = ? ORDER BY id", digest(text))

    def of_update(self, update: int) -> list[Arrival]:
        query = "SELECT id, edits FROM documents WHERE update_id = ? ORDER BY id"
        rows = self._db.execute(query, [update]).fetchall()
        return [Arrival(self[number], (), edits and self[edits]) for number, edits in rows]

    def _found(self, query: str, key: object) -> list[sumfw.Document]:
        return [self[number] for (number,) in self._db.execute(query, [key]).fetchall()]

    def _hold(self, number: int, document: sumfw.Document) -> None:
        self._documents[number], self._numbers[id(document)] = document, number


def _block(fields: list[Any]) -> sumfw.Block:
    return sumfw.Block._make(tuple(each) if isinstance(each, list) else each for each in fields)
