"""Keep the secrets of sources out of everything that is written.

A URL is used whole to download and to tell sources apart. `keep_private` notes its secrets for the
rest of the process, and every message and result passes through this module on its way out.
"""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from urllib.parse import quote, quote_plus, unquote

from .urls import URL, Parameter, is_plain, is_random, keys_in, parameters_in

_LOGIN_IN_TEXT = re.compile(r"(?<=://)[^\s/?#]+(?=@)")
_PARAMETER_IN_TEXT = re.compile(r"(?<=[?&;#])[\w.%\[\]-]+=([^\s&;#\"'<>]*[^\s&;#\"'<>.,:)])")

_SHORTEST = 6  # A shorter value would be found in other text by chance.
_HIDDEN = "hidden="


class _Known:
    """What was noted so far. The sets are frozen, so that any thread may read them."""

    lock = threading.Lock()
    names: dict[str, str] = {}  # noqa: RUF012
    """The public name of each source."""
    renamed: frozenset[str] = frozenset()
    """The sources that differ from their public names."""
    parameters: frozenset[str] = frozenset()
    """Each secret NAME=VALUE."""
    values: frozenset[str] = frozenset()
    """What is hidden in links, ids and messages."""
    keys: frozenset[str] = frozenset()
    """The values that can only be secrets, which are hidden in a document's text too."""


def keep_secret(value: str) -> None:
    """Hide `value`, such as the key in a header, in all that this process writes from now on.

    A value of under six characters is not hidden, since it would match ordinary words.

    >>> keep_secret("k3y-of-the-door")
    >>> public("sent k3y-of-the-door")
    'sent ***************'
    """
    with _Known.lock:
        _Known.renamed -= {value}  # If it is a URL, not even its public name may be shown.
        _Known.values |= _spellings([value])
        _Known.keys |= _spellings([value])


def keep_private(source: str) -> str:
    """Note the secrets in the URL of a source, and return its public name. A path is its own.

    The name ends in a short checksum of what it leaves out, so that two sources keep two names.

    >>> keep_private("https://ann:sesame@port.example/feed?page=2&token=a1b2c3d4")
    'https://port.example/feed?page=2&hidden=f9ece5'
    """
    if source in _Known.names or not (url := URL.fullmatch(source)):
        return _Known.names.get(source, source)
    user, _, password = (url["login"] or "").partition(":")
    parameters = parameters_in(url["query"])
    secrets = [p for p in (*parameters, *parameters_in(url["fragment"][1:])) if p.is_secret]
    secrets = [p for p in secrets if p.name or p in parameters]  # A bare fragment is an anchor.
    in_path = keys_in(url["path"])
    credentials = [password or user, *(p.value for p in secrets if p.is_credential)]
    keys = [each for each in credentials if not unquote(each).isalpha() or not is_plain(each)]
    keys += [p.value for p in secrets if is_random(p.value)]
    values = [*keys, *in_path, *(p.value for p in secrets if not is_plain(p.value))]

    # A checksum would help to guess a password, so none goes into it.
    hidden = [p for p in parameters if not p.is_ordinary]
    summed = [user, *in_path, *(p.spelled for p in hidden if not p.is_password)]
    checksum = sha256(ascii(summed).encode()).hexdigest()[:6]
    query = [p.spelled for p in parameters if p.is_ordinary]
    path = _any_of(frozenset(in_path)).sub("...", url["path"])
    name = f"{url['scheme']}{url['host']}{path}?{'&'.join([*query, _HIDDEN + checksum])}"
    is_public = not (url["login"] or hidden or in_path or secrets)
    if is_public or re.search(rf"[?&]{_HIDDEN}[0-9a-f]{{6}}$", source):
        return _Known.names.setdefault(source, source)

    with _Known.lock:
        _Known.names |= {source: name, name: name}
        _Known.renamed |= {source}
        _Known.parameters |= {p.decoded for p in secrets}
        _Known.values |= _spellings(values)
        _Known.keys |= _spellings(keys)
    return name


def public(text: str) -> str:
    """A message or an id, with each source under its public name and no other secret left."""
    return _starred(_any_of(_Known.renamed).sub(lambda source: _Known.names[source[0]], text))


def masked(text: str) -> str:
    """A document's words, with a star for each character of a known secret, so offsets hold."""

    def in_link(link: re.Match[str]) -> str:
        is_known = _holds_secret(link[0]) or _any_of(_Known.parameters).search(link[0])
        return _starred(link[0]) if is_known else link[0]

    text = re.sub(r"://\S+", in_link, text) if _Known.renamed else text
    return _any_of(_Known.keys).sub(_stars, text)


def public_place(id: str, url: str | None) -> tuple[str, str | None]:
    """The id and the link of a document, as they may be written."""
    if id not in _Known.names or url is None:
        link = url and _link(url, is_source=url in _Known.names)
        return link if link and id == url else public(id), link
    if (own := _link(id, is_source=True)) != id:
        return public(id), own  # Not `url`: a redirect may have traded the secret for another.
    return id, _link(url, is_source=True)


def _link(link: str, is_source: bool) -> str | None:
    """`link` without its login and secret parameters. None if a secret is in the rest of it.

    The last part of the path of a page that is itself a source names that page, however random.
    """
    if not (url := URL.fullmatch(link)):
        return public(link)
    if _holds_secret(url["path"].rstrip("/").rpartition("/")[0] if is_source else url["path"]):
        return None
    parameters = parameters_in(url["query"])
    kept = [p.spelled for p in parameters if not _must_go(p)]
    query = "&".join(kept) if len(kept) < len(parameters) else url["query"] or ""
    fragment = url["fragment"] if public(url["fragment"]) == url["fragment"] else ""
    return f"{url['scheme']}{url['host']}{url['path']}{'?' * bool(query)}{query}{fragment}"


def _must_go(parameter: Parameter) -> bool:
    """Whether a parameter is to be hidden in any link."""
    is_noted = parameter.decoded in _Known.parameters
    return is_noted or parameter.is_surely_credential or _holds_secret(parameter.spelled)


def _spellings(values: Iterable[str]) -> set[str]:
    """Each value as it is, and as another link may escape it."""
    plain = {spelling for value in values for spelling in (value, unquote(value))}
    long = {value for value in plain if len(value) >= _SHORTEST}
    return long | {escape(v, "", errors="replace") for v in long for escape in (quote, quote_plus)}


def _holds_secret(text: str) -> bool:
    return bool(_any_of(_Known.values).search(text))


@lru_cache(maxsize=16)
def _any_of(texts: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or r"\A(?!)")


def _starred(text: str) -> str:
    text = _LOGIN_IN_TEXT.sub(_stars, _any_of(_Known.values).sub(_stars, text))
    return _PARAMETER_IN_TEXT.sub(_starred_if_secret, text)


def _stars(found: re.Match[str]) -> str:
    return "*" * len(found[0])


def _starred_if_secret(found: re.Match[str]) -> str:
    if not _must_go(Parameter.of(found[0])):
        return found[0]
    return found[0].removesuffix(found[1]) + "*" * len(found[1])
