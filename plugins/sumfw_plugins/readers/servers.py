"""Which server may be sent a login, and where a link or a redirect may lead."""

import socket
from base64 import b64encode
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from urllib3.util import parse_url

import sumfw
from sumfw.toolkit.reading import split_login


class Server(NamedTuple):
    scheme: str | None
    host: str | None
    port: int


def server_of(url: str) -> Server:
    parts = parse_url(split_login(url)[0])
    return Server(parts.scheme, parts.host, parts.port or (443 if parts.scheme == "https" else 80))


class Login:
    """The user and password of a URL, which are sent to its own server alone."""

    def __init__(self, url: str) -> None:
        self._login, self._server = split_login(url)[1], server_of(url)

    def headers(self, url: str) -> dict[str, str]:
        """Those to send with a request for `url`. A move from http to https keeps the login."""
        own, asked = self._server, server_of(url)
        is_secured = (own, asked) == (("http", own.host, 80), ("https", own.host, 443))
        if not self._login or not (asked == own or is_secured):
            return {}
        pair = unquote_to_bytes(self._login if ":" in self._login else f"{self._login}:")
        return {"Authorization": f"Basic {b64encode(pair).decode()}"}


def check_lead(origin: str, target: str) -> None:
    """Refuse a step from the internet to a private network, whose pages could end up published."""
    start, end = server_of(origin).host, server_of(target).host
    if start != end and False in _are_public(end) and _are_public(start) == {True}:
        raise sumfw.UserError(
            f"{start} leads to {end}, which is on a private network;"
            " to read that URL, name it yourself"
        )


def _are_public(host: str | None) -> set[bool]:
    """For each address of `host`, whether it is on the internet."""
    try:
        found = socket.getaddrinfo((host or "").strip("[]"), None)
    except OSError:  # Only a proxy may know it. Otherwise the download will say so.
        return set()
    return {ip_address(address[0]).is_global for *_, address in found}
