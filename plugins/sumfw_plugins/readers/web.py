"""Downloads over HTTP and HTTPS."""

import codecs
import gzip
import http.client
import queue
import threading
import time
import urllib.error
import urllib.request
import zlib
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import quote, urlsplit

import attrs

import sumfw
from sumfw.toolkit.text import check_size

from .kinds import kind_of
from .markup import web_link

_MEDIA_TYPES = {
    "application/atom+xml": "atom",
    "application/feed+json": "json",
    "application/json": "json",
    "application/jsonl": "jsonl",
    "application/pdf": "pdf",
    "application/rss+xml": "rss",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/x-ndjson": "jsonl",
    "application/rdf+xml": "rss",
    "application/xhtml+xml": "html",
    "application/xml": "xml",
    "text/csv": "csv",
    "text/html": "html",
    "text/markdown": "md",
    "text/tab-separated-values": "tsv",
    "text/xml": "xml",
}
_HEADERS = {"User-Agent": f"sumfw/{sumfw.__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
_FAILURES = (OSError, EOFError, ValueError, zlib.error, http.client.HTTPException)


class TimedOut(sumfw.UserError):
    """The server did not answer in time."""


@attrs.frozen
class Web:
    """Download a URL, and hand it to the reader of its format."""

    timeout: float = sumfw.option(
        30.0, "Seconds for a whole download, with its redirects.", minimum=0.01, maximum=86_400
    )

    def read(self, source: sumfw.Source) -> list[sumfw.Source]:
        if source.content or not web_link(source.name):
            raise sumfw.UserError("not a URL; name its format with --set reader.format=NAME")
        # A socket's own time-out starts afresh with every byte, and does not cover DNS.
        outcome: queue.SimpleQueue[sumfw.Source | Exception] = queue.SimpleQueue()

        def download() -> None:
            try:
                outcome.put(_download(source, self.timeout))
            except Exception as error:
                outcome.put(error)

        threading.Thread(target=download, daemon=True).start()
        try:
            result = outcome.get(timeout=self.timeout)
        except queue.Empty:
            result = TimeoutError()
        if isinstance(result, sumfw.Source):
            return [result]
        if isinstance(getattr(result, "reason", result), TimeoutError):
            raise TimedOut(
                f"timed out after {self.timeout:g} s; allow more with --set reader.timeout=SECONDS"
            )
        if isinstance(result, _FAILURES):
            raise sumfw.UserError(_cause(result)) from result
        raise result


def _cause(error: Exception) -> str:
    if isinstance(error, urllib.error.HTTPError):
        error.close()
        return f"the server answered {error.code} {' '.join(str(error.reason).split())}"
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, sumfw.UserError):
        return str(cause)
    return f"download failed: {getattr(cause, 'strerror', None) or cause}"


class _WebRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(
        self, request: urllib.request.Request, body: IO[bytes], *details: Any
    ) -> urllib.request.Request | None:
        body.close()  # Or urllib reads it to its end, however long it is.
        if not web_link(details[-1]):
            raise sumfw.UserError(f"redirected to {details[-1]}, which is not http or https")
        return super().redirect_request(request, body, *details)


def _download(source: sumfw.Source, timeout: float) -> sumfw.Source:
    deadline = time.monotonic() + timeout
    opener = urllib.request.build_opener(_WebRedirects, urllib.request.HTTPCookieProcessor)
    request = urllib.request.Request(_quoted(source.name), headers=_HEADERS)
    with opener.open(request, timeout=timeout) as response:
        check_size(response.length or 0)
        content = _body(response, deadline)
    kind = (
        source.options.get("format")
        or kind_of(content)
        or _MEDIA_TYPES.get(response.headers.get_content_type())
        or _by_suffix(response.url)
    )
    encoding = source.encoding or _declared(response.headers.get_content_charset(), content)
    return attrs.evolve(source, content=content, kind=kind, url=response.url, encoding=encoding)


def _quoted(url: str) -> str:
    """`url` as a browser sends it, with spaces and letters beyond ASCII escaped."""
    parts = urlsplit(url)
    if parts.username:
        raise sumfw.UserError("a URL with a user name is not supported; download the file first")
    path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
    host = parts.netloc.encode("idna").decode()
    return parts._replace(netloc=host, path=path, query=query).geturl()


def _body(response: http.client.HTTPResponse, deadline: float) -> bytes:
    coding = response.headers.get("Content-Encoding", "identity").lower()
    if coding in ("br", "compress", "deflate", "zstd"):
        raise sumfw.UserError(f"the server sent {coding!r} compression, which was not asked for")
    stream = gzip.GzipFile(fileobj=response) if coding.endswith("gzip") else response
    content = bytearray()
    while chunk := stream.read1(1 << 20):
        content += chunk
        check_size(len(content))
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:
        raise EOFError(f"the server stopped {response.length:,} bytes short")
    return bytes(content)


def _by_suffix(url: str) -> str:
    suffix = PurePosixPath(urlsplit(url).path).suffix.lower().removeprefix(".")
    return suffix if suffix in _MEDIA_TYPES.values() else "txt"


def _declared(charset: str | None, content: bytes) -> str | None:
    """The declared charset as browsers take it, unless the content belies it."""
    try:
        name = codecs.lookup(charset or "").name
        name = "cp1252" if name in ("ascii", "iso8859-1") else name
        content.decode(name)
    except (LookupError, ValueError):
        return None
    return None if content.startswith(codecs.BOM_UTF8) else name
