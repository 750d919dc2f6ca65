"""A sentence as the words that bear on its facts, with one key for all spellings of each."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain, filterfalse, repeat
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from sumfw import Sentence
from sumfw.toolkit.edits import words_of
from sumfw.toolkit.lexicon import MONTHS, NUMBERS, ROLES, is_negation
from sumfw.toolkit.words import ATTRIBUTIONS, stemmer, stop_words, tokenize

# Rewordings put these in and out at will. "Is" and "had" are not here, as they tell another time.
_FILLER_WORDS = """a an the its their of at on that do does did has have been was were
    meanwhile however also"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_SAYING = {"say", "says", "said", "told", "according"}  # "Added" and its like may be actions.
_SYNONYMS = {
    "kill": "dead died dying death fatalities toll",
    "injur": "injuries hurt wounded",
    "say": "said told according",
}
_KEYS = {stemmer("en")(word): key for key, words in _SYNONYMS.items() for word in words.split()}
_KEYS |= {stemmer("en")(word): digits for word, digits in NUMBERS.items()}
_KEYS |= {stemmer("en")(month): month[:3] for month in MONTHS}
_CLAUSE_ENDS = frozenset(",;:.!?)—，、،。")
_CONTRACTION = re.compile(r"n['’]t\b(?<= isn.t|aren.t|hadn.t)")
_PER_CENT = re.compile(r" (?:%|per ?cent\b)")
_PUNCTUATION_AS_SYMBOL = re.compile(r"[%‰#?/]|^\*$|(?<=[A-Z])-$")  # As in a * b, and AA-.
_NUMERAL = re.compile(r"([1-9]\d{0,2}(?:[.,]\d{3}){1,5}|\d{1,18})([.,]\d{1,9})?(st|nd|rd|th|m|bn)?")
_TIME_OR_SCORE = re.compile(r"\d[\d.]*(?:[:/-]\d[\d.]*)+(?:[ap]m)?")


class Word(NamedTuple):
    key: str
    """What it is compared by: a stem, a symbol, or the digits of a number."""
    role: str
    """One of term, name, number, symbol, not, said and function, or a role of the lexicon."""
    token: str
    spelling: str
    """As the source has it, with the space before it."""
    ends_clause: bool = False


Wording = list[Word]


class Statement:
    """A sentence as the judge sees it. Most need only their terms, which are cheap."""

    def __init__(self, sentence: Sentence, language: str) -> None:
        self.sentence, self.language = sentence, language
        self.terms = frozenset(map(_normalise_term, sentence.terms))

    @cached_property
    def figures(self) -> set[str]:
        return {key for key in filterfalse(str.isalpha, self.terms) if key[0].isdigit()}

    @property
    def negates(self) -> bool:
        return any(map(is_negation, self.sentence.tokens, repeat(self.language)))

    @cached_property
    def words(self) -> Wording:
        """Its words and symbols, without fillers such as "the". A whole figure is one word."""
        words: Wording = []
        text = _PER_CENT.sub("%", self.sentence.text).replace("ccording to ", "ccording ")
        text = _CONTRACTION.sub(" not", text)
        for word in chain.from_iterable(map(_parse_piece, words_of(text), repeat(self.language))):
            if word.role == "stop":
                words[-1:] = map(_end_clause, words[-1:])
            elif word.role == "number" and words and (figure := _join_numbers(words[-1], word)):
                words[-1] = figure
            elif words or word.token != "a":  # "A" is a name only within a sentence: "Block A".
                words.append(word)
        return words


def select_keys(words: Wording, *roles: str) -> set[str]:
    """Return the keys of the words that have one of `roles`."""
    return {word.key for word in words if word.role in roles}


def trim_common_ends(old: Wording, new: Wording) -> tuple[Wording, Wording]:
    """Return what is left of each sentence without the beginning and ending that they share."""
    a, b = [word.key for word in old], [word.key for word in new]
    start = Prefix.similarity(a, b)
    middle = slice(start, -Postfix.similarity(a[start:], b[start:]) or None)
    return old[middle], new[middle]


