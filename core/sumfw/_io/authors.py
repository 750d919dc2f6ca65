"""An author's name, from the shapes that mail, feeds, tables and APIs give it."""

import re
from collections.abc import Mapping

_KEYS = ("name", "display_name", "displayName", "username", "login", "email")
_NAME_THEN_ADDRESS = re.compile(r"([^<>]*)[<(]([^<>()\s@]+@[^<>()\s]+)[>)]")
_ADDRESS_THEN_NAME = re.compile(r"[^\s@]+(?:@| at )\S+ \((.+)\)")  # Archives write " at ".


def author_of(value: object) -> str | None:
    """The names in a text, an object or a list of either. An address stands only for want of one.

    >>> author_of('"Lee, Ann" <ann@port.example>'), author_of("<bo@port.example>")
    ('Lee, Ann', 'bo@port.example')
    >>> author_of([{"name": "Ann Lee"}, "bo@port.example (Bo Lind)"]), author_of(7)
    ('Ann Lee, Bo Lind', None)
    """
    people = value if isinstance(value, list) else [value]
    return ", ".join(dict.fromkeys(filter(None, map(_name, people)))) or None


def _name(person: object) -> str:
    if isinstance(person, Mapping):
        person = next(filter(None, map(person.get, _KEYS)), None)
    text = " ".join(person[:1000].split()) if isinstance(person, str) else ""
    if found := _NAME_THEN_ADDRESS.fullmatch(text):
        return found[1].strip(' "').replace('\\"', '"') or found[2]
    return found[1] if (found := _ADDRESS_THEN_NAME.fullmatch(text)) else text
