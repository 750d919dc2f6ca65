"""Whether something is an English word."""

import gzip
import pkgutil
import re
from functools import cache

__all__ = ["frequency", "is_english"]


def is_english(word: str) -> bool:
    """Whether a dictionary has `word`, in any letter case.

    >>> is_english("Library"), is_english("libary")
    (True, False)
    """
    return word.lower().encode() in _words()


def frequency(word: str) -> int:
    """How often the dictionary's corpus has `word`."""
    found = re.search(b'"%s": ?(\\d+)' % re.escape(word.lower().encode()), _counts())
    return int(found[1]) if found else 0


@cache
def _words() -> frozenset[bytes]:
    return frozenset(_counts().split(b'"')[1::2])


@cache
def _counts() -> bytes:
    """pyspellchecker's list, as JSON. Its own loader takes five times as long."""
    return gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz") or b"")
