"""Keep the secrets of sources out of everything that is written.

A URL is used whole to download and to tell sources apart. `keep_private` notes its secrets for the
rest of the process, and every message and result passes through this module on its way out.
"""

import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote, unquote_plus

_URL = re.compile(
    r"""(?xs) (?P<scheme> [A-Za-z][A-Za-z0-9+.-]+:// )
    (?: (?P<login> [^/?\#]*
        | [^/?\#:\[]* : (?!\d*(?:[/?\#]|$)) [^@]*  # A password may hold / ? #, but a port is none.
    ) @ )?
    (?P<host> [^/?\#]* ) (?P<path> [^?\#]* ) \?? (?P<query> [^\#]* ) (?P<fragment> .* )"""
)
_LOGIN_IN_TEXT = re.compile(r"(?<=://)[^\s/?#]+(?=@)")
_PARAMETER_IN_TEXT = re.compile(r"(?<=[?&;#])[\w.%\[\]-]+=([^\s&;#\"'<>]*[^\s&;#\"'<>.,:)])")

# The names of parameters. A sure credential is hidden in any link, not only in a source's.
_SURE_CREDENTIAL = re.compile(
    r"(?i)token|secret|passw(?:or)?d|credential|signature|(?:api|access|auth|feed|rss)[_-]?key"
    r"|(?:^|[_-])(?:auth|authorization|jwt|pass|pwd|sig)$|sess(?:ion)?[_-]?id"
)
_CREDENTIAL = re.compile(
    _SURE_CREDENTIAL.pattern + r"|key|auth(?!or)|access|pass|private|code$|^(?:pin|pw|otp)$"
)
_PASSWORD = re.compile(r"(?i)pass|pw|pin")
_SEARCH = re.compile(r"(?i)q|query|search|keywords?|tags?|topic|title|cat(?:egory)?")
_CHOICE = re.compile(r"(?i)id|p|page|feed|format|type|lang|hl|section|view|option|action|sort")

_WORD = re.compile(r"\d{0,12}|[A-Z]?[^\W\d_A-Z]{1,15}|(?:[a-z]{1,4}|[A-Z]{1,4})\d{0,2}")
_RANDOM = 16  # A value of this length that is not made of words is a key.
_SHORTEST = 6  # A shorter value would be found in other text by chance.

# What was noted. These only grow, and are copied to be searched, so threads need no lock.
_names: dict[str, str] = {}  # The public name of each source that has a secret.
_parameters: set[str] = set()  # Each secret NAME=VALUE, decoded.
_values: set[str] = set()  # What is hidden in links, ids and messages.
_keys: set[str] = set()  # The values that can only be secrets, and so are hidden in any text.


class _Parameter(NamedTuple):
    spelled: str
    name: str
    value: str

    @property
    def decoded(self) -> str:
        return f"{self.name}={unquote_plus(self.value)}"


def split_login(url: str) -> tuple[str, str | None]:
    """Return `url` without its "user:password", and that.

    >>> split_login("https://ann:a/b@port.example/@feed")
    ('https://port.example/@feed', 'ann:a/b')
    """
    parts = _URL.fullmatch(url)
    if not parts or parts["login"] is None:
        return url, None
    return parts["scheme"] + url[parts.start("host") :], parts["login"]


def keep_secret(value: str) -> None:
    """Hide `value`, such as the key in a header, in all that this process writes from now on.

    A value of under six characters is not hidden, since it would match ordinary words.
    """
    _values.update(spellings := _list_spellings(value))
    _keys.update(spellings)


def keep_private(source: str) -> str:
    """Note the secrets in the URL of a source, and return its public name. A path is its own.

    The name ends in a short checksum of what it leaves out, so that two sources keep two names.

    >>> keep_private("https://ann:sesame@port.example/feed?page=2&token=a1b2c3d4")
    'https://port.example/feed?page=2&hidden=f9ece5'
    """
    if not (url := _URL.fullmatch(source)) or re.search(r"[?&]hidden=[0-9a-f]{6}$", source):
        return source
    user, _, password = (url["login"] or "").partition(":")
    in_path, query = _find_keys(url["path"]), _parse(url["query"])
    fragment = [p for p in _parse(url["fragment"][1:]) if p.name or _find_keys(p.value)]
    secrets = [*filter(_is_secret, query + fragment)]
    if not (url["login"] or in_path or secrets):
        return source

    # An ordinary word is hidden only after its parameter's name: alone, it could be anyone's.
    _parameters.update(p.decoded for p in secrets)
    for value in *in_path, *(p.value for p in secrets if not _is_plain(p.value)):
        _values.update(_list_spellings(value))
    credentials = [p.value for p in secrets if _CREDENTIAL.search(p.name) or _is_random(p.value)]
    for value in password or user, *credentials:
        if not (unquote(value).isalpha() and _is_plain(value)):
            keep_secret(value)

    # A checksum would help to guess a password, so none goes into it.
    summed = [p.spelled for p in query if p in secrets and not _PASSWORD.search(p.name)]
    checksum = sha256(ascii([user, *in_path, *summed]).encode()).hexdigest()[:6]
    kept = [*(p.spelled for p in query if p not in secrets), f"hidden={checksum}"]
    path = _match_any(frozenset(in_path)).sub("...", url["path"])
    return _names.setdefault(source, f"{url['scheme']}{url['host']}{path}?{'&'.join(kept)}")


