"""NIST's markup. No XML parser takes it: tags go unclosed, and `&` stands bare."""

import html
import re
from typing import NamedTuple

_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--[^<>]*-->")
_ENTITY = re.compile(r"&(#?\w+);")
# The wire services' entities that stand for text. Their other ones are typesetting codes.
_WIRE_ENTITIES = {"hyph": "-", "blank": " ", "md": "--"}


class Element(NamedTuple):
    attributes: str
    content: str
    closed: bool

    def get(self, name: str) -> str:
        """An attribute's value, or nothing."""
        found = re.search(rf"""\b{name}\s*=\s*["']?\s*([^\s"'/]*)""", self.attributes, re.I)
        return found[1] if found else ""


def elements(names: str, markup: str) -> list[Element]:
    """The elements called any of `names`, such as "hl|head". An unclosed one ends at the next."""
    return [Element(m[1] or "", m[2], bool(m[3])) for m in _pattern(names).finditer(markup)]


def without(names: str, markup: str) -> str:
    return _pattern(names).sub(lambda found: " " if found[3] else found[2], markup)


def field(names: str, markup: str) -> str:
    """The text of the first such element, or nothing."""
    for element in elements(names, markup):
        return plain(element.content if element.closed else element.content.partition("<")[0])
    return ""


def plain(markup: str) -> str:
    """The text of `markup` on one line, with ordinary quotation marks."""
    text = _ENTITY.sub(_character, _TAG.sub(" ", markup))
    return " ".join(re.sub("``|''", '"', text).split())


def _pattern(names: str) -> re.Pattern[str]:
    tag = rf"<(?:{names})(\s[^<>]*)?>(.*?)(?:(</(?:{names})\s*>)|(?=<(?:{names})[\s>])|\Z)"
    return re.compile(tag, re.IGNORECASE | re.DOTALL)


def _character(entity: re.Match[str]) -> str:
    text = html.unescape(entity[0])
    if entity[1].lower() in _WIRE_ENTITIES or text == entity[0]:
        return _WIRE_ENTITIES.get(entity[1].lower(), "")
    return text
