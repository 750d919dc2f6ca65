"""Notice text that pdfium returns garbled, as it does when a font misnames its letters."""

import re
import unicodedata
from collections.abc import Sequence

from .layout import Line

_SAMPLE = 600  # Characters from the middle of a page.
_ENOUGH = 8  # Words.
_BROKEN = re.compile(
    r"""[\ue000-\uf8ff\ufffd\x80-\x9f].*\w | \w.*[\ue000-\uf8ff\ufffd\x80-\x9f]  # Unnamed glyphs.
      | [À-ÿ]{4} | [ÃÐÑ][\x80-\xbf‘-›ŒœŠšŸŽž€]    # Another script's bytes, read as Latin.
      | ^[b-df-hj-np-tv-xz]{4,}$ | ^[B-DF-HJ-NP-TV-XZ]{4,}$                     # No vowel.
      | ^[ךםןףץ][א-ת]                                                           # Backwards.
    """,
    re.VERBOSE,
)


def is_garbled(page: Sequence[Line]) -> bool:
    """Whether over a tenth of the words of `page` cannot be words."""
    text = " ".join(line.text for line in page)
    start = max(0, (len(text) - _SAMPLE) // 2)
    sample = text[start : start + _SAMPLE]
    if sample.count("\ufffd") > len(sample) / 10:  # Even the spaces may be unnamed.
        return True
    words = set(sample.split())
    broken = sum(bool(_BROKEN.search(word)) or _is_cut(word) for word in words)
    return len(words) >= _ENOUGH and broken > max(2, len(words) / 10)


def _is_cut(word: str) -> bool:
    """Whether it opens on a vowel sign, as Indic and Thai words do with a space inside them."""
    return word[0] >= "\u0900" and unicodedata.category(word[0]) in ("Mn", "Mc")
