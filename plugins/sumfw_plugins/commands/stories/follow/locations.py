"""What a story knows of each file and URL that it reads."""

import json
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

import attrs


class Stamps(NamedTuple):
    """What tells that a file has not changed since it was read."""

    by_location: dict[str, str]
    unplaced: set[str]
    """Format 1 did not say which file a stamp was of."""

    def hold(self, location: str, stamp: str) -> bool:
        known = self.by_location.get(location)
        return stamp == known if known else stamp in self.unplaced


@attrs.frozen
class Locations:
    """The table `locations`, within one transaction."""

    db: sqlite3.Connection

    def stamps(self) -> Stamps:
        rows = self.db.execute("SELECT location, stamp FROM locations").fetchall()
        by_location = {json.loads(location): stamp for location, stamp in rows if location}
        return Stamps(by_location, {stamp for location, stamp in rows if not location})

    def stamp(self, stamps: Mapping[str, str]) -> None:
        self.db.executemany(
            "INSERT INTO locations (location, stamp) VALUES (?, ?)"
            " ON CONFLICT (location) DO UPDATE SET stamp = excluded.stamp",
            [(json.dumps(location), stamp) for location, stamp in stamps.items()],
        )

    def unstamp(self) -> None:
        """Have everything read again."""
        self.db.execute("UPDATE locations SET stamp = NULL")
