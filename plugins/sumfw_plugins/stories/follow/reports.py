"""What `sumfw follow` reports beside a summary: the list of stories, and its closing line."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.display import counted, file_name, tallied
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result
from sumfw.toolkit.writing import public

from ..rules import MUTED
from ..storage.database import Connection, Database, format_time, locate_folder
from ..storage.locations import describe_failures
from ..storage.settings import Settings
from ..storage.updates import MOST_COUNTED
from ..updating.update import NO_DOCUMENT

# Any other mark in a tally is that of an edit, and edits are counted apart.
_HELD_BACK = (Mark.RETOLD, Mark.OUTDATED, Mark.OFF_TOPIC, MUTED, Mark.FILTERED)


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


def format_stories(format: str, is_public: bool) -> str:
    """Return what `--list` writes. If it `is_public`, as a file may be, it names no folder."""
    stories = find_stories(file_name if is_public else str)
    if format == "json":
        return json.dumps([story._asdict() for story in stories], indent=2) + "\n"
    return "".join(f"{printable(line)}\n" for story in stories for line in _make_lines(story))


def _make_lines(story: Overview) -> Iterator[str]:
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


def make_closing_line(result: Result, recorded: bool, waiting: int = 0) -> str:
    """Return what was recorded, what was held back, and how many sentences are `waiting`."""
    summaries, notes = [*map(StorySummary.of, result.summaries)], []
    if isinstance(result, sumfw.Timeline) and not summaries:
        stories = " and ".join(tallied(result.passed_over))
        notes.append(f"no story to show: {stories}" if stories else NO_DOCUMENT)
    if any(summary.counts.documents for summary in summaries):
        notes.append(_describe_recording(summaries, recorded))
    if not (isinstance(result, StorySummary) and result.reason):  # A reason gives these counts.
        tally: Counter[str] = sum((Counter(summary.tally) for summary in summaries), Counter())
        held = tallied({mark: tally[mark] for mark in _HELD_BACK if tally[mark]})
        if edits := sum(summary.counts.held_edits for summary in summaries):
            held.append(counted(edits, "edit"))
        notes += [f"held back: {', '.join(held)}"] if held else []
    if waiting > MOST_COUNTED:
        notes.append(f"over {MOST_COUNTED:,} sentences wait for --more")
    elif waiting:
        verb = "wait" if waiting > 1 else "waits"
        notes.append(f"{counted(waiting, 'sentence')} {verb} for --more")
    if mixed := sum(summary.counts.stories for summary in summaries):
        notes.append(f"these look like {mixed} stories, and --digest tells each")
    return "; ".join(notes)


def describe_undoing(result: Result) -> str:
    summaries = [*map(StorySummary.of, result.summaries)]
    documents = sum(summary.counts.documents for summary in summaries)
    effect = f", so {counted(documents, 'document')} will be new again" if documents else ""
    return f"took back the update of {summaries[0].id}{effect}"


def _describe_recording(summaries: Sequence[StorySummary], recorded: bool) -> str:
    counts = [summary.counts for summary in summaries]
    edited, off_topic = sum(c.edited for c in counts), sum(c.off_topic for c in counts)
    kinds = {"new": sum(c.documents for c in counts) - edited, "edited": edited}
    documents = " and ".join(counted(n, f"{kind} document") for kind, n in kinds.items() if n)
    documents += f" ({off_topic:,} off topic)" if off_topic else ""
    if not recorded:
        return f"{documents}, not recorded"
    if any(each.read for each in counts):
        return f"{documents}, recorded as read"
    told = sum(len(summary.sentences) + len(summary.removed or ()) for summary in summaries)
    sentences = counted(told, "sentence") if told else "nothing"
    return f"{documents} stored, {sentences} recorded as told"
