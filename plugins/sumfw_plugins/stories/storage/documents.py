"""The documents that a story holds, each under a number, and which of them are versions of one.

A web page is held twice: as its article, which is summarized, and as all its visible text (its
"whole"), in which edits are found. A story within a digest is called a thread.
"""

import datetime
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import attrs

import sumfw

from .database import Connection

TEXTS = ("text", "title", "url", "author", "section")
"""The fields of a document that are stored as they are, under their own names."""
READING = 1
"""Stored with each whole. Raise it when the readers give other text for the same page."""
NEW_THREAD = 0
RECENT_ARTICLES = 2000
"""A thread can go on while one of its documents is among this many latest."""


class Arrival(NamedTuple):
    """A document that a story has not seen, or not in this version."""

    document: sumfw.Document
    identities: tuple[str, ...] = ()
    """The names that it keeps when it is edited."""
    previous: sumfw.Document | None = None
    """The version that it is an edit of."""
    thread: int | None = None
    """In a digest: the number of the first document of its thread, or `NEW_THREAD`."""
    language: str | None = None
    """In a digest: the language that it was grouped in."""
    whole: sumfw.Document | None = None
    """All the visible text of the page, if `document` is only its article."""
    is_same: bool = False
    """Whether its file is as it was when last read, even if today's reader gives other text."""


def hash_text(text: str) -> bytes:
    """Return a checksum that all copies of a text share, however their lines are wrapped."""
    return sha256(" ".join(text.split()).encode()).digest()


