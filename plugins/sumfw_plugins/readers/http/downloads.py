"""One download over urllib3, within a deadline, a size limit and a limit for each server."""

import re
import threading
import time
import zlib
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin
from urllib.request import Request

import urllib3
from urllib3.exceptions import HTTPError, IncompleteRead

import sumfw
from sumfw.toolkit.reading import split_login
from sumfw.toolkit.text import SOURCE_BYTES, check_size

from ..content.markup import keep_web_link
from .connections import AT_ONCE, choose_pools
from .servers import Server, get_remaining_wait, parse_server, pick_secret_headers, record_wait

_REQUESTS = 12  # For one download, with its redirects and retries.
_PIECE = 1 << 20  # The bytes between two checks of the size and the deadline.
_HEAD = 1 << 16  # The bytes of a page in which a refresh is looked for.
_PROMPT = 10  # A refresh after more seconds than this ends a session, and is no redirect.
_HEADERS = {"User-Agent": f"sumfw/{sumfw.__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
# One retry, since a pooled connection may have been closed. Waits and redirects are handled here,
# because urllib3's ignore the deadline.
_RETRY = urllib3.Retry(1, respect_retry_after_header=False)
_turns: dict[Server, threading.Semaphore] = {}


class TimedOut(sumfw.UserError):
    """The server did not answer in time."""


class Answer(NamedTuple):
    url: str
    headers: Message
    content: bytes

    @property
    def validator(self) -> dict[str, str]:
        """The headers that ask whether this has changed."""
        asked = {"If-None-Match": self.headers["ETag"]}
        modified, sent = (parsedate_tz(self.headers[name]) for name in ("Last-Modified", "Date"))
        if modified and (not sent or modified < sent):  # It could change again within its second.
            asked["If-Modified-Since"] = self.headers["Last-Modified"]
        return {name: value for name, value in asked.items() if value}


class Download:
    """The requests for one source. `validator` has the headers that ask if a URL has changed."""

    def __init__(
        self, source: sumfw.Source, validator: Mapping[str, Mapping[str, str]], public_only: bool
    ) -> None:
        self._source, self._validator, self._public_only = source, validator, public_only
        self._cookies = CookieJar()  # Some sites set one, and redirect until it comes back.
        self._deadline = 0.0

    def run(self, timeout: float) -> Answer | None:
        """Return the page, or None if it has not changed. The wait for a turn is not timed."""
        outcome: Future[Answer | None] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._follow())
            except Exception as error:
                outcome.set_exception(error.with_traceback(None))  # Its frames hold the download.

        try:
            with _turns.setdefault(parse_server(self._source.name), threading.Semaphore(AT_ONCE)):
                self._deadline = time.monotonic() + timeout
                # A socket's own time-out starts afresh with every byte, and does not cover DNS.
                threading.Thread(target=work, daemon=True).start()
                return outcome.result(timeout)
        except sumfw.UserError:
            raise
        except (HTTPError, OSError, ValueError, zlib.error) as error:
            raise _explain(error, timeout) from error

    def _follow(self) -> Answer | None:
        """Return the page at the end of all redirects and waits."""
        url, origin = self._source.name, self._source.linked_from
        refusal = "the server was busy earlier"
        for _ in range(_REQUESTS):
            url = _escape_url(url)
            if (wait := get_remaining_wait(url)) >= self._check_deadline():
                raise sumfw.UserError(f"{refusal}, and asks to wait {wait:,.0f} s")
            time.sleep(wait)
            with self._send(url, origin) as response:
                if response.status == 304 and self._validator.get(url):
                    return None
                if _is_whole_page(response):
                    answer = self._read_answer(url, response)
                    if not (moved := _find_refresh(answer)):
                        return answer
                    refusal, origin, url = "its pages redirect without end", url, moved
                    continue
            refusal = f"the server answered {response.status} {response.reason or ''}".strip()
            if response.status < 300:
                refusal += ", but not with the whole page"
            if target := response.get_redirect_location():
                target = target.encode("latin-1").decode(errors="surrogateescape")
                origin, url = url, urljoin(url, target)
            elif (asked := _read_wait(response.headers)) is not None:
                record_wait(url, asked)
            else:
                break
        raise sumfw.UserError(refusal)

    def _send(self, url: str, origin: str | None) -> urllib3.BaseHTTPResponse:
        """Return the reply to one request, with its body still unread."""
        secrets = pick_secret_headers(self._source, url)
        request = Request(url, headers={**_HEADERS, **secrets, **self._validator.get(url, {})})
        self._cookies.add_cookie_header(request)
        response = choose_pools(request, origin, self._public_only).urlopen(
            "GET",
            request.full_url,
            headers=dict(request.header_items()),
            timeout=self._check_deadline(),
            retries=_RETRY,
            redirect=False,
            preload_content=False,
        )
        self._cookies.extract_cookies(response, request)  # type: ignore[arg-type]
        return response

    def _read_answer(self, url: str, response: urllib3.BaseHTTPResponse) -> Answer:
        check_size(response.length_remaining or 0)
        received = bytearray()
        while chunk := response.read1(_PIECE, decode_content=False):
            received += chunk
            check_size(len(received))
            self._check_deadline()
        content = bytes(received)
        for coding in reversed(response.headers.get("Content-Encoding", "").lower().split(",")):
            content = self._decompress(content, coding.strip())
        headers = Message()
        for name, value in response.headers.items():
            headers[name] = value
        return Answer(url, headers, content)

    def _decompress(self, packed: bytes, coding: str) -> bytes:
        """Return `packed` decompressed. urllib3 would not say that a stream stops halfway."""
        if coding in ("br", "compress", "zstd"):
            raise sumfw.UserError(f"the server sent {coding!r} compression, which is not read")
        if coding not in ("gzip", "x-gzip", "deflate"):
            return packed
        lacks_header = coding == "deflate" and int.from_bytes(packed[:2]) % 31
        content = bytearray()
        while packed:
            stream = zlib.decompressobj(-zlib.MAX_WBITS if lacks_header else zlib.MAX_WBITS | 32)
            content += stream.decompress(packed, SOURCE_BYTES + 1 - len(content))
            check_size(len(content))
            self._check_deadline()
            if not stream.eof:
                raise sumfw.UserError("download failed: the compressed answer was cut short")
            packed = stream.unused_data if stream.unused_data.startswith(b"\x1f\x8b") else b""
        return bytes(content)

    def _check_deadline(self) -> float:
        """Return the seconds that are left, if any are."""
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds


