"""The pools of connections that downloads share, and the addresses that they may reach."""

import http.client
import socket
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import unquote
from urllib.request import Request, getproxies, proxy_bypass

import urllib3
from urllib3.util.connection import create_connection

import sumfw
from sumfw.toolkit.reading import split_login

from .servers import parse_server

AT_ONCE = 4
"""The downloads from one host and port."""

_INTERIM = 100  # The most replies such as "103 Early Hints" before the final one.
# IPv6 addresses that lead to the IPv4 address in their last 32 bits.
_WRAPPERS = [*map(ip_network, ["::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96"])]
_NOT_ROUTED = [*map(ip_network, ["64:ff9b:1::/48", "fec0::/10"])]  # Python takes these for global.


def choose_pools(request: Request, origin: str | None, public_only: bool) -> urllib3.PoolManager:
    """Return the pools through which to send a request, to which the URL `origin` has led.

    The internet must not lead to a private network, whose pages could end up published.
    """
    proxy = None if proxy_bypass(request.host) else getproxies().get(request.type)
    if proxy and public_only:
        raise sumfw.UserError("public_only cannot check where a proxy connects; set no_proxy")
    host = parse_server(request.full_url).host
    if origin and not public_only and (start := parse_server(origin).host) != host:
        with suppress(OSError):  # Only a proxy may know the name.
            public_only = all(map(is_public, _look_up(start)))
    if proxy and public_only:
        with suppress(OSError):
            _look_up_public(host)
    return _get_pools(proxy, public_only and not proxy)


def is_public(address: str) -> bool:
    """Return whether an IP address is that of one machine on the internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        is_wrapped = any(ip in network for network in _WRAPPERS)
        ip = IPv4Address(ip.packed[-4:]) if is_wrapped else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not any(ip in each for each in _NOT_ROUTED)


def _look_up(host: str) -> list[str]:
    found = socket.getaddrinfo(host.strip("[]"), None, 0, socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


def _look_up_public(host: str) -> list[str]:
    """Return the IP addresses of `host`, or refuse it if one of them is private."""
    if not all(map(is_public, addresses := _look_up(host))):
        raise sumfw.UserError(
            f"{host} is on a private network; to read it, name it yourself, without public_only"
        )
    return addresses


class _PublicOnly:
    """A mixin that connects to the addresses that it checked: a second look-up could differ."""

    def _new_conn(self: Any) -> socket.socket:
        *others, last = [(address, self.port) for address in _look_up_public(self.host)]
        for address in others:
            with suppress(OSError):
                return create_connection(address, self.timeout)
        return create_connection(last, self.timeout)


class _FinalResponse(http.client.HTTPResponse):
    """http.client skips "100 Continue", but takes any other interim reply for the answer."""

    def begin(self) -> None:
        for _ in range(_INTERIM):
            super().begin()
            if not 102 <= self.status < 200:
                return
            self.headers = None  # type: ignore[assignment]  # Or it would read nothing more.
        raise http.client.HTTPException("the server sent only interim replies")


@cache
def _get_pools(proxy: str | None, public_only: bool) -> urllib3.PoolManager:
    """Return the pools for one route. Checked and unchecked connections never share one."""
    pools = urllib3.PoolManager(maxsize=AT_ONCE)
    if proxy:
        address, login = split_login(proxy if "://" in proxy else f"http://{proxy}")
        headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
        pools = urllib3.ProxyManager(address, proxy_headers=headers, maxsize=AT_ONCE)
    classes = pools.pool_classes_by_scheme.items()
    pools.pool_classes_by_scheme = {name: _adapt_pool(pool, public_only) for name, pool in classes}
    return pools


def _adapt_pool(pool: type[urllib3.HTTPConnectionPool], public_only: bool) -> type:
    """Return a subclass of `pool` that makes our kind of connections."""
    bases = (_PublicOnly, pool.ConnectionCls) if public_only else (pool.ConnectionCls,)
    connection = type("Connection", bases, {"response_class": _FinalResponse})
    return type("Pool", (pool,), {"ConnectionCls": connection})
