"""Messages and mailboxes."""

import codecs
import email
import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.reading import author_of

from ..content.dates import date_or_none
from ..content.structure import Body
from .bodies import READERS
from .parts import decode_part, read_headers, repair_boundary, split_mbox
from .trimming import Envelope

_FORWARD = re.compile(r"(?i)(?:\[.*?\] *)?(?:fwd?|wg|tr|rv|enc|vb|doorst|转发|転送) ?[:：]")
_REPLY = re.compile(r"(?i)(?:\[.*?\] *)?(?:re|aw|sv|antw|odp|回复|答复) ?[:：]")
_STUB = re.compile(r"(?is)\A(?=.{,400}\Z).*(?:html|browser)")  # "Open this in a browser."


@attrs.frozen
class Mail:
    """Read a message or an mbox, without quoted replies, signatures and attachments.

    >>> eml = b"Subject: Re: Dam\\nMessage-ID: <1@port.example>\\n\\n> Is it safe?\\n\\nIt held."
    >>> [document] = Mail().read(sumfw.Source("dam.eml", eml, "eml"))
    >>> document.id, document.title, document.text
    ('<1@port.example>', 'Re: Dam', 'It held.')
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        content = source.content.removeprefix(codecs.BOM_UTF8).lstrip()
        if not content.startswith(b"From ") or content.startswith(b"From :"):
            return [_read_message(attrs.evolve(source, content=content))]
        documents = []
        for number, message in enumerate(split_mbox(content), 1):
            name = f"{source.name}#{number}"
            try:
                documents.append(_read_message(attrs.evolve(source, name=name, content=message)))
            except sumfw.UserError as error:
                sumfw.warn(f"passed over {name}: {error}")
        return documents


def _read_message(source: sumfw.Source) -> sumfw.Document:
    try:
        message = email.message_from_bytes(source.content)
        headers = read_headers(message, source.encoding)
        if not headers.keys() & {"from", "subject", "date", "message-id"}:
            raise sumfw.UserError("not a mail message: it has no From, Subject or Date")
        envelope = _read_envelope(headers)
        bodies = _read_bodies(message, envelope, source)
        unread = ", ".join(dict.fromkeys(_name_unread(message, has_text=bool(bodies))))
    except (RecursionError, LookupError, AttributeError) as error:  # The parser's own faults.
        raise sumfw.UserError("a damaged mail message") from error
    if unread:
        sumfw.warn(f"{source.name}: passed over a part that is not read ({unread:.200})")
    return sumfw.Document(
        "\n\n".join(body.text for body in bodies) or envelope.subject,
        headers.get("message-id") or source.name,
        envelope.subject or None,
        date_or_none(headers.get("date", "")),
        outline=bodies[0].outline if len(bodies) == 1 else (),
        author=author_of(envelope.sender),
    )


def _read_envelope(headers: dict[str, str]) -> Envelope:
    subject, sender, to, cc = (headers.get(name, "") for name in ("subject", "from", "to", "cc"))
    answers = "in-reply-to" in headers or "references" in headers or bool(_REPLY.match(subject))
    return Envelope(subject, sender, f"{to} {cc}", answers and not _FORWARD.match(subject))


def _read_bodies(part: Message, envelope: Envelope, source: sumfw.Source) -> list[Body]:
    """Return the texts that a mail program shows for `part`."""
    if part.get_content_disposition() == "attachment":
        return []
    part = repair_boundary(part)
    if part.is_multipart():
        parts: Any = part.get_payload()
        found = [_read_bodies(each, envelope, source) for each in parts]
        if part.get_content_subtype() == "alternative":
            return _choose_alternative(found)
        return [body for bodies in found for body in bodies]
    is_unparted = part.get_content_maintype() == "multipart"
    read = READERS.get("text/plain" if is_unparted else part.get_content_type())
    body = read and read(decode_part(part, source), envelope)
    return [body] if body and body.text else []


def _name_unread(part: Message, has_text: bool) -> Iterator[str]:
    """Yield the types of unread parts that show as text; without any text, attachments too."""
    kind, is_attached = part.get_content_type(), part.get_content_disposition() == "attachment"
    if part.is_multipart() and not is_attached:
        parts: Any = part.get_payload()
        if not (has_text and kind == "multipart/alternative"):
            yield from (name for each in parts for name in _name_unread(each, has_text))
    elif is_attached:
        if not has_text:
            yield kind
    elif kind not in READERS and (kind.startswith("text/") or not has_text):
        yield kind


def _choose_alternative(alternatives: list[list[Body]]) -> list[Body]:
    """Return the last alternative, which the recipient sees, unless it is mostly a picture."""
    texts = [("".join(body.text for body in bodies), bodies) for bodies in alternatives if bodies]
    most = max((len(text) for text, _ in texts if not _STUB.search(text)), default=0)
    return next((bodies for text, bodies in reversed(texts) if 4 * len(text) >= most), [])
