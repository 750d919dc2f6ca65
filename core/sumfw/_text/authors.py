"""Authors, as mail, feeds and exports give them."""

import re
from collections.abc import Mapping

_NAME_KEYS = ("name", "display_name", "displayName", "username", "login", "email")
_NAME_THEN_ADDRESS = re.compile(r"([^<>]*)[<(]([^<>()\s@]+@[^<>()\s]+)[>)]")
_ADDRESS_THEN_NAME = re.compile(r"[^\s@]+(?:@| at )\S+ \((.+)\)")  # Archives write " at ".


def author_of(value: object) -> str | None:
    """Return the names in a text, an object or a list of either; for want of a name, the address.

    >>> author_of('"Lee, Ann" <ann@port.example>'), author_of("<bo@port.example>")
    ('Lee, Ann', 'bo@port.example')
    >>> author_of([{"name": "Ann Lee"}, "bo@port.example (Bo Lind)"]), author_of(7)
    ('Ann Lee, Bo Lind', None)
    """
    people = value if isinstance(value, list) else [value]
    return ", ".join(dict.fromkeys(filter(None, map(_read_name, people)))) or None


def _read_name(person: object) -> str:
    if isinstance(person, Mapping):
        person = next(filter(None, map(person.get, _NAME_KEYS)), None)
    text = " ".join(person[:1000].split()) if isinstance(person, str) else ""
    if found := _NAME_THEN_ADDRESS.fullmatch(text):
        return found[1].strip(' "').replace('\\"', '"') or found[2]
    return found[1] if (found := _ADDRESS_THEN_NAME.fullmatch(text)) else text
