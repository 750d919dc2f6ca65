"""A sentence as words with roles, in which all spellings of a number are one."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from sumfw import Sentence
from sumfw.toolkit.lexicon import AGE, COUNTER, NUMBERS, REACTION, ROLES, is_negation
from sumfw.toolkit.words import ATTRIBUTIONS, stemmer, stop_words, tokenize

TERMS, FIGURES = {"term", "name"}, {"number", "day", "month"}
CONTENT, MOODS = TERMS | FIGURES, {"not", "maybe", "if", "will", "must"}
SHORT_LINE = 12  # Words. A counter in a longer sentence is what the sentence tells.
SYNONYMS = {  # News words that count as one, under the stem that stands for them.
    "kill": "dead died dying death fatalities toll",
    "injur": "injuries hurt wounded",
    "arrest": "detained",
    "miss": "unaccounted",
    "say": "said told according",
}
OUTCOMES = SYNONYMS.keys() - {"say"}

_NUMBERS = {form: n for word, n in NUMBERS.items() for form in (word, stemmer("en")(word))}
_MEANINGS = {
    stemmer("en")(word): meaning for meaning, words in SYNONYMS.items() for word in words.split()
}
_SIGNS = re.compile("[<>≤≥±+?]")
_CLAUSE_END = re.compile(r"[,;:.!?)—，、،。]\W*$")
_MAY_COUNT = re.compile(r"\d| (?i:ago)")
_NUMERAL = re.compile(r"([1-9]\d{0,2}(?:[.,]\d{3}){1,5}|\d{1,18})([.,]\d{1,9})?(st|nd|rd|th|m|bn)?")


class Word(NamedTuple):
    key: str  # What it is compared by: a stem, or a number's value.
    role: str  # One of CONTENT or MOODS, or else "said", "aux" or "idle".
    token: str
    spelling: str  # As the source has it, with the space before it and the marks around it.
    ends_clause: bool
    unit: str


Words = list[Word]


def plain_terms(sentence: Sentence) -> list[str]:
    """Its terms, with one spelling for each number and for words of one meaning."""
    return [*map(_plain, sentence.terms)]


def numbers(sentence: Sentence) -> frozenset[str]:
    """The numbers among its terms. This is far cheaper than its wording."""
    return _numbers(sentence.terms)


@lru_cache(maxsize=2_000)
def _numbers(terms: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term for term in map(_plain, terms) if term[0].isdigit())


@lru_cache(maxsize=50_000)
def _plain(term: str) -> str:
    return _value(term) if term[0].isdigit() else _NUMBERS.get(term) or _MEANINGS.get(term, term)


def signs(sentence: Sentence) -> list[str]:
    return _SIGNS.findall(sentence.text)


def repeats(new: Sentence, old: Sentence, language: str) -> bool:
    """Whether they have the same words, signs and counters, however their numbers are spelt."""
    a, b = ([(w.key, w.unit) for w in wording(s.text, language)] for s in (new, old))
    has_counters = any(without_counters(s.text) != s.text for s in (new, old))
    return a == b and signs(new) == signs(old) and (new.tokens == old.tokens or not has_counters)


@lru_cache(maxsize=512)
def wording(text: str, language: str) -> list[Word]:
    words: list[Word] = []
    chunks = re.sub(r" (?:%|per ?cent\b)", "%", without_counters(text)).split()
    for word in chain.from_iterable(map(_words, chunks, repeat(language))):
        if not words or (word.role != "number" and word.token != "a"):
            words.append(word)
        elif word.role == "number" and (whole := _joined(words[-1], word)):
            words[-1] = whole
        else:
            words.append(word._replace(role="name") if _is_label(words[-1], word) else word)
    for at, word in enumerate(words if language == "en" else ()):
        # "Added" and its like only pass a statement on before "that", or in a closing tag.
        if word.token in ATTRIBUTIONS and (
            word.key == "say"
            or [w.token for w in words[at + 1 : at + 2]] == ["that"]
            or any(w.ends_clause for w in words[max(0, at - 1 - 5 * word.ends_clause) : at])
        ):
            words[at] = word._replace(key="say", role="said")
    return words


def without_counters(text: str) -> str:
    """A post's age and its counters move by themselves."""
    if text.count(" ") > SHORT_LINE:
        return AGE.sub("", text) if " ago" in text else text
    if not _MAY_COUNT.search(text):
        return text
    rest = COUNTER.sub("", text)
    return AGE.sub("", rest if REACTION.search(text) or len(tokenize(rest)) < 2 else text)