def _explain(error: BaseException, timeout: float) -> sumfw.UserError:
    """Return the message for the error that urllib3 wrapped, which says more in fewer words."""
    inner = error.__cause__ or next((e for e in error.args if isinstance(e, Exception)), None)
    if isinstance(error, HTTPError) and inner:
        return _explain(inner, timeout)
    if isinstance(error, TimeoutError):
        fix = "allow more with --set reader.timeout=SECONDS"
        return TimedOut(f"timed out after {timeout:g} s; {fix}")
    why = getattr(error, "strerror", None) or error
    if isinstance(error, IncompleteRead):
        why = f"the server stopped {error.expected:,} bytes short"
    return sumfw.UserError(f"download failed: {why}")


def _is_whole_page(response: urllib3.BaseHTTPResponse) -> bool:
    """Return whether the body is the page, and not a part or a note such as "202 Accepted"."""
    if response.status != 206:
        return response.status in (200, 203)
    part = re.fullmatch(r"bytes 0-(\d+)/(\d+)", response.headers.get("Content-Range", ""))
    return bool(part and int(part[1]) + 1 == int(part[2]))


def _read_wait(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that Retry-After asks for. A moment is one on the server's own clock."""
    if (asked := headers.get("Retry-After", "").strip()).isdecimal():
        return float(asked)
    end, now = parsedate_tz(asked), parsedate_tz(headers.get("Date"))
    with suppress(ValueError, OverflowError):
        return mktime_tz(end) - (mktime_tz(now) if now else time.time()) if end else None
    return None


def _find_refresh(answer: Answer) -> str | None:
    """Return the other page to which a <meta> refresh leads at once."""
    head = answer.content[:_HEAD].decode(errors="replace")
    if answer.headers.get_content_type() != "text/html" or "refresh" not in head.lower():
        return None
    from w3lib.html import get_meta_refresh

    wait, target = get_meta_refresh(head, answer.url)
    is_other = target and urldefrag(target).url != urldefrag(answer.url).url
    return keep_web_link(target) if is_other and (wait or 0) <= _PROMPT else None


def _escape_url(url: str) -> str:
    """Return `url` without its login, and with spaces and letters beyond ASCII escaped."""
    if not keep_web_link(url):
        raise sumfw.UserError(f"redirected to {url}, which is not http or https")
    # Given one bare "%", urllib3 would escape every "%", also those of "%C3%A9".
    escaped = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", split_login(url)[0])
    return urllib3.util.parse_url(escaped).url
