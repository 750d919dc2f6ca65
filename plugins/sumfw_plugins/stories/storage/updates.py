"""Each update of a story as it was shown, and what it left waiting."""

import datetime
import json
from collections.abc import Iterable, Iterator, Set
from itertools import groupby
from typing import NamedTuple

import sumfw
from sumfw.toolkit.results import StorySummary

from .database import Connection, format_now, format_time
from .documents import Arrival, StoredDocuments

MOST_COUNTED = 1000
"""Counting what waits stops above this number, so that its cost does not grow with the story."""

# The fields of a pick and of a summary that are held as they are, in the JSON column `details`.
_PICK_DETAILS = ("under", "was_under", "difference", "mark", "retells", "shown")
_SUMMARY_DETAILS = ("tally", "title", "continuing", "section", "serial")
_PREVIEWS = "glimpses"  # Their key there, which stored stories have.
_STILL_WAITING = "waiting INDEXED BY waiting_still WHERE ended_by ISNULL AND NOT muted"


class Update(NamedTuple):
    """A row of the table `updates`. A digest has one for each of its stories."""

    id: int
    run: int
    """The first of the updates that were recorded together."""
    time: str
    continues: int | None
    """For a page of `--more`: the update that it adds to."""
    passed_over: str | None
    """For a story that its digest only counted: why."""
    read_in_full: bool