def public(text: str) -> str:
    """Return a message or an id with each source under its public name, and no secret left."""
    sources = frozenset(_names) - _keys  # Not even the public name of a secret URL may be shown.
    return _star_secrets(_match_any(sources).sub(lambda url: _names[url[0]], text))


def mask_secrets(text: str) -> str:
    """Return a document's text with a star for each character of a secret, so offsets hold."""

    def star_link(link: re.Match[str]) -> str:
        return _star_secrets(link[0]) if _holds_secret(link[0]) else link[0]

    text = re.sub(r"(?:://|\?)\S+", star_link, text) if _names else text
    return _match_any(frozenset(_keys)).sub(_star, text)


def clean_place(id: str, url: str | None) -> tuple[str, str | None]:
    """Return the id and the link of a document, as they may be written."""
    if url and id in _names:
        return public(id), _clean_link(id)  # A redirect may have traded the secret for another.
    link = url and _clean_link(url)
    return link if link and id == url else public(id), link


def _parse(query: str) -> list[_Parameter]:
    """Return the parameters of a query. One with no = has only a value."""
    found = re.finditer(r"(?=[^&;])(?:([^&;=]*)=)?([^&;]*)", query)
    return [_Parameter(each[0], unquote(each[1] or ""), each[2]) for each in found]


def _is_secret(parameter: _Parameter) -> bool:
    """Return False only if a source's parameter is plainly a search, a choice or a number."""
    _, name, value = parameter
    if _SEARCH.fullmatch(name):
        return False
    if _CREDENTIAL.search(name) or not _is_plain(value):
        return True
    is_number = value.isdecimal() and (len(value) <= 6 or name.lower().endswith("id"))
    return not (is_number or _CHOICE.fullmatch(name))


def _is_plain(value: str) -> bool:
    """Return whether it is only words and numbers, like "Main_Page", "rss2" or "2025-03-04"."""
    return all(_WORD.fullmatch(part) for part in re.split(r"[\W_]+", unquote_plus(value)))


def _is_random(value: str) -> bool:
    is_mixed = re.search(r"\d|[a-z][A-Z]{2}", value)
    return len(value) >= _RANDOM and bool(is_mixed) and not _is_plain(value)


def _find_keys(path: str) -> list[str]:
    """Return the random parts of a path. One with two words in it is a headline, and no key."""
    parts = filter(_is_random, re.findall(r"[A-Za-z0-9_=-]+", path))
    return [p for p in parts if len(re.findall(r"(?<![^_-])[a-z]{3,}(?![^_-])", p)) < 2]


def _list_spellings(value: str) -> set[str]:
    """Return the value as it is, and as another link may escape it."""
    plain = {each for each in (value, unquote(value)) if len(each) >= _SHORTEST}
    return plain | {
        escape(v, "", errors="replace") for v in plain for escape in (quote, quote_plus)
    }


def _clean_link(link: str) -> str | None:
    """Return `link` without its login and secret parameters. None if a secret is in its path."""
    if not (url := _URL.fullmatch(link)):
        return public(link)
    if _holds_secret(url["path"]):
        return None
    parameters = _parse(url["query"])
    kept = [p.spelled for p in parameters if not _must_hide(p)]
    query = "&".join(kept) if len(kept) < len(parameters) else url["query"]
    fragment = url["fragment"] if public(url["fragment"]) == url["fragment"] else ""
    return f"{url['scheme']}{url['host']}{url['path']}{query and '?'}{query}{fragment}"


def _must_hide(parameter: _Parameter) -> bool:
    is_credential = _SURE_CREDENTIAL.search(parameter.name)
    return (
        parameter.decoded in _parameters or bool(is_credential) or _holds_secret(parameter.spelled)
    )


def _holds_secret(text: str) -> bool:
    """Return whether a noted secret is in `text`, or in a URL that is escaped within it."""
    found = _PARAMETER_IN_TEXT.finditer(f"{text} {unquote(text)}")
    is_noted = any(_parse(each[0])[0].decoded in _parameters for each in found)
    return is_noted or bool(_match_any(frozenset(_values)).search(text))


def _star_secrets(text: str) -> str:
    def star_value(found: re.Match[str]) -> str:
        is_hidden = _must_hide(_parse(found[0])[0])
        return found[0].removesuffix(found[1]) + "*" * len(found[1]) if is_hidden else found[0]

    text = _match_any(frozenset(_values)).sub(_star, text)
    return _PARAMETER_IN_TEXT.sub(star_value, _LOGIN_IN_TEXT.sub(_star, text))


def _star(found: re.Match[str]) -> str:
    return "*" * len(found[0])


@lru_cache(maxsize=16)
def _match_any(texts: frozenset[str]) -> re.Pattern[str]:
    """Return a pattern that finds any of `texts`, the longest first."""
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or r"\A(?!)")
