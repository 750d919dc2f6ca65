"""Deliver each update once to each URL. What a URL has not taken waits in the story's outbox."""

import sqlite3
from collections.abc import Iterable, Sequence

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.results import shows_anything
from sumfw.toolkit.types import Result

from .services import Message, Service


def check_urls(given: Iterable[str]) -> list[str]:
    """Return the distinct URLs, which are secret from now on. Apprise must be able to use each."""
    urls = [*dict.fromkeys(filter(None, map(str.strip, given)))]
    _open_services(urls)
    return urls


def _open_services(urls: Sequence[str]) -> list[Service]:
    return [
        Service(url, f" (URL {number} of {len(urls)})" if urls[1:] else "")
        for number, url in enumerate(urls, 1)
    ]


def deliver(result: Result, urls: Sequence[str], db: sqlite3.Connection) -> sumfw.Error | None:
    """Send each URL what waits for it, and then `result`, the update that was just recorded.

    If `result` is news and nothing arrives anywhere, this raises, so that the transaction records
    nothing. Any other failure is returned, to be raised after the commit.
    """
    _drop_unwanted(urls, db)
    has_news = shows_anything(result)
    if not (has_news or db.execute("SELECT 1 FROM outbox").fetchone()):
        return None
    services = _open_services(urls)
    if has_news:
        db.executemany(
            "INSERT INTO outbox (update_id, url, title, body, format, sent)"
            " VALUES ((SELECT max(id) FROM updates), ?, ?, ?, ?, ?)",
            [(service.url, *service.compose(result)) for service in services],
        )
    outcomes = [_send_waiting(service, db) for service in services]
    if not (faults := "; ".join(fault for _, fault in outcomes if fault)):
        return None
    if has_news and not any(arrived for arrived, _ in outcomes):
        raise sumfw.Error(faults)
    return sumfw.Error(f"{faults}; the next run sends what is missing there")


def _send_waiting(service: Service, db: sqlite3.Connection) -> tuple[bool, str | None]:
    """Send a service's messages in order. Return whether any part arrived, and why not all."""
    query = "SELECT id, title, body, format, sent FROM outbox WHERE url = ? ORDER BY id"
    for number, (id, *fields) in enumerate(db.execute(query, [service.url]).fetchall()):
        sent, fault = service.send(message := Message(*fields))
        if fault:
            db.execute("UPDATE outbox SET sent = ? WHERE id = ?", [sent, id])
            return number > 0 or sent > message.sent, fault
        db.execute("DELETE FROM outbox WHERE id = ?", [id])
    return True, None


def _drop_unwanted(urls: Sequence[str], db: sqlite3.Connection) -> None:
    query = f"DELETE FROM outbox WHERE url NOT IN ({', '.join('?' * len(urls))})"
    if dropped := db.execute(query, urls).rowcount:
        sumfw.warn(f"a URL that is gone never got {counted(dropped, 'update')}; see --log")