class Updates:
    """The tables `updates`, `shown` and `waiting`, within one transaction."""

    def __init__(self, db: Connection) -> None:
        self.db, self.documents = db, StoredDocuments(db)

    def list_runs(self) -> Iterator[list[Update]]:
        """Yield the updates of each run, the latest run first."""
        rows = self.db.execute(
            "SELECT id, ifnull(digest, id), time, continues, passed_over, read_in_full FROM updates"
            " WHERE NOT undone ORDER BY id DESC"
        )
        for _, run in groupby(map(Update._make, rows), key=lambda update: update.run):
            yield sorted(run)

    def list_all(self) -> list[Update]:
        return sorted(update for run in self.list_runs() for update in run)

    def load_pages(self, update: int) -> list[StorySummary]:
        """Return an update as it was shown, and then each page that `--more` added to it."""
        query = "SELECT id FROM updates WHERE ? IN (id, continues) ORDER BY id"
        return [*map(self.load, self.db.list_values(query, update))]

    def load(self, update: int) -> StorySummary:
        """Return an update as it was shown, named by its time."""
        get, added, removed = self.documents.get, list[sumfw.Pick](), list[sumfw.Pick]()
        for is_removed, details, text, number, *columns in self.db.execute(
            "SELECT removed, details, text, document_id, start, stop, score, was FROM shown"
            " WHERE update_id = ? ORDER BY id",
            [update],
        ):
            fields = json.loads(details)
            fields["difference"] = tuple(map(tuple, fields.get("difference", ())))
            pick = sumfw.Pick(text, get(number, fields.pop("whole", False)), *columns, **fields)
            (removed if is_removed else added).append(pick)
        query = "SELECT time, continues, reason, pipeline, details FROM updates WHERE id = ?"
        time, continues, reason, pipeline, details = self.db.execute(query, [update]).fetchone()
        fields = json.loads(details)
        return StorySummary(
            tuple(added),
            format_time(time) + (" (more)" if continues else ""),
            reason,
            json.loads(pipeline),
            removed=tuple(removed) if removed or fields.get("compared") else None,
            headlines=tuple(map(get, fields.get("headlines", ()))),
            documents=tuple(map(get, fields.get("documents", ()))),
            outlets=tuple(fields.get("outlets", ())),
            recorded=datetime.datetime.fromisoformat(time),
            previews=tuple(
                sumfw.Pick(text, get(number), start, end, 0, mark=mark)
                for text, number, start, end, mark in fields.get(_PREVIEWS, ())
            ),
            **{name: fields[name] for name in _SUMMARY_DETAILS if name in fields},
        )

    def start(
        self, run: int | None, continues: int | None, passed_over: str | None, in_full: bool
    ) -> Update:
        """Add an update, for `finish` to fill once its documents are stored, and return it."""
        row = format_now(), continues, passed_over, in_full
        query = (
            "INSERT INTO updates (digest, time, continues, passed_over, read_in_full, pipeline)"
            " VALUES (?, ?, ?, ?, ?, '{}')"
        )
        number = self.db.execute(query, [run, *row]).lastrowid or 0
        return Update(number, run or number, *row)

    def finish(self, update: int, summary: StorySummary) -> None:
        number = self.documents.get_number
        details = {name: getattr(summary, name) for name in _SUMMARY_DETAILS} | {
            "serial": update,  # Older updates have none, and so keep their ids in Atom feeds.
            "compared": summary.removed is not None,
            "headlines": [*map(number, summary.headlines)],
            "documents": [*map(number, summary.documents)],
            "outlets": summary.outlets,
            _PREVIEWS: [
                (p.text, number(p.document), p.start, p.end, p.mark) for p in summary.previews
            ],
        }
        self.db.execute(
            "UPDATE updates SET reason = ?, pipeline = ?, details = ? WHERE id = ?",
            [summary.reason, json.dumps(dict(summary.pipeline)), json.dumps(details), update],
        )
        for is_removed, picks in enumerate([summary.sentences, summary.removed or ()]):
            for pick in picks:
                fields = {name: getattr(pick, name) for name in _PICK_DETAILS}
                fields["whole"] = bool(pick.document.page)
                place = number(pick.document), pick.text, pick.start, pick.end
                self.db.execute(
                    "INSERT INTO shown VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [update, *place, pick.score, pick.was, is_removed, json.dumps(fields)],
                )

    def undo(self, first: int) -> None:
        """Take back the updates from `first` on. Their documents stay, for the next update."""
        for statement in (
            "DELETE FROM updates WHERE id >= ? AND continues NOTNULL",
            "UPDATE updates SET undone = 1, read_in_full = 0 WHERE id >= ?",
            "DELETE FROM shown WHERE update_id >= ?",
            "DELETE FROM told WHERE update_id >= ?",
            "DELETE FROM outbox WHERE update_id >= ?",
            "DELETE FROM waiting WHERE update_id >= ?",
            "UPDATE waiting SET ended_by = NULL WHERE ended_by >= ?",
        ):
            self.db.execute(statement, [first])
        self.db.execute(
            "DELETE FROM postings WHERE sentence_id > (SELECT ifnull(max(id), 0) FROM told)"
        )

    def list_undone(self) -> list[Arrival]:
        """Return the documents of the updates that were taken back."""
        undone = self.db.list_values("SELECT id FROM updates WHERE undone ORDER BY id")
        return [arrival for update in undone for arrival in self.documents.list_arrivals(update)]

    def delete_undone(self) -> None:
        """Delete the updates that were taken back, once another has taken over their documents."""
        self.db.execute(
            "DELETE FROM updates WHERE undone"
            " AND NOT EXISTS (SELECT 1 FROM documents WHERE update_id = updates.id)"
        )

    def set_waiting(self, update: int, keys: Set[bytes], muted: Set[bytes]) -> None:
        """Make `keys` all that waits in `update`. Those that are `muted` wait for `unmute`."""
        self.db.execute(
            "UPDATE waiting SET ended_by = (SELECT max(id) FROM updates)"
            " WHERE update_id = ? AND ended_by ISNULL",
            [update],
        )
        rows = [(update, key, key not in keys) for key in sorted(keys | muted)]
        self.db.executemany("REPLACE INTO waiting VALUES (?, ?, ?, NULL)", rows)

    def end_waiting(self, keys: Iterable[bytes], told_in: int) -> None:
        """Note that some sentences were told, whichever updates they waited in."""
        query = "UPDATE waiting SET ended_by = ? WHERE digest = ? AND ended_by ISNULL"
        self.db.executemany(query, [(told_in, key) for key in keys])

    def unmute(self) -> None:
        """Let all that was muted wait again. `--more` finds out what is still muted."""
        self.db.execute("UPDATE waiting SET muted = 0 WHERE muted")

    def find_with_waiting(self) -> set[int]:
        """Return the updates in which anything waits."""
        return set(self.db.list_values(f"SELECT DISTINCT update_id FROM {_STILL_WAITING}"))

    def count_waiting(self) -> int:
        """Return how many sentences and edits wait or were undone, up to `MOST_COUNTED` + 1."""
        query = (
            "SELECT count(*) FROM (SELECT DISTINCT digest FROM ("
            f"SELECT digest FROM {_STILL_WAITING}"
            " UNION ALL SELECT digest FROM seen WHERE document_id IN (SELECT id FROM documents"
            "  WHERE update_id IN (SELECT id FROM updates WHERE undone))) LIMIT ?)"
        )
        return int(self.db.find_value(query, MOST_COUNTED + 1))
