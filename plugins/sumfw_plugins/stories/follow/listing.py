"""`--list`: each stored story, with no secret."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.writing import public

from ..storage.database import Connection, Database, format_time, locate_folder
from ..storage.locations import describe_failures
from ..storage.settings import Settings


class Overview(NamedTuple):
    """A story as `--list` shows it."""

    name: str
    updated: str | None
    updates: int
    documents: int
    sources: list[str]
    options: dict[str, Any]
    failing: Sequence[Mapping[str, str]]
    """The `location`, `source`, `cause` and `since` of what the last run could not read."""
    watches: Mapping[str, Mapping[str, Sequence[str]]]
    """By source: its `select` and `ignore`, and the names of its `headers`."""
    mute: Sequence[str]
    prefer: Sequence[str]
    total: int | None
    read_in_full: bool | None
    notify: Sequence[str]
    """The scheme of each URL that updates are delivered to. The rest of it is a secret."""


def find_stories(name_place: Callable[[str], str] = str) -> list[Overview]:
    """Return the stored stories, by name. `name_place` may shorten each path or public URL."""
    found = []
    for path in sorted(locate_folder().glob("*.sqlite")):
        try:
            with Database(path).open("read") as db:
                if (settings := Settings.load(db)).name:
                    found.append(_describe(db, settings, name_place))
        except sumfw.UserError as error:  # One that is damaged does not hide the others.
            sumfw.warn(str(error))
    return sorted(found, key=lambda story: story.name.casefold())


def format_story(story: Overview) -> Iterator[str]:
    """Yield the lines of `--list` for one story."""
    last = f", the last on {format_time(story.updated)}" if story.updated else ""
    documents, updates = counted(story.documents, "document"), counted(story.updates, "update")
    yield f"{story.name}: {documents} in {updates}{last}"
    for source in story.sources:
        yield f"  {source}"
        for key, values in story.watches.get(source, {}).items():
            yield from (f"    {key}: {value}" for value in values)
    for each in story.failing:
        yield f"  failing since {format_time(each['since'])}: {each['cause']}"
    for rule, texts in {"mute": story.mute, "prefer": story.prefer}.items():
        yield from (f"  {rule}: {text}" for text in texts)
    yield from (f"  notify: {scheme}://..." for scheme in story.notify)
    rules = {"total": story.total, "read_in_full": story.read_in_full}
    for key, value in (story.options | {key: on for key, on in rules.items() if on}).items():
        yield f"  {key} = {json.dumps(value, ensure_ascii=False)}"


def _describe(db: Connection, settings: Settings, name_place: Callable[[str], str]) -> Overview:
    def name(place: str) -> str:
        return name_place(public(place))

    failing = describe_failures(db, settings.sources)
    for each in failing:
        cause = public(each["cause"]).replace(public(each["location"]), name(each["location"]))
        each.update(location=name(each["location"]), source=name(each["source"]), cause=cause)
    watches = {}
    for source, watch in settings.watches.items():
        headers = {"headers": [header for header, _ in watch.headers]} if watch.headers else {}
        if shown := watch.reader_options | headers:
            watches[name(source)] = shown
    return Overview(
        public(settings.name),
        db.find_value("SELECT time FROM updates WHERE NOT undone ORDER BY id DESC"),
        db.find_value("SELECT count(DISTINCT ifnull(digest, id)) FROM updates WHERE NOT undone"),
        db.find_value("SELECT count(*) FROM documents"),
        [*map(name, settings.sources)],
        settings.options,
        failing,
        watches,
        **attrs.asdict(settings.rules, recurse=False),
        notify=[url.partition(":")[0] for url in settings.notify],
    )
