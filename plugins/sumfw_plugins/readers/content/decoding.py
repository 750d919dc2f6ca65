"""From a source's bytes to its format and its text."""

import re

from sumfw import Source, UserError
from sumfw.toolkit.text import decode

OFFICE = b"\xd0\xcf\x11\xe0"
FEED_ROOT = r"<((?:\w+:)?(?:rss|feed)|rdf:rdf)[\s>]"
_PROLOGUE = r"(?is)\s*(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*+"
_HEADER = r"[!-9;-~]+:.*\n(?:[ \t].*\n)*"
_PHP_NOTICE = r"(?is)(?:\s|<br ?/?>|<b>)*(?:PHP )?[\w ]{5,20}(?:</b>)?: [^\n]* on line "
_CUE = r"\d+:\d\d:\d\d[,.]\d+ *--> *\d"
_OPENINGS = {
    "pdf": r"%PDF-\d",
    "docx": r"(?s)PK\x03\x04.*word/",
    "rss": rf"{_PROLOGUE}(?:<!doctype (?:rss|feed|rdf)|{FEED_ROOT})",
    "vtt": r"WEBVTT(?:\s|$)",
    "srt": rf"\s*\d+\s*\n{_CUE}",
    "opml": _PROLOGUE + r"<(?:!doctype )?opml[\s>]",
    "html": _PROLOGUE + r"<(?:!doctype html|html[\s>])",
}
# Plain text could open like these too, so they count only where no name says that it is text.
_LIKELY = {
    "html": r"(?is)\s*<(p|div|article|section|h1|head|body)[\s>].*</",
    "json": r'\s*\[?\s*\{\s*"[^"]*"\s*:',
    "mbox": rf"From \S.*\d\d:\d\d.*\n{_HEADER}",
    # A memo has a From and a Subject too, but nothing that only a mail program writes.
    "eml": rf"(?i)(?:{_HEADER})*?(?:received|return-path|message-id|mime-version):",
}
_UNREAD = {
    OFFICE: "an encrypted or old Office file (.doc, .xls, .ppt), which sumfw does not"
    " read; save it as DOCX, CSV or text, with no password",
    b"{\\rtf": "an RTF file, which sumfw does not read; save it as DOCX or text",
    b"PK\x03\x04": "a zip archive or a format built on one (.xlsx, .pptx, .odt, .epub), which sumfw"
    " does not read; unpack it, or save it as DOCX, CSV or text",
    b"\x1f\x8b": "a gzip archive, which sumfw does not read; unpack it",
}

_CHARSET = rb"""\s*=\s*["']?\s*([\w.:-]+)"""
_XML_LABEL = rb"(?i)<\?xml\s[^<>]*encoding" + _CHARSET
# A comment is matched so that it is passed over.
_META_LABEL = rb"(?is)<!--.*?(?:-->|\Z)|<meta\s[^<>]*charset" + _CHARSET
_HEAD = 65_536  # Scripts and styles can stand above a page's <meta>.


def detect_kind(content: bytes, *, likely: bool = False) -> str | None:
    """Return the reader for `content`, if its opening is clear. `likely` accepts weaker signs."""
    # Without its BOM and zero bytes, markup in UTF-16 or UTF-32 reads as ASCII.
    head = content[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1")
    if kind := _match_opening(_OPENINGS, head):
        return kind
    if re.match(_PHP_NOTICE, head) and re.search(f"(?i){FEED_ROOT}".encode(), content):
        return "rss"
    if likely and re.search(rb"(?i)</(?:rss|feed|rdf:rdf)>\s*\Z", content[-100:]):
        return "rss"  # Whatever its server printed above it.
    return _match_opening(_LIKELY, head) if likely else None


def _match_opening(openings: dict[str, str], head: str) -> str | None:
    return next((kind for kind, opening in openings.items() if re.match(opening, head)), None)


def refuse_unread(content: bytes) -> None:
    """Name a format that is known and not read, which tells the user more than "binary" does."""
    for signature, message in _UNREAD.items():
        if content.startswith(signature):
            raise UserError(message)


def decode_source(source: Source, label: str | None = None) -> str:
    """Return the text. The user's or the server's encoding overrides the content's `label`."""
    refuse_unread(source.content)
    encoding = source.encoding or find_codec(label)
    if not source.encoding and encoding and "<meta".encode(encoding) != b"<meta":
        encoding = "utf-8"  # A label that could be read as ASCII is not in UTF-16.
    if encoding and not source.options.get("encoding") and _is_utf8(source.content):
        encoding = "utf-8"
    return decode(source.content, encoding, name=source.name)


def _is_utf8(content: bytes) -> bool:
    """Return whether this is UTF-8 beyond ASCII, which text in another encoding hardly ever is."""
    return not content.isascii() and content.decode(errors="ignore").encode() == content


def decode_html(source: Source) -> str:
    """Return the text of a page. As in a browser, a <meta> overrides an XML declaration."""
    label = next(filter(None, re.findall(_META_LABEL, source.content[:_HEAD])), None)
    return decode_source(source, label.decode()) if label else decode_xml(source)


def decode_xml(source: Source) -> str:
    """Return the text of XML, whose declaration may stand below a script's notice."""
    label = re.search(_XML_LABEL, source.content[:_HEAD])
    return decode_source(source, label[1].decode() if label else None)


def find_codec(label: str | None) -> str | None:
    """Return Python's name for a declared charset, read as browsers read it, if it is one."""
    if not label:
        return None
    from w3lib.encoding import resolve_encoding

    name = resolve_encoding(label)
    if not name or name == "replacement":  # Mail and old feeds use some that browsers refuse.
        name = label
    try:
        b"\xff".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return name
