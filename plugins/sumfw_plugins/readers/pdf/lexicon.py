"""English words, for when a document's own spelling does not tell where a word ends."""

import gzip
import pkgutil
from functools import cache


def is_english(word: str) -> bool:
    return word.lower().encode() in _words()


@cache
def _words() -> frozenset[bytes]:
    """The keys of pyspellchecker's list. Its own loader takes five times as long."""
    packed = pkgutil.get_data("spellchecker", "resources/en.json.gz") or b""
    return frozenset(gzip.decompress(packed).split(b'"')[1::2])
