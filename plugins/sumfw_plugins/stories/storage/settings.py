"""What a story remembers of how it is to be run, and the secrets in that."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import attrs

import sumfw
from sumfw.toolkit.types import Result
from sumfw.toolkit.writing import keep_private, keep_secret, published

from ..rules import Rules
from .database import Connection
from .locations import list_urls

R = TypeVar("R", bound=Result)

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

    def publish(self, result: R) -> R:
        """Return `result` with no secret, and with each file under the path that the user gave."""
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
