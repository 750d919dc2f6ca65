"""The messages of an mbox, and the headers and parts of a message, decoded."""

import email
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import Any

import sumfw
from sumfw.toolkit.limits import check_characters

from ..content.decoding import decode_html, decode_source, find_codec
from ..content.markup import join_lines

_USED = "subject", "from", "to", "cc", "date", "message-id", "in-reply-to", "references"
_ENCODED_WORDS = re.compile(r"(?a)(?:=\?[\w*.:-]+\?[bBqQ]\?[ ->@-~]*\?=(?:\s+(?==\?))?)+")
# Not every program escapes a line of the body that opens with "From". A true separator has a
# header below it, and either a date in C's format or a header that only a mail program writes.
_SEPARATOR = re.compile(
    rb"""(?x) \nFrom\ (?: .* \w{3}\ +\w{3}\ +\d+\ +\d+:\d\d .* \n (?=[!-9;-~]+:)
    | .* \n (?= (?:(?:[!-9;-~]+:|[ \t]).*\n){,50}? (?i:message-id:|received:|from:.*@) ) )"""
)
_ESCAPED = re.compile(rb"\n>(>*From )")
_NOT_PLAIN = re.compile(rb"(?i)\ncontent-(?:type:\s*(?!\s|text/plain)|transfer-encoding:\s*base64)")
_EARLIER_MAIL = re.compile(rb"\n(?:>.*|\*?From:(?s:.*))")


def split_mbox(mbox: bytes) -> list[bytes]:
    """Return the messages. A mailbox with far too much text is refused before any is parsed."""
    messages = _SEPARATOR.split(mbox.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    messages[0] = messages[0].partition(b"\n")[2]
    check_characters(sum(map(_count_plain_characters, messages)))
    return [_ESCAPED.sub(rb"\n\1", message) for message in messages]


def _count_plain_characters(message: bytes) -> int:
    """Return a low estimate of a message's text: only a plain body, without its quotations."""
    head, _, body = message.partition(b"\n\n")
    if _NOT_PLAIN.search(b"\n" + head):
        return 0
    own = _EARLIER_MAIL.sub(b"", b"\n" + body).strip()
    return len(own.decode(errors="ignore")) - 3 * own.count(b"=")  # "=C3" is quoted-printable.


def read_headers(message: Message, encoding: str | None) -> dict[str, str]:
    """Return the first value of each header that is of use, by its name in lower case."""
    charset = encoding or next(filter(None, map(find_codec, message.get_charsets())), None)
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    return {name: _decode_header(raw[name], charset) for name in _USED if name in raw}


def _decode_header(raw: str, charset: str | None) -> str:
    """Return a header's text. Bytes outside encoded words are UTF-8, or else in `charset`."""
    content = raw.encode(errors="surrogateescape")
    try:
        text = content.decode()
    except UnicodeError:
        text = content.decode(charset if charset not in (None, "utf-8") else "cp1252", "replace")
    return join_lines(_ENCODED_WORDS.sub(_decode_words, text))


def _decode_words(words: re.Match[str]) -> str:
    with suppress(HeaderParseError):
        return "".join(
            piece.decode(find_codec((label or "").partition("*")[0]) or "utf-8", "replace")
            for piece, label in decode_header(words[0])
        )
    return words[0]


def repair_boundary(part: Message) -> Message:
    """Return `part`, parsed anew if its header names a boundary that its body does not use."""
    if part.is_multipart() or part.get_content_maintype() != "multipart":
        return part
    body: Any = part.get_payload(decode=True)
    if not (found := re.search(rb"(?im)^--([\w=./+-]+)\r?\ncontent-", body)):
        return part
    header = f'Content-Type: {part.get_content_type()}; boundary="{found[1].decode()}"\n\n'
    return email.message_from_bytes(header.encode(errors="replace") + body)


def decode_part(part: Message, source: sumfw.Source) -> str:
    # The library leaves a body encoded if this header has a space, a fold or a comment in it.
    if transfer := re.search(r"[\w-]+", str(part.get("content-transfer-encoding", ""))):
        part.replace_header("content-transfer-encoding", transfer[0])
    content: Any = part.get_payload(decode=True)
    kind = part.get_content_subtype()
    encoding = source.encoding or find_codec(part.get_content_charset())
    own = sumfw.Source(source.name, content, kind, encoding=encoding, options=source.options)
    text = decode_html(own) if kind == "html" else decode_source(own)
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return _unwrap_flowed(text, keep_space=str(part.get_param("delsp")).lower() != "yes")


def _unwrap_flowed(text: str, keep_space: bool) -> str:
    """Return `text` with each line that ends in a space joined to the next, as in RFC 3676.

    The space that the sender's program put before a ">" stays, to show that it quotes nothing.
    """
    pieces, open_depth = [], None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth or words == "-- ":
            pieces.append("\n" + ">" * depth + " " * (depth > 0 or words.startswith(">")))
        is_open = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if is_open and not keep_space else words)
        open_depth = depth if is_open else None
    return "".join(pieces)[1:]