def keys(words: list[Word], roles: set[str]) -> set[str]:
    return {word.key for word in words if word.role in roles}


def differing(old: Words, new: Words) -> tuple[int, Words, Words]:
    """Where two sentences start to differ, and the words of each up to their common ending."""
    a, b = ([(word.key, word.unit) for word in words] for words in (old, new))
    start = Prefix.similarity(a, b)
    middle = slice(start, -Postfix.similarity(a[start:], b[start:]) or None)
    return start, old[middle], new[middle]


def spelt(words: list[Word]) -> str:
    return "".join(w.spelling for w in words).rstrip("-").strip(" ,;:.!?()[]\"'“”‘’«»—，。、،")


@lru_cache(maxsize=2_000)
def _value(token: str) -> str:
    if not (numeral := _NUMERAL.fullmatch(token)):
        return token
    number = Decimal(re.sub("[.,]", "", numeral[1]) + (numeral[2] or "").replace(",", "."))
    return f"{(number * {'m': 10**6, 'bn': 10**9}.get(numeral[3], 1)).normalize():f}"


@lru_cache(maxsize=20_000)
def _words(chunk: str, language: str) -> list[Word]:
    """The words of a run between spaces."""
    tokens, cuts = tokenize(chunk), [0]
    for before, token in pairwise(tokens):
        at = max(cuts[-1], chunk.lower().find(token, cuts[-1] + len(before)))
        cuts.append(at - (chunk[at - 1 : at] == "-" and token < ":" and not before.isascii()))
    spellings = [" " * (not a) + chunk[a:b] for a, b in pairwise([*cuts, len(chunk)])]
    return [_word(*each, language) for each in zip(tokens, spellings, strict=False)]


def _word(token: str, spelling: str, language: str) -> Word:
    english, capital = language == "en", spelling != spelling.lower()
    key, unit = token, "".join(re.findall("[$¢-¥₠-⃀%‰]", spelling))
    if token[0].isdigit() or (english and token in NUMBERS):
        key = "-" * bool(re.match(r" ?[-−–]\d", spelling)) + _value(NUMBERS.get(token, token))
        role = "number"
    elif is_negation(token, language):
        role = "not"
    elif english and token in ROLES:
        role = "month" if token == "may" and capital else ROLES[token]
        key = token[:3] if role == "month" else token
    elif token in stop_words(language):
        role = "idle"
    else:
        key = _plain(stemmer(language)(token).casefold())
        role = "name" if capital and key not in OUTCOMES else "term"
    return Word(key, role, token, spelling, bool(_CLAUSE_END.search(spelling)), unit)


def _is_label(before: Word, word: Word) -> bool:
    """As in "Block A" and "COVID-19"."""
    hyphened = word.role == "number" and before.role == "name" and before.spelling[-1] == "-"
    return not before.ends_clause and (hyphened or (word.token == "a" and "A" in word.spelling))


def _joined(first: Word, second: Word) -> Word | None:
    """The one number that two words make, as in "1.5 million", "forty two", "12 000" and "9:30"."""
    spelling, unit = first.spelling + second.spelling, first.unit or second.unit
    if re.search(r"\d[:-]$", first.spelling) and spelling.count(" ") == 1:
        return second._replace(key=f"{first.key}:{second.key}", spelling=spelling, unit=unit)
    if first.ends_clause or not re.fullmatch(r"\d{1,15}(\.\d+)? \d+", f"{first.key} {second.key}"):
        return None
    a, b = Decimal(first.key), Decimal(second.key)
    if second.token.isalpha() and b >= 100:
        total = a - a % b + a % b * b if a > 1000 * b else a * b
    elif (first.token + second.token).isalpha() and a and a % 10 ** len(second.key) == 0:
        total = a + b
    elif re.fullmatch(r"\d{1,3} \d{3}", first.token + second.spelling[:1] + second.token):
        total = a * 1000 + b
    else:
        return None
    return second._replace(key=f"{total.normalize():f}", spelling=spelling, unit=unit)
