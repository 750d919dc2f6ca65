"""The messages of an mbox."""

import re

from sumfw.toolkit.limits import check_characters

# Not every program escapes a line of the body that opens with "From". A true separator has a
# header below it, and either a date in C's format or a header that only a mail program writes.
_SEPARATOR = re.compile(
    rb"""(?x) \nFrom\ (?: .* \w{3}\ +\w{3}\ +\d+\ +\d+:\d\d .* \n (?=[!-9;-~]+:)
    | .* \n (?= (?:(?:[!-9;-~]+:|[ \t]).*\n){,50}? (?i:message-id:|received:|from:.*@) ) )"""
)
_ESCAPED = re.compile(rb"\n>(>*From )")
_NOT_PLAIN = re.compile(rb"(?i)\ncontent-(?:type:\s*(?!\s|text/plain)|transfer-encoding:\s*base64)")
_EARLIER_MAIL = re.compile(rb"\n(?:>.*|\*?From:(?s:.*))")


def is_mbox(content: bytes) -> bool:
    return bool(re.match(rb"From [^:]", content))


def messages_in(mbox: bytes) -> list[bytes]:
    """Each message. A mailbox that plainly holds too much text is refused before any is parsed."""
    messages = _SEPARATOR.split(mbox.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    messages[0] = messages[0].partition(b"\n")[2]
    check_characters(sum(map(_plain_characters, messages)))
    return [_ESCAPED.sub(rb"\n\1", message) for message in messages]


def _plain_characters(message: bytes) -> int:
    """A low estimate of a message's text. It counts only a plain body, without its quotations."""
    head, _, body = message.partition(b"\n\n")
    if _NOT_PLAIN.search(b"\n" + head):
        return 0
    own = _EARLIER_MAIL.sub(b"", b"\n" + body).strip()
    return len(own.decode(errors="ignore")) - 3 * own.count(b"=")  # "=C3" is quoted-printable.