@lru_cache(maxsize=50_000)
def _normalise_term(term: str) -> str:
    """Return the key of a stem: equal numbers share one, and so do a few synonyms."""
    if not (numeral := _NUMERAL.fullmatch(term)):
        return _KEYS.get(term, term)
    # Trailing zeros stay, since version 3.10 is not version 3.1.
    digits = re.sub("[.,]", "", numeral[1]) + (numeral[2] or "").replace(",", ".")
    scale = {"m": 10**6, "bn": 10**9}.get(numeral[3])
    return f"{(Decimal(digits) * scale).normalize():f}" if scale else digits


@lru_cache(maxsize=50_000)
def _parse_piece(piece: str, language: str) -> Wording:
    """Return the symbols and words of one piece from `words_of`, or a stop if it ends a clause."""
    bare = piece.lstrip()
    if _TIME_OR_SCORE.fullmatch(bare):
        return [Word(re.sub("[/-]", ":", bare), "number", bare, piece)]
    marks = [c for c in bare if unicodedata.category(c) in ("Sm", "Sc", "So")]
    words = [Word(m, "symbol", m, "") for m in marks + _PUNCTUATION_AS_SYMBOL.findall(bare)]
    tokens = tokenize(bare)
    parts = [piece] if len(tokens) == 1 else re.findall(r"\s*\W*\w+", piece)
    spellings = parts if len(parts) == len(tokens) else tokens
    for token, spelling in zip(tokens, spellings, strict=True):
        if language != "en" or token not in _FILLERS or spelling.strip() == "A":
            words.append(Word(*_classify(token, spelling, language), token, spelling))
    return words + [Word("", "stop", "", "")] * (bare in _CLAUSE_ENDS)


def _classify(token: str, spelling: str, language: str) -> tuple[str, str]:
    """Return a token's key and role."""
    is_english, has_capital = language == "en", spelling != spelling.lower()
    if token[0].isdigit() or (is_english and token in NUMBERS):
        sign = "-" if re.match(r" ?[-−–]\d", spelling) else ""
        is_decimal = is_english and re.fullmatch(r"\d+\.\d+", token)  # Elsewhere 1.250 may be 1250.
        digits = token if is_decimal else _normalise_term(NUMBERS.get(token, token))
        return sign + digits, "number"
    if is_negation(token, language):
        return "not" if token.endswith("n't") else token, "not"
    if is_english and token in ROLES:
        role = "month" if token == "may" and has_capital else ROLES[token]
        return token[:3] if role == "month" else token, role
    if is_english and token in _SAYING:
        return "say", "said"
    if token in stop_words(language):
        return token, "function"
    key = _normalise_term(stemmer(language)(token).casefold())
    return key, "name" if has_capital and key not in _SYNONYMS else "term"


def _end_clause(word: Word) -> Word:
    """Return `word` as the last of its clause, where a verb such as "added" is one of saying."""
    if word.token in ATTRIBUTIONS:
        return Word("say", "said", word.token, word.spelling, ends_clause=True)
    return Word(*word[:-1], ends_clause=True)


def _join_numbers(first: Word, second: Word) -> Word | None:
    """Return the figure that two words make, as in "1.5 million", "forty two" and "12 000"."""
    if first.ends_clause or not re.fullmatch(r"\d{1,15}(\.\d+)? \d+", f"{first.key} {second.key}"):
        return None
    a, b = Decimal(first.key), Decimal(second.key)
    if second.token.isalpha() and b >= 100:
        total = a - a % b + a % b * b  # In "one thousand two hundred", only the two is multiplied.
    elif (first.token + second.token).isalpha() and a and a % 10 ** len(second.key) == 0:
        total = a + b
    elif re.fullmatch(r"\d{1,3} \d{3}", f"{first.token} {second.token}"):
        total = a * 1000 + b
    else:
        return None
    return second._replace(key=f"{total.normalize():f}", spelling=first.spelling + second.spelling)
