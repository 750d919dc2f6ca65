"""One download over urllib3, within a deadline, a size limit and a limit for each server."""

import queue
import threading
import time
from collections.abc import Mapping
from email.message import Message
from email.utils import parsedate_tz
from functools import cache
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.parse import unquote, urljoin
from urllib.request import Request, getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, IncompleteRead, InvalidHeader

import sumfw
from sumfw.toolkit.text import check_size

from .markup import web_link

AT_ONCE = 4
"""The downloads from one host and port."""

_REQUESTS = 12  # For one download, with its redirects and retries.
_HEADERS = {"User-Agent": f"sumfw/{sumfw.__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
# A pooled connection may have been closed. urllib3's own waits and redirects know no deadline.
_RETRY = urllib3.Retry(1, respect_retry_after_header=False)
_turns: dict[tuple[str | None, int], threading.Semaphore] = {}


class TimedOut(sumfw.UserError):
    """The server did not answer in time."""


class Answer(NamedTuple):
    url: str
    headers: Message
    content: bytes

    @property
    def validator(self) -> dict[str, dict[str, str]]:
        """The headers that ask whether this has changed, by the URL for which they hold."""
        asked = {"If-None-Match": self.headers["ETag"]}
        modified, sent = (parsedate_tz(self.headers[name]) for name in ("Last-Modified", "Date"))
        if modified and (not sent or modified < sent):  # It could change again within its second.
            asked["If-Modified-Since"] = self.headers["Last-Modified"]
        return {self.url: {name: value for name, value in asked.items() if value}}


def download(url: str, timeout: float, validator: Mapping[str, Mapping[str, str]]) -> Answer | None:
    """None if an earlier answer's `validator` holds. The wait for a turn is not timed."""
    outcome: queue.SimpleQueue[Answer | Exception | None] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put(_followed(url, time.monotonic() + timeout, validator))
        except Exception as error:
            outcome.put(error.with_traceback(None))  # Its frames hold what was downloaded.

    try:
        with _turn(url):
            # A socket's own time-out starts afresh with every byte, and does not cover DNS.
            threading.Thread(target=work, daemon=True).start()
            result = outcome.get(timeout=timeout)
        if isinstance(result, Exception):
            raise result
    except sumfw.UserError:
        raise
    except (queue.Empty, HTTPError, OSError, ValueError) as error:
        cause = _root(error)
        if isinstance(cause, queue.Empty | TimeoutError):
            raise TimedOut(
                f"timed out after {timeout:g} s; allow more with --set reader.timeout=SECONDS"
            ) from error
        why = getattr(cause, "strerror", None) or cause
        if isinstance(cause, IncompleteRead):
            why = f"the server stopped {cause.expected:,} bytes short"
        raise sumfw.UserError(f"download failed: {why}") from error
    return result


def _turn(url: str) -> threading.Semaphore:
    parts = urllib3.util.parse_url(url)
    server = parts.host, parts.port or (443 if parts.scheme == "https" else 80)
    return _turns.setdefault(server, threading.Semaphore(AT_ONCE))


def _root(error: BaseException) -> BaseException:
    """What urllib3 wrapped, which says more in fewer words."""
    return _root(error.__cause__) if isinstance(error, HTTPError) and error.__cause__ else error


def _followed(
    url: str, deadline: float, validator: Mapping[str, Mapping[str, str]]
) -> Answer | None:
    cookies = CookieJar()  # Some sites set one, and redirect until it comes back.
    for _ in range(_REQUESTS):
        url = _as_sent(url)
        request = Request(url, headers={**_HEADERS, **validator.get(url, {})})
        cookies.add_cookie_header(request)
        with _pools(_proxy(request)).urlopen(
            "GET",
            url,
            headers=dict(request.header_items()),
            timeout=_left(deadline),
            retries=_RETRY,
            redirect=False,
            preload_content=False,
        ) as response:
            cookies.extract_cookies(response, request)  # type: ignore[arg-type]
            if response.status == 304 and validator.get(url):
                return None
            if 200 <= response.status < 300:
                return _answer(url, response, deadline)
        refusal = f"the server answered {response.status} {response.reason or ''}".strip()
        if target := response.get_redirect_location():
            url = urljoin(url, target.encode("latin-1").decode(errors="surrogateescape"))
        elif (wait := _wait(response)) is None:
            break
        elif wait < _left(deadline):
            time.sleep(wait)
        else:
            raise sumfw.UserError(f"{refusal}, and asks to wait {wait:,.0f} s")
    raise sumfw.UserError(refusal)


def _as_sent(url: str) -> str:
    """`url` with spaces and letters beyond ASCII escaped."""
    if not web_link(url):
        raise sumfw.UserError(f"redirected to {url}, which is not http or https")
    parts = urllib3.util.parse_url(url)
    if parts.auth:
        raise sumfw.UserError("a URL with a user name is not supported; download the file first")
    return parts.url


def _proxy(request: Request) -> str | None:
    return None if proxy_bypass(request.host) else getproxies().get(request.type)


@cache
def _pools(proxy: str | None) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager(maxsize=AT_ONCE)
    parts = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=parts.auth and unquote(parts.auth))
    return urllib3.ProxyManager(parts._replace(auth=None).url, proxy_headers=login, maxsize=AT_ONCE)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _wait(response: urllib3.BaseHTTPResponse) -> float | None:
    """The seconds after which a busy server asks to be tried again."""
    try:
        return _RETRY.get_retry_after(response) if response.status in (429, 503) else None
    except InvalidHeader:
        return None


def _answer(url: str, response: urllib3.BaseHTTPResponse, deadline: float) -> Answer:
    coding = response.headers.get("Content-Encoding", "").lower()
    if coding in ("br", "compress", "zstd") and coding not in response.CONTENT_DECODERS:
        raise sumfw.UserError(f"the server sent {coding!r} compression, which was not asked for")
    check_size(response.length_remaining or 0)
    content = bytearray()
    while chunk := response.read1(1 << 20, decode_content=True):  # A megabyte, once unpacked.
        content += chunk
        check_size(len(content))
        _left(deadline)
    headers = Message()
    for name, value in response.headers.items():
        headers[name] = value
    return Answer(url, headers, bytes(content))
