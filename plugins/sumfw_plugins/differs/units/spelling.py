"""Edits of spelling and punctuation alone. In any doubt, an edit is not one of these."""

import re
from itertools import groupby

from rapidfuzz.distance import OSA, Hamming

from sumfw.toolkit.spelling import frequency, is_english

from .units import Unit

_TYPOGRAPHY = str.maketrans("“”„‘’–—‑", '"""\'\'---', "`")
# The only marks that cannot change a meaning. Others can: "No, refunds", "re-signed".
_IDLE_MARKS = re.compile(
    r"""(?<=[\w)"'])[.;。]$|[,.;](?= (?i:and|but) )|(?<=\b[eE])-(?=[a-z]{4})"""
)
# The capital that opens a sentence or a clause.
_OPENING = re.compile(r"(?:^|(?<=[.;]) )\W?\w(?![A-Z])| (?:And|But) ")
_RARER = 30  # How many times rarer than a word its listed misspelling is.
_SHORTEST = 5  # In a shorter word, any slip gives another word.


def is_respelling(old: Unit, new: Unit, language: str) -> bool:
    """Return whether two units differ only in typography, idle marks and mended words."""
    texts = old.wording, new.wording
    # Outside headings and lines in capitals, case has a meaning: "Polish", a contract's "Services".
    is_caseless = new.kind == "heading" or any(map(str.isupper, texts))
    words = new.wording.replace(",", "").rstrip(".:?!").split()
    is_caseless &= len(words) > 1 and all(map(str.isalpha, words))
    was, now = (_normalize(text.lower() if is_caseless else text).split() for text in texts)
    return len(was) == len(now) and all(
        a == b or (language == "en" and _is_mended(a, b)) for a, b in zip(was, now, strict=True)
    )


def _normalize(text: str) -> str:
    text = _IDLE_MARKS.sub("", text.translate(_TYPOGRAPHY))
    return _OPENING.sub(lambda opening: opening[0].lower(), text).replace("; ", ". ")


def _is_mended(was: str, now: str) -> bool:
    """Return whether a misspelling of one letter was corrected."""
    a, b = (word.strip("()\"',.;:!?") for word in (was, now))
    are_words = all(len(word) >= _SHORTEST and word.isalpha() and word.islower() for word in (a, b))
    if not are_words or OSA.distance(was, now) > 1:
        return False
    # No dictionary has every term, and terms differ at their ends: "async", "bromate", "bromite".
    ending = 3 if Hamming.distance(a, b) == 1 else 1
    if a[0] != b[0] or a[-ending:] != b[-ending:] or not is_english(b):
        return False
    # The dictionary also has rare names and old spellings, so a misspelling may be in it.
    return not is_english(a) or (_sound_alike(a, b) and frequency(b) > _RARER * frequency(a))


def _sound_alike(was: str, now: str) -> bool:
    """Return whether only a double letter differs, and not before an ending, as in "sitting"."""
    single = {"".join(letter for letter, _ in groupby(word)) for word in (was, now)}
    return len(single) == 1 and not was.endswith(("ed", "ing", "er", "s"))
