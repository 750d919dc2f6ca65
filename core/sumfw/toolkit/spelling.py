"""Whether something is an English word."""

import gzip
import pkgutil
from functools import cache

__all__ = ["is_english"]


def is_english(word: str) -> bool:
    """Whether a dictionary has `word`, in any letter case.

    >>> is_english("Library"), is_english("libary")
    (True, False)
    """
    return word.lower().encode() in _words()


@cache
def _words() -> frozenset[bytes]:
    """The keys of pyspellchecker's list. Its own loader takes five times as long."""
    packed = pkgutil.get_data("spellchecker", "resources/en.json.gz") or b""
    return frozenset(gzip.decompress(packed).split(b'"')[1::2])
