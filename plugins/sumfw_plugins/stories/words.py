"""Match a word that the reader typed with its inflected and accented forms in the text."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from sumfw.toolkit.words import stemmer

Lemmas = frozenset[tuple[str, str]]

# The accents of Latin, Greek and Cyrillic letters, and Arabic's hamza and madda. The marks of
# other scripts, such as India's vowel signs, are parts of their letters.
_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655]")
_SPELLED_OUT = str.maketrans({"æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "\u0131": "i"})
_SINGULARS = {"children": "child", "feet": "foot", "men": "man", "mice": "mouse", "teeth": "tooth"}


@lru_cache(maxsize=2**16)
def remove_accents(word: str) -> str:
    """Return `word` in lower case, as it would be typed on a keyboard with no accents.

    >>> [remove_accents(word) for word in ("Erdoğan", "Łódź", "Tromsø", "Straße", "Αθήνα")]
    ['erdogan', 'lodz', 'tromso', 'strasse', 'αθηνα']
    """
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return "".join(map(_remove_stroke, bare)).translate(_SPELLED_OUT)


@lru_cache(maxsize=2**16)
def find_lemmas_as_typed(token: str, language: str) -> Lemmas:
    """Return the lemmas of every way to type a token of the text.

    English may be typed without accents. In other languages they tell words apart.
    """
    spellings = (token, remove_accents(token)) if language == "en" else (token,)
    return frozenset().union(*(find_lemmas(each, language) for each in spellings))


@lru_cache(maxsize=2**16)
def find_lemmas(token: str, language: str) -> Lemmas:
    """Return the words that `token` may be a form of. Two forms of one word share one of these.

    Each is a stem and what is left without an inflection. The stem alone would join "imports" and
    "important", and what is left would join "cars" and "cares".
    """
    if language == "en":
        token = _SINGULARS.get(token) or re.sub(r"(?<=\w\w)men$", "man", token)
    elif language == "fr":  # A capital often goes without its accent.
        token = re.sub("^é", "e", token)
    stem = stemmer(language)(token)
    if not (endings := _load_endings().get(language)):
        return frozenset([(stem, ""), (token, "")])  # The stem of a plural may be its singular.
    changes = (ending.partition(">") for ending in endings.split())
    bases = [token.removesuffix(old) + new for old, _, new in changes if token.endswith(old)]
    lemmas = {(stem, _simplify(base)) for base in (token, *bases)}
    if language == "en" and token.endswith("s"):  # The stemmer parts "bus" and "buses".
        lemmas.add((re.sub(r"(?<=\w\ws)es$", "", token), ""))
    return frozenset(lemmas)


def _simplify(base: str) -> str:
    """Return `base` without what an ending may change: ban, banned; boom, bomen; Haus, Häuser.

    The accent of its last letter stays, since that makes another word: marche, marché.
    """
    return re.sub(r"(.)\1", r"\1", remove_accents(base[:-1]) + base[-1:].casefold())


def _remove_stroke(letter: str) -> str:
    """Return the plain letter of ø or ł. Unicode does not take them apart, but names it."""
    found = re.match(r"LATIN SMALL LETTER (\w) WITH ", unicodedata.name(letter, ""))
    return found[1].lower() if found else letter


@cache
def _load_endings() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("inflections.toml").read_text("utf-8"))
