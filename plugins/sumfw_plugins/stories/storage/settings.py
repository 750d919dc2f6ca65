"""What a story remembers of how it is to be run, and the secrets in that."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import attrs

import sumfw
from sumfw.toolkit.types import Config, Result
from sumfw.toolkit.writing import keep_private, keep_secret, published

from .. import DEFAULTS, DIGEST_DEFAULTS
from ..rules import Rules
from .database import Connection
from .locations import list_urls

R = TypeVar("R", bound=Result)

_FOR_ONE_RUN = ("explain", "fit_format")
_NAMING_FILES = ("model", "folder", "path", "file", "cache", "stop_list")
# These headers say what the client is or wants, in words that a page may well use too.
_NO_SECRET = re.compile(r"(?i)accept(?:-\w+)?|user-agent|referer|origin|host|cache-control")


@attrs.frozen
class Watch:
    """How one source is watched: the parts of its page that count, and the headers it is sent."""

    select: list[str] = attrs.Factory(list)
    ignore: list[str] = attrs.Factory(list)
    headers: list[list[str]] = attrs.Factory(list)
    """Pairs of a name and a value."""

    @property
    def reader_options(self) -> dict[str, Sequence[str]]:
        parts = {"select": self.select, "ignore": self.ignore}
        return {key: selectors for key, selectors in parts.items() if selectors}


@attrs.define
class Settings:
    """The one row of the table `story`. Each field but `name` is stored as JSON."""

    name: str = ""
    """Empty if the story was never started."""
    sources: list[str] = attrs.Factory(list)
    """Absolute paths and URLs."""
    options: dict[str, Any] = attrs.Factory(dict)
    """The keys of the config that are not the default, and `digest` if the last update was one."""
    spellings: dict[str, str] = attrs.Factory(dict)
    """The relative paths by which sources were given, by their absolute paths."""
    watches: dict[str, Watch] = attrs.Factory(dict)
    rules: Rules = attrs.Factory(Rules)
    notify: list[str] = attrs.Factory(list)
    """The Apprise URLs that updates are delivered to."""
    visits: int = 0
    """The runs that have read the sources, also those that found nothing."""

    @classmethod
    def load(cls, db: Connection) -> "Settings":
        """Return the stored settings. From now on their secrets are hidden in all output."""
        name, *columns = attrs.fields_dict(cls)
        if not (row := db.execute(f"SELECT {name}, {', '.join(columns)} FROM story").fetchone()):
            return cls()
        fields = {key: json.loads(str(value)) for key, value in zip(columns, row[1:], strict=True)}
        fields["watches"] = {source: Watch(**own) for source, own in fields["watches"].items()}
        fields["rules"] = Rules(**fields["rules"])
        for location in (*fields["sources"], *list_urls(db)):
            keep_private(location)
        for watch in fields["watches"].values():
            check_headers(dict(watch.headers))
        for url in fields["notify"]:
            keep_secret(url)
        return cls(row[0], **fields)

    def save(self, db: Connection) -> None:
        row = {key: json.dumps(value) for key, value in attrs.asdict(self).items()}
        analysis = db.find_value("SELECT analysis FROM story")
        db.execute("DELETE FROM story")
        db.insert("story", **row | {"name": self.name}, analysis=analysis)

    @property
    def is_digest(self) -> bool:
        return bool(self.options.get("digest"))

    def make_config(self, digest: bool) -> Config:
        """Return the config that the remembered options stand for."""
        own = {key: value for key, value in self.options.items() if key != "digest"}
        return [DIGEST_DEFAULTS if digest else DEFAULTS, own]

    def remember(self, pipeline: sumfw.Pipeline, digest: bool) -> None:
        """Keep what differs from the defaults, so that the story gains from later, better ones."""
        default = sumfw.Pipeline(DIGEST_DEFAULTS if digest else DEFAULTS).config
        options = {
            key: _make_paths_absolute(value)
            for key, value in pipeline.config.items()
            if key not in _FOR_ONE_RUN and value not in (default.get(key), "")
            if _can_be_made(value)
        }
        if os.path.exists(tokenizer := options.get("tokenizer", "")):
            options["tokenizer"] = os.path.abspath(tokenizer)
        elif ":" in tokenizer:  # A function, which the next run cannot find.
            del options["tokenizer"], options["tokens"]
        self.options = options | {"digest": True} if digest else options

    def publish(self, result: R, pipeline: sumfw.Pipeline | None = None) -> R:
        """Return `result` with no secret, and with each file under the path that the user gave.

        If `pipeline` has fitted the whole output to a limit, there is no room for longer names.
        """
        if pipeline and "fit_format" in pipeline.config:
            return published(result)
        spellings = sorted(self.spellings.items(), reverse=True)  # A folder comes after its files.

        def spell_as_given(id: str) -> str:
            for path, given in spellings:
                if id.startswith(path) and id[len(path) :][:1] in ("", os.sep, "#"):
                    return (given + id[len(path) :]).removeprefix(f".{os.sep}")
            return id

        return published(result, spell_as_given)


def check_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Return `headers` without stray spaces. From now on their values are hidden in all output."""
    checked = {name.strip(): value.strip() for name, value in headers.items()}
    for name, value in checked.items():
        if not _NO_SECRET.fullmatch(name):
            # A page may echo the token of "Bearer TOKEN", or one cookie of several.
            parts = [part for part in re.split(r'[\s;=,"]+', value) if not part.isalpha()]
            for secret in value, *parts:
                keep_secret(secret)
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise sumfw.UserError("a header's name is one word, such as Authorization")
        if not (value.isascii() and value.isprintable()):
            raise sumfw.UserError(f"the value of the header {name} must be one line of ASCII")
    return checked


def _can_be_made(spec: Any) -> bool:
    """Return whether a later run can build it by name, as it cannot a caller's own object."""
    if isinstance(spec, list):
        return all(map(_can_be_made, spec))
    return not (isinstance(spec, dict) and ":" in spec.get("name", ""))


def _make_paths_absolute(spec: Any) -> Any:
    """Return `spec` with absolute paths, so that a run in another folder finds the same files."""
    if isinstance(spec, list):
        return [*map(_make_paths_absolute, spec)]
    if not isinstance(spec, dict):
        return spec
    remote = "model" if "url" in spec else None  # The name of a model on a server.
    return {k: os.path.abspath(v) if k != remote and _is_path(k, v) else v for k, v in spec.items()}


def _is_path(key: str, value: object) -> bool:
    """Return whether an option names a file. A plain word does not, even if a file has it."""
    if not isinstance(value, str) or not os.path.exists(value):
        return False
    is_spelt_so = any(map(str.isalnum, value)) and not {".", os.sep}.isdisjoint(value)
    return is_spelt_so or key in _NAMING_FILES
