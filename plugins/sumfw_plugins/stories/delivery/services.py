"""Mail, chats and webhooks, as Apprise reaches them: what each takes, and how it is sent."""

import io
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple
from urllib.parse import unquote

import sumfw
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result
from sumfw.toolkit.writing import keep_private, keep_secret, public

_WRITERS = {
    "html": {"name": "html", "mail": True},
    "markdown": {"name": "markdown", "entities": False},
    "text": {"name": "text", "sources": True},
}
_PAGE = 32_768  # A service that takes HTML, but fewer characters than this, is a chat and not mail.

# Where Apprise's description of a service is wrong. These chats render all text as Markdown.
_ALWAYS_MARKDOWN = ("NotifyMattermost", "NotifyNextcloudTalk")
# ntfy makes an attachment of over 4,096 bytes, and Apprise of over 8,000 as JSON, which can triple.
_BYTES = {"NotifyNtfy": 2_500}

# A zero-width space after these keeps a chat from acting on a mention (@ann, <!channel>), or on a
# link, picture or tag in what it was told is plain text.
_MENTION = re.compile(r"(?<![\w/])@(?=[\w&!*])|@(?=everyone|here)|<(?=!)")
_MARKUP = re.compile(r"(?i)\](?=[(:] *<?(?:[a-z]+:|//|www\.))|<(?=[a-z]+:[^:]|a |img )")
_LOGGERS = ("apprise", "urllib3.connectionpool")  # Both write out parts of a URL.
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class Message(NamedTuple):
    title: str
    body: str
    format: str
    sent: int = 0
    """How many of its parts have arrived, if it is too long for one."""


class Service:
    """One Apprise URL, which is secret from now on. `position` names it in messages."""

    def __init__(self, url: str, position: str) -> None:
        keep_private(url)
        keep_secret(url)
        self.url, self._position = url, position
        self._plugin = self._load_plugin()

    def compose(self, result: Result) -> Message:
        """Return the message that tells `result` in this service's format."""
        format = self._plugin.resolve_format(None).value
        if format == "html" and self._plugin.body_maxlen < _PAGE:
            format = "text"  # Apprise escapes it for the service.
        sumfw.create("writer", _WRITERS[format]).write(result, out := io.StringIO())
        title, body = _make_subject(result), out.getvalue()
        if format == "html":
            return Message(title, body, format)
        if format == "text":
            body = _MARKUP.sub("\\g<0>\u200b", body)
        elif not self._plugin.title_maxlen:
            title = ""  # Apprise would put it above the title that Markdown already has.
        if 0 < self._plugin.body_max_line_count <= body.count("\n"):  # Apprise drops the others.
            body = " ".join(body.split())
        title, body = (_MENTION.sub("\\g<0>\u200b", each) for each in (title, body))
        return Message(title, body, format)

    def send(self, message: Message) -> tuple[int, str | None]:
        """Send the parts that have not arrived. Return how many now have, and why not all."""
        import apprise

        sent = message.sent

        def send_in_turn(index: int = 0, **part: Any) -> bool:
            nonlocal sent
            if index == sent and self._plugin.send(index=index, **part):
                sent += 1
            return index < sent

        # A second plugin converts and splits the message, and hands over each part.
        splitter = self._load_plugin()
        splitter.send = send_in_turn
        if message.format != "html":
            if splitter.overflow_mode == apprise.OverflowMode.UPSTREAM:  # The service would cut it.
                splitter.overflow_mode = apprise.OverflowMode.SPLIT
            limit = _BYTES.get(type(splitter).__name__, splitter.body_maxlen)
            with suppress(AttributeError):  # A plugin that computes its limit knows best.
                splitter.body_maxlen = _count_fitting(message.title + message.body, limit)
        title, body, format, _ = message
        with _collect_warnings() as warnings:
            if apprise.Apprise(splitter).notify(body, title, body_format=format):
                return sent, None
        name = f"{splitter.service_name}{self._position}"
        return sent, f"could not deliver by {name}{_describe_cause(warnings, self.url)}"

    def _load_plugin(self) -> Any:
        try:
            import apprise
        except ImportError as error:
            raise sumfw.UserError('--notify needs Apprise: pip install "sumfw[notify]"') from error
        sender = apprise.AppriseAsset(app_id="sumfw", app_desc="sumfw")
        with _collect_warnings() as warnings:
            plugin: Any = apprise.Apprise.instantiate(self.url, sender)
        if plugin is None:
            raise sumfw.UserError(
                f"--notify{self._position} needs an Apprise URL, such as mailtos://USER:PASSWORD@HOST"
                f"{_describe_cause(warnings[:1], self.url)}"
            )
        if type(plugin).__name__ in _ALWAYS_MARKDOWN:
            plugin.notify_format = apprise.NotifyFormat.MARKDOWN
        return plugin


def _count_fitting(text: str, limit: int) -> int:
    """Return how many characters of `text`, from any place in it, surely fit in `limit` bytes.

    Apprise counts characters, but many services count bytes.

    >>> _count_fitting("A café", 100), _count_fitting("мост" * 100, 100)
    (99, 50)
    """
    widest = len(max(text).encode())
    return max(limit - (len(text.encode()) - len(text)), limit // widest)


def _make_subject(result: Result) -> str:
    """Return a subject with the day, since mail programs fold equal ones into one thread."""
    if isinstance(result, sumfw.Timeline):
        name, day = result.title, result.date
    else:
        name, day = result.id or "Update", StorySummary.of(result).recorded
    return printable(" ".join(public(name).split())) + (f", {day:%Y-%m-%d}" if day else "")


@contextmanager
def _collect_warnings() -> Iterator[list[str]]:
    """Keep Apprise's messages from every log, and yield the warnings of this thread's calls."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_divert)
    token = _warnings.set(warnings := list[str]())
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    """Return whether `record` may be logged, as it may outside `_collect_warnings`."""
    if (warnings := _warnings.get()) is not None and record.levelno >= logging.WARNING:
        warnings.append(record.getMessage())
    return warnings is None


def _describe_cause(warnings: Sequence[str], url: str) -> str:
    """Return what Apprise said, with no part of the URL, since any part may be a key."""
    cause = " ".join(dict.fromkeys(warnings))
    parts = re.split(r"[?&][\w-]+=|[/:@?#,&]", url.rpartition("://")[2])
    for part in sorted({*parts, *map(unquote, parts)} - {""}, key=len, reverse=True):
        cause = re.sub(rf"(?i)(?<![^\W_]){re.escape(part)}(?![^\W_])", "***", cause)
    return f": {' '.join(cause.split()).rstrip('.')}" if cause else ""
