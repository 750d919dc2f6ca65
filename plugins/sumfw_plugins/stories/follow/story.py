"""`sumfw.Story`."""

import datetime
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar, Unpack

import attrs

import sumfw
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.results import StorySummary, shows_anything
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Config, Inputs, Result
from sumfw.toolkit.types import Settings as PipelineSettings
from sumfw.toolkit.writing import keep_private

from ..briefing import count_if_mixed, tell_digest
from ..delivery import sending
from ..rules import Rules, Texts, make_list
from ..storage.database import Connection, Database, Mode, locate_file
from ..storage.documents import Arrival
from ..storage.identity import identify
from ..storage.locations import list_failures, save_failures
from ..storage.settings import Settings
from ..storage.updates import Updates
from ..updating.memory import Memory, replace_counts
from ..updating.more import tell_more
from ..updating.update import skip, tell
from . import past
from .reports import Overview, find_stories
from .sources import Visit, Watching

R = TypeVar("R", bound=StorySummary | sumfw.Timeline)
Deliver = Callable[[R], object] | None


class Story:
    """What a reader was told on one subject: the story of `sumfw follow NAME`, or one in memory.

    `config` and `settings` are those of `Pipeline`. They are laid over the options that the story
    remembers, and an update remembers them in turn. So it is with the reader's rules: `mute` and
    `prefer` add words, phrases, outlets or authors, and `total` limits the words of a digest.
    With `read_in_full`, all of each document counts as told. `notify` replaces the Apprise URLs
    that each update is delivered to. Threads may share a story; their updates take turns.

    >>> story = Story()
    >>> print(story.update("The old dam held through the night."))
    The old dam held through the night.
    >>> print(story.update("The old dam held through the night. The coast road is now shut."))
    The coast road is now shut.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        mute: Texts = (),
        prefer: Texts = (),
        total: int | None = None,
        read_in_full: bool | None = None,
        notify: Texts | None = None,
        config: Config = None,
        **settings: Unpack[PipelineSettings],
    ) -> None:
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise sumfw.UserError(f"a story's name is a str that is not blank, not {name!r}")
        self.name = unicodedata.normalize("NFC", printable(name or "").strip())
        self._database = Database(locate_file(self.name) if self.name else None)
        self._config, self._settings = config, settings
        self._rules = Rules(mute, prefer, total, read_in_full)
        self._notify = None if notify is None else sending.check_urls(make_list(notify))
        self._built: tuple[Config, sumfw.Pipeline] | None = None

    def update(
        self,
        documents: Inputs = (),
        *,
        sources: str | Iterable[str] = (),
        deliver: Deliver[StorySummary] = None,
        **watching: Unpack[Watching],
    ) -> StorySummary:
        """Say what is new in `documents` and in the story's sources, and record what was told.

        A `str` is text. A `Path` joins the sources, as do the paths and URLs in `sources`.
        Nothing is recorded until `deliver`, if it is given, has taken the summary and returned.
        `select`, `ignore` and `headers` are remembered for the sources that this call names.
        """
        return self._update(documents, sources, watching, deliver, "write", self._tell)

    def peek(
        self,
        documents: Inputs = (),
        *,
        sources: str | Iterable[str] = (),
        **watching: Unpack[Watching],
    ) -> StorySummary:
        """Return what `update` would say. Nothing is recorded."""
        return self._update(documents, sources, watching, None, "rehearse", self._tell)

    def digest(
        self,
        documents: Inputs = (),
        *,
        sources: str | Iterable[str] = (),
        peek: bool = False,
        deliver: Deliver[sumfw.Timeline] = None,
        **watching: Unpack[Watching],
    ) -> sumfw.Timeline:
        """Like `update`, for a mixed stream: a short update for each story that it holds."""
        mode: Mode = "rehearse" if peek else "write"
        return self._update(documents, sources, watching, deliver, mode, self._tell_digest, True)

    def from_now(
        self,
        documents: Inputs = (),
        *,
        sources: str | Iterable[str] = (),
        digest: bool | None = None,
        **watching: Unpack[Watching],
    ) -> StorySummary:
        """Record what is there as read, and show none of it. `digest` is as `--digest`."""
        digest = bool(self.options.get("digest")) if digest is None else digest
        return self._update(documents, sources, watching, None, "write", skip, digest)

    def more(
        self, *, peek: bool = False, deliver: Callable[[Result], object] | None = None
    ) -> Result:
        """Return the next page of what was not shown, from the latest update that has any left.

        After a digest, its `summaries` are one for each story. What was held back has a `mark`.
        """
        with self._open("rehearse" if peek else "write") as (db, settings):
            memory = self._open_memory(db, settings)
            # What was undone is the latest, and comes back as an update.
            undone = (self._tell_digest if settings.is_digest else tell)([], memory)
            pages = undone.summaries if shows_anything(undone) else tuple(tell_more(memory))
            if memory.rules.mute != settings.rules.mute:
                memory.updates.unmute()  # These rules hold for this call only.
            result: Result = sumfw.Timeline(self.name or "Digest", pages)
            if not StorySummary.of(pages[0]).documents:
                result = attrs.evolve(pages[0], id=self.name)
            result = settings.publish(result, memory.pipeline)
            if deliver:
                deliver(result)
        return result

    def undo(self) -> Result:
        """Take back the last update, digest or page, and return it. Its documents are kept."""
        with self._open("write") as (db, settings):
            updates = Updates(db)
            if not (run := next(updates.list_runs(), None)):
                raise sumfw.UserError(f"{self} has no update to undo")
            sizes = {each.id: len(updates.documents.list_arrivals(each.id)) for each in run}
            undone = tuple(replace_counts(updates.load(id), documents=n) for id, n in sizes.items())
            updates.undo(run[0].id)
        whole = settings.publish(sumfw.Timeline(self.name, undone))
        return whole if undone[0].documents else whole.summaries[0]

    def log(self, since: datetime.date | str | None = None) -> sumfw.Timeline:
        """Return the past updates as they were shown, or all `since` a day as one catch-up."""
        day = None if since is None else past.parse_day(since)
        with self._open("read") as (db, settings):
            memory = self._open_memory(db, settings)
            log = past.catch_up(self.name, day, memory) if day else past.read_log(self.name, memory)
            return settings.publish(attrs.evolve(log, failures=list_failures(db, settings.sources)))

    def search(self, text: str) -> StorySummary:
        """Return the fetched sentences that match `text`, shown or not, with their sources."""
        with self._open("read") as (db, settings):
            memory = self._open_memory(db, settings)
            return settings.publish(past.search(text, memory), memory.pipeline)

    def unset(self, *texts: str) -> None:
        """Take back words, phrases, outlets or authors that were muted or preferred."""
        with self._open("write") as (db, settings):
            rules = reduce(Rules.unset, texts, settings.rules.merge(self._rules))
            _save(db, settings, rules)
            self._rules = attrs.evolve(self._rules, mute=rules.mute, prefer=rules.prefer)

    @property
    def options(self) -> dict[str, Any]:
        """The remembered keys of the config, and `digest` if the last update was one."""
        with self._database.open("read") as db:
            return Settings.load(db).options

    @property
    def sources(self) -> list[str]:
        """The absolute paths and the URLs that every update reads."""
        with self._database.open("read") as db:
            return Settings.load(db).sources

    @property
    def waiting(self) -> int:
        """How many sentences and edits wait for `more`. Counting stops at 1,001."""
        with self._database.open("read") as db:
            return Updates(db).count_waiting()

    def drop(self, *sources: str | Path) -> None:
        """Stop reading some sources, given in full or by public name. What they brought stays."""
        with self._open("write") as (db, settings):
            for given in dict.fromkeys(map(str, sources)):
                names = {source: keep_private(source) for source in settings.sources}
                meant = [source for source in names if source in (given, os.path.abspath(given))]
                meant = meant or [source for source, name in names.items() if name == given]
                if not meant:
                    raise unknown("source", keep_private(given), names.values())
                if meant[1:]:
                    raise sumfw.UserError(f"{given} names several sources; give the URL in full")
                settings.sources.remove(meant[0])
                settings.watches.pop(meant[0], None)
            settings.save(db)

    def forget(self) -> None:
        """Delete the story."""
        with self._open("rehearse"):  # This waits for any run that is under way.
            pass
        self._database.delete()

    @staticmethod
    def stored() -> list[Overview]:
        """Return each story as `--list` shows it, with no secret. A damaged one is a warning."""
        return find_stories()

    def __str__(self) -> str:
        return f"the story {self.name!r}" if self.name else "the story"

    def _update(
        self,
        documents: Inputs,
        sources: str | Iterable[str],
        watching: Watching,
        deliver: Deliver[R],
        mode: Mode,
        summarize: Callable[[Sequence[Arrival], Memory], R],
        digest: bool = False,
    ) -> R:
        """Read the documents and the sources, and return what `summarize` makes of them."""
        items = make_list(documents)
        given = [item for item in items if not isinstance(item, Path)]
        paths = [item for item in items if isinstance(item, Path)]
        with self._database.open("read") as db:
            before = Settings.load(db)
            visit = Visit(db, before, map(str, make_list(sources) + paths), watching)
            if self.name and not (given or visit.sources or Updates(db).list_undone()):
                self._check_started(before)
                raise sumfw.UserError(f"{self} has no source; name one after it")
        pipeline = self._build_pipeline(before, digest)
        visit.arrivals += identify(pipeline.documents(given))
        if error := visit.read(pipeline, feeds=digest):
            if before.sources and mode == "write":
                with self._database.open(mode) as db:
                    save_failures(db, visit.failures)
            raise error
        with self._database.open(mode) as db:
            settings = Settings.load(db)  # Another run may have been here meanwhile.
            pipeline, rules = self._build_pipeline(settings, digest), settings.rules
            memory = Memory(db, pipeline, rules.merge(self._rules), visit.record(db, settings))
            settings.name = self.name
            settings.notify = settings.notify if self._notify is None else self._notify
            settings.remember(pipeline, digest)
            _save(db, settings, memory.rules)
            result = settings.publish(summarize(visit.arrivals, memory), pipeline)
            if deliver:
                deliver(result)
            fault = sending.deliver(result, settings.notify, db) if mode == "write" else None
        if fault:
            raise fault
        if mode == "write":
            self._built = settings.make_config(digest), pipeline
        return result

    def _tell(self, found: Sequence[Arrival], memory: Memory) -> StorySummary:
        summary = attrs.evolve(tell(found, memory, keep_unfit=True), id=self.name)
        if not summary.counts.documents:
            return summary
        new = [a.document for a in memory.documents.list_arrivals(summary.serial) if not a.previous]
        return replace_counts(summary, stories=count_if_mixed(new, memory.pipeline))

    def _tell_digest(self, found: Sequence[Arrival], memory: Memory) -> sumfw.Timeline:
        return tell_digest(found, memory, self.name or "Digest")

    @contextmanager
    def _open(self, mode: Mode) -> Iterator[tuple[Connection, Settings]]:
        """Yield a transaction and the settings. An unknown name is an error, and makes no file."""
        with self._database.open(mode if self._database.exists else "read") as db:
            self._check_started(settings := Settings.load(db))
            yield db, settings

    def _check_started(self, settings: Settings) -> None:
        if self.name and not settings.name:
            error = unknown("story", self.name, [story.name for story in find_stories()])
            raise sumfw.UserError(f"{error}; to start it, give it something to read")

    def _open_memory(self, db: Connection, settings: Settings) -> Memory:
        pipeline = self._build_pipeline(settings, settings.is_digest)
        return Memory(db, pipeline, settings.rules.merge(self._rules))

    def _build_pipeline(self, settings: Settings, digest: bool) -> sumfw.Pipeline:
        """Return the pipeline, which is kept until the options change, as it may hold a model."""
        config, built = settings.make_config(digest), self._built
        if not built or built[0] != config:
            self._built = built = config, sumfw.Pipeline([config, self._config], **self._settings)
        return built[1]


def _save(db: Connection, settings: Settings, rules: Rules) -> None:
    """Store `settings` with other `rules`. What these no longer mute waits again."""
    if not {*rules.mute}.issuperset(settings.rules.mute):
        Updates(db).unmute()
    settings.rules = rules
    settings.save(db)
