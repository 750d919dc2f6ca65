"""Make well-formed XML of a feed as servers really send it."""

import re
from html.entities import html5

_ROOT = re.compile(r"(?i)<(?:!doctype )?(rss|feed|rdf:rdf)[\s>]")
_AMPERSAND = re.compile(
    r"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d+;|#x[\da-fA-F]+;|(?:amp|lt|gt);)(\w+;)?"
)
# Control characters, and an emoji written as two references to surrogates, are not XML.
_ILLEGAL = re.compile(
    r"(?i)[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:xd[89a-f][0-9a-f]{2}|5(?:5[3-9]|6\d|7[0-3])\d\d);"
)


def repaired(xml: str) -> str:
    """feedparser's lenient parser would turn "R&D" into "R&D;", and "&copy=1" into "©=1"."""
    xml = _ILLEGAL.sub("", _without_notices(xml))
    declared = set(re.findall(r"<!ENTITY\s+(\w+)", xml))

    def escaped(found: re.Match[str]) -> str:
        name = found[1] or ""
        if found[0][0] == "<" or name[:-1] in declared:
            return found[0]
        if name in html5:
            return "".join(f"&#{ord(character)};" for character in html5[name])
        return f"&amp;{name}"

    return _AMPERSAND.sub(escaped, xml)


def _without_notices(xml: str) -> str:
    """A server's script may print its warnings before or after the feed."""
    if not (root := _ROOT.search(xml)):
        return xml
    end = xml.rfind(closing := f"</{root[1]}>")
    return xml[root.start() : end + len(closing) if end > 0 else None]
