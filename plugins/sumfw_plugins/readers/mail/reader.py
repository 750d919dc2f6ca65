"""Messages and mailboxes."""

import codecs
import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import attrs

import sumfw

from ..charsets import codec, decoded, html_label
from ..dates import date_or_none
from ..markup import one_line
from ..structure import Body
from .trimming import Role, own_html, own_text

_FORWARD = r"(?i)(?:\[.*?\] *)?(?:fwd?|wg|tr|rv|enc|vb|doorst|转发|転送) ?[:：]"
_REPLY = r"(?i)(?:\[.*?\] *)?(?:re|aw|sv|antw|odp|回复|答复) ?[:：]"


@attrs.frozen
class Mail:
    """Read a message or an mbox, without quoted replies, signatures and attachments.

    >>> eml = b"Subject: Dam\\nMessage-ID: <1@port.example>\\n\\nIt held.\\n\\nBo wrote:\\n> Safe?"
    >>> [document] = Mail().read(sumfw.Source("dam.eml", eml, "eml"))
    >>> document.id, document.title, document.text
    ('<1@port.example>', 'Dam', 'It held.')
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        content = source.content.removeprefix(codecs.BOM_UTF8).lstrip()
        if not re.match(rb"From [^:]", content):
            return [_document(content, source.name, source.encoding)]
        documents = []
        for number, message in enumerate(_messages(content), 1):
            name = f"{source.name}#{number}"
            try:
                documents.append(_document(message, name, source.encoding))
            except sumfw.UserError as error:
                sumfw.warn(f"passed over {name}: {error}")
        return documents


def _messages(mbox: bytes) -> Iterator[bytes]:
    # Not every program escapes a line of the body that opens with "From".
    mbox = re.sub(rb"(?m)^From (?!.*\n[\w-]+:)", b">From ", b"\n".join(mbox.splitlines()))
    with TemporaryDirectory() as folder:  # `mailbox` reads only files.
        (path := Path(folder, "mbox")).write_bytes(mbox)
        with closing(mailbox.mbox(path)) as box:
            for key in box.iterkeys():
                yield re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key))


def _document(content: bytes, name: str, encoding: str | None) -> sumfw.Document:
    try:
        message = email.message_from_bytes(content, policy=email.policy.default)
        raw = {key.lower(): one_line(value) for key, value in message.raw_items()}
        if raw.keys().isdisjoint(["from", "subject", "date", "message-id"]):
            raise sumfw.UserError("not a mail message: it has no From, Subject or Date")
        subject = one_line(message["Subject"] or "")
        role = _role(subject, "in-reply-to" in raw or "references" in raw)
        bodies = _bodies(message, role, name, encoding)
    except (RecursionError, LookupError, AttributeError) as error:  # The parser's own faults.
        raise sumfw.UserError("a damaged mail message") from error
    return sumfw.Document(
        "\n\n".join(body.text for body in bodies) or subject,
        raw.get("message-id") or name,
        subject or None,
        _sent(raw.get("date", "")),
        outline=bodies[0].outline if len(bodies) == 1 else (),
    )


def _role(subject: str, answers_another: bool) -> Role:
    if re.match(_FORWARD, subject):
        return "forward"
    return "reply" if answers_another or re.match(_REPLY, subject) else "first"


def _sent(spelled: str) -> Any:
    try:
        return parsedate_to_datetime(spelled)
    except (ValueError, OverflowError):
        return date_or_none(spelled) if spelled else None


def _bodies(part: EmailMessage, role: Role, name: str, encoding: str | None) -> list[Body]:
    """The texts that a mail program shows for `part`."""
    if part.is_attachment():
        return []
    if part.is_multipart():
        parts: Any = part.get_payload()
        found = [_bodies(each, role, name, encoding) for each in parts]
        if part.get_content_subtype() != "alternative":
            return [body for bodies in found for body in bodies]
        # The plainest comes first and marks its quotations best, but may only say "see the HTML".
        sizes = [sum(len(re.sub(r"http\S+|\s", "", b.text)) for b in each) for each in found]
        return next((f for f, n in zip(found, sizes, strict=True) if 2 * n >= max(sizes)), [])
    if part.get_content_type() not in ("text/plain", "text/html") or part.get_filename():
        return []
    content: Any = part.get_payload(decode=True)
    kind, encoding = part.get_content_subtype(), encoding or codec(part.get_content_charset())
    label = html_label(content) if kind == "html" else None
    text = decoded(sumfw.Source(name, content, kind, encoding=encoding), label)
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, space="" if str(part.get_param("delsp")).lower() == "yes" else " ")
    body = own_html(text, role) if kind == "html" else own_text(text, role)
    return [body] if body.text else []


def _unflowed(text: str, space: str) -> str:
    """RFC 3676: a line that ends in a space goes on in the next."""
    return re.sub(r"(?m)^(?!>|-- $) ?(.*) \n(?=[^>\n])", rf"\1{space}", text)
