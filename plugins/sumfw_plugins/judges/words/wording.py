"""A sentence as words with roles, in which all spellings of a number are one."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sumfw.toolkit.words import ATTRIBUTIONS, stemmer, stop_words, tokenize

from . import lexicon

FIGURES = {"number", "day", "month"}
CONTENT = {"term", "name", *FIGURES}
MOODS = {"not", "maybe", "if", "will", "must"}
SHORT_LINE = 12  # Words. A counter in a longer sentence is what the sentence tells.

_ROLES = {word: role for role, words in lexicon.ENGLISH_ROLES.items() for word in words.split()}
_NUMERAL = re.compile(r"(\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(\.\d{1,9})?(st|nd|rd|th|m|bn)?")
_SUFFIXES = {"m": 10**6, "bn": 10**9}
_PERCENT = re.compile(r" (?:%|per ?cent\b)")
_SIGN = re.compile("[$¢-¥₠-⃀%‰]")
_CLAUSE_END = re.compile(r"[,;:.!?()—，；：、،。]\W*$")


class Word(NamedTuple):
    key: str
    """What it is compared by: a stem, or a number's value."""
    role: str
    """One of `CONTENT` or `MOODS`, or else "said" or "idle"."""
    token: str
    spelling: str
    """As the source has it, with the space before it and the marks around it."""
    unit: str = ""
    """The currency or percent sign of a number."""

    @property
    def ends_clause(self) -> bool:
        return bool(_CLAUSE_END.search(self.spelling))


class Wording(NamedTuple):
    words: list[Word]
    keys: frozenset[str]
    """Those of its content words."""
    language: str
    whole: bool
    """False if a counter was left out."""


def wording(text: str, language: str) -> Wording:
    words: list[Word] = []
    kept = _without_counters(text)
    for chunk in (_PERCENT.sub("%", kept) if "cent" in kept or "%" in kept else kept).split():
        for word in _words(chunk, language):
            if word.role == "number" and words and (whole := _joined(words[-1], word)):
                words[-1] = whole
            else:
                words.append(word)
    for at, word in enumerate(words):
        if word.token in ATTRIBUTIONS and language == "en" and _attributes(words, at):
            words[at] = word._replace(key="say", role="said")
    keys = frozenset([word.key for word in words if word.role in CONTENT])
    return Wording(words, keys, language, kept == text)


def spelt(words: list[Word]) -> str:
    return "".join(word.spelling for word in words).strip(" ,;:.!?()[]\"'“”‘’«»—，。、،")


def _without_counters(text: str) -> str:
    """A post's age and its counters move by themselves."""
    if text.count(" ") > SHORT_LINE:
        return lexicon.AGE.sub("", text) if " ago" in text else text
    rest = lexicon.COUNTER.sub("", text)
    is_counter = rest != text and (lexicon.REACTION.search(text) or len(tokenize(rest)) < 3)
    return lexicon.AGE.sub("", rest if is_counter else text)


def _attributes(words: list[Word], at: int) -> bool:
    """ "Added" and its like only pass a statement on before "that", or in a closing tag."""
    if words[at].token.startswith(("sa", "told", "accord")) or at == len(words) - 1:
        return True
    return words[at + 1].token == "that" or (at > 0 and words[at - 1].ends_clause)


@lru_cache(maxsize=100_000)
def _words(chunk: str, language: str) -> tuple[Word, ...]:
    """The words of a run between spaces."""
    tokens, lower, cuts = tokenize(chunk), chunk.lower(), [0]
    for before, token in pairwise(tokens):
        cuts.append(max(cuts[-1], lower.find(token, cuts[-1] + len(before))))
    spellings = [chunk[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    spellings[0] = f" {spellings[0]}"
    return tuple(_word(*pair, language) for pair in zip(tokens, spellings, strict=False))


def _word(token: str, spelling: str, language: str) -> Word:
    english, capital = language == "en", spelling != spelling.lower()
    if token[0].isdigit() or (english and (token in lexicon.NUMBERS or token in lexicon.SCALES)):
        sign = _SIGN.search(spelling)
        minus = "-" if re.match(r" [-−–]\d", spelling) else ""
        return Word(
            minus + _value(token, language), "number", token, spelling, sign[0] if sign else ""
        )
    if token in lexicon.NEGATIONS.get(language, "").split() or (english and token.endswith("n't")):
        return Word(token, "not", token, spelling)
    if english and (role := "month" if token == "may" and capital else _ROLES.get(token)):
        return Word(token[:3] if role == "month" else token, role, token, spelling)
    if token in stop_words(language):
        return Word(token, "idle", token, spelling)
    key = stemmer(language)(token).casefold()
    if english and not key.isascii():
        key = "".join(c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c))
    return Word(key, "name" if capital else "term", token, spelling)


def _value(token: str, language: str) -> str:
    if not token[0].isdigit():
        return str(lexicon.SCALES.get(token) or lexicon.NUMBERS[token])
    if language not in lexicon.DECIMAL_POINT:
        token = token.translate(str.maketrans(".,", ",."))
    if not (numeral := _NUMERAL.fullmatch(token)):
        return token
    value = Decimal(numeral[1].replace(",", "") + (numeral[2] or ""))
    return f"{(value * _SUFFIXES.get(numeral[3], 1)).normalize():f}"


def _joined(first: Word, second: Word) -> Word | None:
    """The one number that two words make, as in "1.5 million", "forty two" and "12 000"."""
    if first.role != "number" or first.ends_clause or not _NUMERAL.fullmatch(first.key):
        return None
    if not first.key[-1].isdigit() or not second.key.isdecimal():
        return None
    a, b = Decimal(first.key), Decimal(second.key)
    if second.token in lexicon.SCALES:
        value = a - a % b + a % b * b if a > 1000 * b else a * b
    elif second.token.isalpha() and first.token.isalpha() and a and a % 10 ** len(second.key) == 0:
        value = a + b
    elif re.fullmatch(r"\d{1,3} \d{3}", f"{first.token}{second.spelling[:1]}{second.token}"):
        value = a * 1000 + b
    else:
        return None
    spelling, unit = first.spelling + second.spelling, first.unit or second.unit
    return Word(f"{value.normalize():f}", "number", second.token, spelling, unit)
