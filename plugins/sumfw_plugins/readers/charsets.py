"""The text of a source, in the encoding that is declared for it."""

import codecs
import re

from sumfw import Source, warn
from sumfw.toolkit.text import decode

from .kinds import refuse_unread

# Publishers name the standard and write Windows' larger set, so browsers read that.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
}
_XML = rb"""\s*<\?xml[^<>]*encoding\s*=\s*["']([\w.:-]+)"""
_META = rb"""(?is)<!--.*?(?:-->|\Z)|<meta\s[^<>]*charset\s*=\s*["']?\s*([\w.:-]+)"""
_HEAD = 65_536  # Scripts and styles can stand above a page's <meta>.


def decoded(source: Source, label: str | None = None) -> str:
    """What the user or the server says counts before the `label` in the content."""
    refuse_unread(source.content)
    encoding = source.encoding or codec(label)
    if not source.encoding and encoding and "<meta".encode(encoding) != b"<meta":
        encoding = "utf-8"  # The label was legible, so it is wrong to say UTF-16.
    text = decode(source.content, encoding, name=source.name)
    if encoding and _is_utf8_read_bytewise(source.content, encoding):
        warn(
            f"{source.name}: read as {encoding}, its declared encoding, but its bytes are valid"
            " UTF-8; if letters look wrong, use --set reader.encoding=utf-8"
        )
    return text


def _is_utf8_read_bytewise(content: bytes, encoding: str) -> bool:
    if content.isascii() or content.startswith(codecs.BOM_UTF8):
        return False
    is_utf8 = content.decode(errors="ignore").encode() == content
    return is_utf8 and len(content.decode(encoding, "replace")) == len(content)


def xml_label(content: bytes) -> str | None:
    found = re.match(_XML, content)
    return found[1].decode() if found else None


def html_label(content: bytes) -> str | None:
    labels = filter(None, re.findall(_META, content[:_HEAD]))
    return next(labels, b"").decode() or xml_label(content)


def codec(label: str | None) -> str | None:
    """Python's name for a declared charset, if it is one."""
    try:
        name = codecs.lookup(label or "").name
        b"\xff".decode(name, "replace")  # Some codecs are not for text.
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)
