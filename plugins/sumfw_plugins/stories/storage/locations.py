"""What a story knows of each file and URL that it reads: the tables `stamps` and `locations`.

Paths and causes are held as JSON, since they need not be valid Unicode.
"""

import datetime
import json
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import sumfw

from .database import Connection, format_now


class Stamp(NamedTuple):
    """What shows that a location has not changed, so that it need not be read again."""

    checksum: str
    """It covers the reader options, and a file's bytes unless the file links to other sources."""
    notes: dict[str, Any]
    """What its readers noted, such as an ETag."""


class Shape(IntEnum):
    """What a location holds. A feed or a list that turns into a page counts as failing."""

    PAGE = 0
    LIST = 1
    FEED = 2


class Locations(NamedTuple):
    """What is known of the locations, or what one run found out about them."""

    stamps: dict[str, Stamp]
    shapes: dict[str, Shape]
    unplaced: Collection[str] = ()
    """Format 1 did not say which file a checksum was of."""

    @classmethod
    def load(cls, db: Connection) -> "Locations":
        stamps = db.execute("SELECT location, digest, notes FROM stamps WHERE location NOTNULL")
        shapes = db.execute("SELECT location, shape FROM locations")
        return cls(
            {json.loads(at): Stamp(checksum, json.loads(notes)) for at, checksum, notes in stamps},
            {json.loads(at): Shape(shape) for at, shape in shapes},
            set(db.list_values("SELECT digest FROM stamps WHERE location ISNULL")),
        )

    def save(self, db: Connection) -> None:
        db.executemany(
            "REPLACE INTO stamps VALUES (?, ?, ?)",
            [(json.dumps(at), s.checksum, json.dumps(s.notes)) for at, s in self.stamps.items()],
        )
        db.executemany(
            "INSERT INTO locations (location, shape) VALUES (?, ?)"
            " ON CONFLICT (location) DO UPDATE SET shape = excluded.shape",
            [(json.dumps(at), shape) for at, shape in self.shapes.items()],
        )

    def holds(self, location: str, checksum: str | None) -> bool:
        """Return whether a file had this checksum when it was last read."""
        stamp = self.stamps.get(location)
        return checksum == stamp.checksum if stamp else checksum in self.unplaced

    def is_partial(self, location: str) -> bool:
        """Return whether it is a file of which format 2 stored only the article."""
        return location in self.stamps and "partial" in self.stamps[location].notes


def list_urls(db: Connection) -> list[str]:
    """Return every URL that the story has read or tried, also those that were dropped."""
    query = "SELECT location FROM stamps UNION SELECT location FROM locations"
    return [json.loads(at) for at in db.list_values(query) if "://" in str(at)]


def save_failures(db: Connection, failures: Mapping[str, Mapping[str, str]]) -> None:
    """Note the `source` and the `cause` of each location that failed. All others are well."""
    since = dict(db.execute("SELECT location, since FROM locations WHERE since NOTNULL"))
    db.execute("UPDATE locations SET since = NULL, failure = NULL WHERE since NOTNULL")
    for location, failure in failures.items():
        db.execute(
            "INSERT INTO locations (location, since, failure) VALUES (?1, ?2, ?3)"
            " ON CONFLICT (location) DO UPDATE SET since = ?2, failure = ?3",
            [key := json.dumps(location), since.get(key) or format_now(), json.dumps(failure)],
        )


def describe_failures(db: Connection, sources: Collection[str]) -> list[dict[str, str]]:
    """Return the `location`, `source`, `cause` and `since` of what the last run could not read."""
    query = "SELECT location, failure, since FROM locations WHERE since NOTNULL ORDER BY 3, 1"
    failing = [
        {"location": json.loads(location), **json.loads(failure), "since": since}
        for location, failure, since in db.execute(query)
    ]
    return [each for each in failing if each["source"] in sources]


def list_failures(db: Connection, sources: Collection[str]) -> tuple[sumfw.Failure, ...]:
    """Return the same failures as a result names them."""
    return tuple(
        sumfw.Failure(f["location"], f["cause"], datetime.date.fromisoformat(f["since"][:10]))
        for f in describe_failures(db, sources)
    )