class StoredDocuments:
    """The tables `documents` and `identities`, within one transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._held: dict[tuple[int, bool], sumfw.Document] = {}
        self._numbers: dict[int, int] = {}  # By `id()`, since a version may equal an earlier one.
        self._read_otherwise: set[int] = set()

    def get(self, number: int, whole: bool = False) -> sumfw.Document:
        """Return the document with that number; with `whole`, its whole page if that is stored."""
        if (number, whole) not in self._held:
            self._hold(number, whole, self._load_whole(number) if whole else self._load(number))
        return self._held[number, whole]

    def holds(self, document: sumfw.Document) -> bool:
        """Return whether this very object came from the database, or was added to it."""
        return id(document) in self._numbers

    def get_number(self, document: sumfw.Document) -> int:
        """Return the number of a document that this object `holds`."""
        return self._numbers[id(document)]

    def add(self, arrivals: Sequence[Arrival], update: int) -> None:
        """Store the documents of an update. Those of an undone update only move to this one."""
        for arrival in arrivals:
            if not self.holds(arrival.document):
                self._insert(arrival, update)
            first, number = (self.get_number(each.document) for each in (arrivals[0], arrival))
            thread = first if arrival.thread == NEW_THREAD else arrival.thread
            self._db.execute(
                "UPDATE documents SET update_id = ?, thread = ?, language = ? WHERE id = ?",
                [update, thread, arrival.language, number],
            )

    def add_names_and_whole(self, held: sumfw.Document, copy: Arrival) -> None:
        """Make `held` the latest version under the identities of `copy`, and give it its whole."""
        number = self.get_number(held)
        for identity in copy.identities:
            self._db.insert("identities", identity=identity, document_id=number)
        if not ((whole := copy.whole) and whole.page):
            return
        old = self.find_whole(held)
        if not old or (old.text == whole.text and self.is_read_otherwise(old)):
            self._read_otherwise.discard(number)
            fields = whole.text, whole.outline, whole.page.furniture, whole.page.links, READING
            packed = zlib.compress(json.dumps(fields).encode())
            self._db.execute("UPDATE documents SET whole = ? WHERE id = ?", [packed, number])
            self._hold(number, True, whole)

    def list_arrivals(self, update: int) -> list[Arrival]:
        query = "SELECT id, edits, thread FROM documents WHERE update_id = ? ORDER BY id"
        arrivals = []
        for number, edits, thread in self._db.execute(query, [update]).fetchall():
            document, previous = self.get(number), edits and self.get(edits)
            whole = self.find_whole(document)
            arrivals.append(Arrival(document, previous=previous, thread=thread, whole=whole))
        return arrivals

    def find_copies(self, document: sumfw.Document) -> list[sumfw.Document]:
        query = "SELECT id FROM documents WHERE digest = ? ORDER BY id"
        return self._select(query, hash_text(document.text))

    def find_whole(self, document: sumfw.Document) -> sumfw.Document | None:
        """Return all the visible text of a held page. Formats 1 and 2 did not store it."""
        whole = self.get(self.get_number(document), whole=True)
        return whole if whole.page else None

    def is_read_otherwise(self, version: sumfw.Document) -> bool:
        """Return whether this is a whole that the readers of another release made."""
        return bool(version.page) and self.get_number(version) in self._read_otherwise

    def list_named(self, identity: str, most: int = 1) -> list[sumfw.Document]:
        """Return the latest versions under an identity, the last first."""
        query = "SELECT document_id FROM identities WHERE identity = ? ORDER BY id DESC LIMIT ?"
        return self._select(query, identity, most)

    def list_versions(
        self, latest: sumfw.Document, identities: Iterable[str]
    ) -> list[sumfw.Document]:
        """Return `latest`, and then the few versions before it."""
        earlier = [each for identity in identities for each in self.list_named(identity, 4)]
        return [*{id(each): each for each in (latest, *earlier)}.values()]

    def pair_versions(self, arrival: Arrival) -> tuple[sumfw.Document, sumfw.Document]:
        """Return the two versions of an edit: whole if both are, and else their articles."""
        assert arrival.previous
        if arrival.whole and (old := self.find_whole(arrival.previous)):
            return old, arrival.whole
        return arrival.previous, arrival.document

    def trace_versions(self, arrival: Arrival, most: int) -> tuple[list[sumfw.Document], int]:
        """Return the versions up to an edit, oldest first, and the visits between these."""
        old, new = self.pair_versions(arrival)
        first = last = self._read("visit", new) if self.holds(new) else self._count_visits()
        versions, number = [new], self.get_number(old)
        while number and len(versions) <= most:
            version = self.get(number, whole=bool(new.page))
            if not (visit := self._read("visit", version)) or bool(version.page) != bool(new.page):
                break
            versions.append(version)
            first, number = visit, self._read("edits", version)
        return versions[::-1], last - first - 1 if last and first else 0

    def find_last_version(self, document: sumfw.Document) -> sumfw.Document:
        """Return the last version of a held document: itself, if it was never edited."""
        query = (
            "WITH RECURSIVE versions (id) AS (SELECT ? UNION"
            " SELECT documents.id FROM documents JOIN versions ON edits = versions.id)"
            " SELECT max(id) FROM versions"
        )
        return self.get(self._db.find_value(query, self.get_number(document)), bool(document.page))

    def is_edit_of(self, document: sumfw.Document, previous: sumfw.Document) -> bool:
        return bool(self._read("edits", document) == self.get_number(previous))

    def find_thread(self, document: sumfw.Document) -> int:
        """Return its thread. One that came outside a digest is the first of its own."""
        return int(self._read("ifnull(thread, id)", document))

    def list_thread(self, thread: int) -> Iterable[sumfw.Document]:
        query = "SELECT ?1 UNION SELECT id FROM documents WHERE thread = ?1"
        return map(self.get, self._db.list_values(query, thread))

    def list_recent_threads(self, language: str) -> dict[int, list[sumfw.Document]]:
        """Return the documents of each thread that new articles in `language` may continue."""
        rows = self._db.execute(
            "SELECT id, ifnull(thread, id), language FROM documents WHERE update_id NOT IN"
            " (SELECT id FROM updates WHERE undone) ORDER BY id DESC LIMIT ?",
            [RECENT_ARTICLES],
        )
        threads = defaultdict(list)
        for number, thread, its_language in reversed(rows.fetchall()):
            if its_language in (language, None):
                threads[thread].append(self.get(number))
        return threads

    def _insert(self, arrival: Arrival, update: int) -> None:
        document = arrival.document
        number = self._db.insert(
            "documents",
            update_id=update,
            digest=hash_text(document.text),
            name=document.id,
            **{key: getattr(document, key) for key in TEXTS},
            date=document.date and document.date.isoformat(),
            time=document.time and document.time.isoformat(),
            outline=json.dumps(document.outline),
            metadata=json.dumps(document.metadata),
            edits=arrival.previous and self.get_number(arrival.previous),
            visit=self._count_visits(),
        )
        self._hold(number, False, document)
        self.add_names_and_whole(document, arrival)

    def _load(self, number: int) -> sumfw.Document:
        name, date, time, outline, metadata, *texts = self._db.execute(
            f"SELECT name, date, time, outline, metadata, {', '.join(TEXTS)}"
            " FROM documents WHERE id = ?",
            [number],
        ).fetchone()
        return sumfw.Document(
            id=name,
            date=date and datetime.date.fromisoformat(date),
            time=time and datetime.time.fromisoformat(time),
            outline=map(_make_block, json.loads(outline)),
            metadata=json.loads(metadata),
            **dict(zip(TEXTS, texts, strict=True)),
        )

    def _load_whole(self, number: int) -> sumfw.Document:
        article = self.get(number)
        if not (packed := self._read("whole", article)):
            return article
        text, blocks, furniture, links, *reading = json.loads(zlib.decompress(packed))
        if reading != [READING]:
            self._read_otherwise.add(number)
        links = tuple(map(sumfw.Link._make, links))
        page = sumfw.Page(article.text, article.outline, furniture, links)
        return attrs.evolve(article, text=text, outline=map(_make_block, blocks), page=page)

    def _hold(self, number: int, whole: bool, document: sumfw.Document) -> None:
        self._held[number, whole], self._numbers[id(document)] = document, number

    def _read(self, column: str, document: sumfw.Document) -> Any:
        query = f"SELECT {column} FROM documents WHERE id = ?"
        return self._db.find_value(query, self.get_number(document))

    def _select(self, query: str, *parameters: object) -> list[sumfw.Document]:
        return [*map(self.get, self._db.list_values(query, *parameters))]

    def _count_visits(self) -> int | None:
        visits: int | None = self._db.find_value("SELECT visits FROM story")
        return visits


def _make_block(fields: list[Any]) -> sumfw.Block:
    return sumfw.Block._make(tuple(each) if isinstance(each, list) else each for each in fields)
