"""`sumfw.Story`."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Config, Inputs

from .. import DEFAULTS, database
from ..database import Mode
from ..history import History
from ..identity import identified
from ..ledger import Ledger, Overview, Settings
from ..shelf import Shelf
from ..updates import update
from .locations import Locations
from .options import lasting
from .pages import more
from .sources import Harvest, absolute, lasts

Deliver = Callable[[sumfw.Summary], object]


class Story:
    """What was read on one subject: the story of `sumfw follow NAME`, or one in memory.

    `config` and `settings` are those of `Pipeline`. They are laid over the options that the story
    remembers, and an update remembers them in turn.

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
        config: Config = None,
        **settings: Any,
    ) -> None:
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise sumfw.UserError(f"a story's name is a str that is not blank, not {name!r}")
        self.name = unicodedata.normalize("NFC", printable(name or "").strip())
        self._memory = None if name else database.connect()
        self._config, self._settings = config, settings
        self._built: tuple[Mapping[str, Any], sumfw.Pipeline] | None = None

    def update(
        self,
        documents: Inputs = (),
        *,
        sources: str | Iterable[str] = (),
        deliver: Deliver | None = None,
    ) -> sumfw.Summary:
        """Say what is new in `documents` and in the story's sources, and record it as read.

        A `str` is text. A `Path` joins the sources, as do the paths and URLs in `sources`.
        Nothing is recorded until `deliver`, if it is given, has taken the summary and returned.
        """
        return self._update(documents, sources, deliver, "write")

    def peek(self, documents: Inputs = (), *, sources: str | Iterable[str] = ()) -> sumfw.Summary:
        """What `update` would say. Nothing is recorded."""
        return self._update(documents, sources, None, "rehearse")

    def more(self, *, peek: bool = False, deliver: Deliver | None = None) -> sumfw.Summary:
        """The next page of the last update. What was held back comes last, with a `mark`."""
        with self._started("rehearse" if peek else "write") as (ledger, settings):
            history = History(ledger.db, self._pipeline(settings.options))
            return self._delivered(more(ledger, history), deliver)

    def undo(self) -> sumfw.Summary:
        """Take back the last update or page, so that it is unread again, and return it."""
        with self._started("write") as (ledger, _):
            if not (last := next(ledger.newest_first(), None)):
                raise sumfw.UserError(f"{self} has no update to undo")
            shelf = Shelf(ledger.db)
            summary, documents = ledger.summary(last, shelf), len(shelf.of_update(last))
            ledger.undo(last)
            Locations(ledger.db).unstamp()
        return attrs.evolve(summary, diagnostics={"story": {"documents": documents}})

    def log(self) -> sumfw.Timeline:
        """The past updates, as they were shown."""
        with self._started("read") as (ledger, _):
            shelf, updates = Shelf(ledger.db), sorted(ledger.newest_first())
            return sumfw.Timeline(self.name, tuple(ledger.summary(each, shelf) for each in updates))

    @property
    def sources(self) -> list[str]:
        """The absolute paths and the URLs that every update reads."""
        with self._opened("read") as ledger:
            return (ledger.settings() or Settings([], {})).sources

    def drop(self, *sources: str | Path) -> None:
        """Stop reading some sources. What was read stays read."""
        with self._started("write") as (ledger, settings):
            kept = dict.fromkeys(settings.sources)
            for given in dict.fromkeys(map(str, sources)):
                source = given if given in kept else os.path.abspath(given)
                if source not in kept:
                    raise unknown("source", given, settings.sources)
                del kept[source]
            ledger.remember(self.name, settings._replace(sources=[*kept]))

    def forget(self) -> None:
        """Delete the story."""
        with self._started("rehearse"):  # This waits for any run that is under way.
            pass
        if self._memory:
            self._memory = database.connect()
        else:
            database.path_of(self.name).unlink(missing_ok=True)

    @staticmethod
    def stored() -> list[Overview]:
        """The name, counts, sources and options of each story. A damaged one is a warning."""
        found = []
        for path in sorted(database.folder().glob("*.sqlite")):
            try:
                with database.opened(path, "read") as db:
                    found.append(Ledger(db).overview())
            except sumfw.UserError as error:
                sumfw.warn(str(error))
        return sorted(filter(None, found), key=lambda story: story.name.casefold())

    def __str__(self) -> str:
        return f"the story {self.name!r}" if self.name else "the story"

    def _update(
        self,
        documents: Inputs,
        sources: str | Iterable[str],
        deliver: Deliver | None,
        mode: Mode,
    ) -> sumfw.Summary:
        items = _listed(documents)
        given = [item for item in items if not isinstance(item, Path)]
        paths = [item for item in items if isinstance(item, Path)]
        named = [*dict.fromkeys(absolute(str(source)) for source in (*_listed(sources), *paths))]
        with self._opened("read") as ledger:
            settings, stamps = ledger.settings(), Locations(ledger.db).stamps()
        if self.name and not (items or named or (settings and settings.sources)):
            if settings:
                raise sumfw.UserError(f"{self} has no source; name one after it")
            raise self._unknown()
        known, options = settings or Settings([], {})
        added = [source for source in named if source not in known]
        # Downloads can be slow, so they are made before other runs have to wait.
        harvest = Harvest(self._pipeline(options), stamps)
        harvest.arrivals += identified(self._pipeline(options).documents(given))
        harvest.read(added, known)
        added = [source for source in added if source not in harvest.failed and lasts(source)]

        with self._opened(mode) as ledger:
            # Another run may have been here meanwhile.
            known, options = ledger.settings() or Settings([], {})
            pipeline = self._pipeline(options)
            options = lasting(pipeline)
            ledger.remember(self.name, Settings([*dict.fromkeys(known + added)], options))
            history = History(ledger.db, pipeline)
            summary = update(harvest.arrivals, ledger, history, may_wait=True)
            if "story" in summary.diagnostics:  # Else the documents stay unread.
                Locations(ledger.db).stamp(harvest.stamps)
            summary = self._delivered(summary, deliver)
        if mode == "write":
            self._built = options, pipeline
        return summary

    def _delivered(self, summary: sumfw.Summary, deliver: Deliver | None) -> sumfw.Summary:
        summary = attrs.evolve(summary, id=self.name)
        if summary.reason and summary.held_back and summary.diagnostics.get("story"):
            summary = attrs.evolve(summary, reason=f"{summary.reason}; --more shows them")
        if deliver:
            deliver(summary)
        return summary

    def _pipeline(self, options: Mapping[str, Any]) -> sumfw.Pipeline:
        """It is kept, with any model that it has loaded, while the remembered options stay."""
        if not self._built or self._built[0] != options:
            layers = [DEFAULTS, options, self._config]
            self._built = options, sumfw.Pipeline(layers, **self._settings)
        return self._built[1]

    @contextmanager
    def _opened(self, mode: Mode) -> Iterator[Ledger]:
        if self._memory:
            transaction = database.transaction(self._memory, mode)
        else:
            transaction = database.opened(database.path_of(self.name), mode)
        with transaction as db:
            yield Ledger(db)

    @contextmanager
    def _started(self, mode: Mode) -> Iterator[tuple[Ledger, Settings]]:
        """Open the story, without starting it."""
        absent = self.name and not database.path_of(self.name).exists()
        with self._opened("read" if absent else mode) as ledger:
            settings = ledger.settings()
            if self.name and not settings:
                raise self._unknown()
            yield ledger, settings or Settings([], {})

    def _unknown(self) -> sumfw.UserError:
        error = unknown("story", self.name, [story.name for story in self.stored()])
        return sumfw.UserError(
            f"{error}; to start it, name its sources: sumfw follow NAME SOURCE..."
        )


def _listed(value: Any) -> list[Any]:
    return [*value] if isinstance(value, Iterable) and not isinstance(value, str) else [value]
