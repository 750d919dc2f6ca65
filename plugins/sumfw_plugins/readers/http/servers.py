"""What holds for each server: the secrets that it gets, and how long it asked us to wait.

A wait is kept as a file in sumfw's folder, so that it holds for later runs and for every story.
"""

import time
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from urllib3.util import parse_url

import sumfw
from sumfw.toolkit.reading import split_login
from sumfw.toolkit.writing import locate_home

_LONGEST_WAIT = 86_400  # Seconds. A server's mistake must not silence a source for good.
_ends: dict[Path, float] = {}  # The waits, for a folder that cannot be written to.


class Server(NamedTuple):
    scheme: str | None
    host: str
    port: int


def parse_server(url: str) -> Server:
    parts = parse_url(split_login(url)[0])
    usual_port = 443 if parts.scheme == "https" else 80
    return Server(parts.scheme, parts.host or "", parts.port or usual_port)


def pick_secret_headers(source: sumfw.Source, url: str) -> dict[str, str]:
    """Return the source's login and the user's headers, if they are for the server of `url`."""
    headers = {}
    if (login := split_login(source.name)[1]) and _is_same_server(source.name, url):
        pair = unquote_to_bytes(login if ":" in login else f"{login}:")
        headers["Authorization"] = f"Basic {b64encode(pair).decode()}"
    for named, own in source.headers.items():
        headers |= own if _is_same_server(named, url) else {}
    return headers


def _is_same_server(named: str, url: str) -> bool:
    """Return whether `url` is on the named server, which may have moved from http to https."""
    own, asked = parse_server(named), parse_server(url)
    return asked == own or (own, asked) == (("http", own.host, 80), ("https", own.host, 443))


def record_wait(url: str, seconds: float) -> None:
    path = _locate_wait(url)
    _ends[path] = time.time() + min(seconds, _LONGEST_WAIT)
    with suppress(OSError):
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        path.write_text(str(_ends[path]), "ascii")


def get_remaining_wait(url: str) -> float:
    """Return the seconds until the server of `url` may be asked again."""
    path = _locate_wait(url)
    end = _ends.get(path, 0)
    with suppress(OSError, ValueError):
        end = max(end, float(path.read_text("ascii")))
    return max(0, end - time.time())


def _locate_wait(url: str) -> Path:
    name = sha256(ascii(tuple(parse_server(url))).encode()).hexdigest()[:16]
    return locate_home() / "waits" / name
