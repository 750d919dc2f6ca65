"""Tokens, stems and stop words, so that every component normalises words in the same way."""

import threading
from collections.abc import Callable
from functools import cache
from itertools import chain

from .._languages import load_function_words
from .._model import Document, Sentence
from .._text import is_code
from .._text.tokens import Memo, tokenize

__all__ = ["ATTRIBUTIONS", "make_sentence", "stemmer", "stop_words", "tokenize"]


_SAYING = """say says said saying tells told according reports reported states stated announces
    announced adds added notes noted explains explained writes wrote commented remarked declared
    confirms confirmed warns warned insists insisted stresses stressed reveals revealed disclosed"""
ATTRIBUTIONS = frozenset(_SAYING.split())
"""The English verbs that pass a statement on without doubting it."""

_AROUND_WORDS = ".,:;!?()[]\"'`“”‘’"
_LIBRARY_CODE = {"nb": "no", "nn": "no"}
_ALGORITHMS = """ar:arabic ca:catalan cs:czech da:danish de:german el:greek en:english eo:esperanto
    es:spanish et:estonian eu:basque fa:persian fi:finnish fr:french ga:irish hi:hindi hu:hungarian
    hy:armenian id:indonesian it:italian lt:lithuanian ne:nepali nl:dutch no:norwegian pl:polish
    pt:portuguese ro:romanian ru:russian sr:serbian st:sesotho sv:swedish ta:tamil tr:turkish
    yi:yiddish"""
_SNOWBALL = dict(pair.split(":") for pair in _ALGORITHMS.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return the function words of a language, as tokens; none if there is no list."""
    return frozenset(tokenize(load_function_words().get(_LIBRARY_CODE.get(language, language), "")))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Return the function from a token to its stem; the identity if the language has no stemmer."""
    stem = _load_stemmer(language)
    return str if stem is str else Memo(stem).__getitem__


def make_sentence(
    document: Document, start: int, end: int, position: int, language: str
) -> Sentence:
    """Return the sentence at `document.text[start:end]`, analysed."""
    source = document.text[start:end]
    chunks, analyses = source.split(), _remember_analyses(language)
    found: list[str] = []
    for chunk in chunks:
        found += analyses[chunk]
    words = tuple(found)
    tokens, stems, terms = words[::3], words[1::3], tuple(filter(None, words[2::3]))
    text = source.replace("\r\n", "\n") if "\n" in source and is_code(source) else " ".join(chunks)
    return Sentence(text, document, start, end, position, tokens, stems, terms)


def _load_stemmer(language: str) -> Callable[[str], str]:
    import snowballstemmer  # It hands the work to PyStemmer, in C, where that is installed.

    code = _LIBRARY_CODE.get(language, language)
    try:
        snowball = snowballstemmer.stemmer(_SNOWBALL.get(code, code))
    except KeyError:
        return str
    snowball.maxCacheSize = 0  # PyStemmer's own cache is slower than none, behind ours.
    lock = threading.Lock()  # A Snowball stemmer has state.

    def stem(token: str) -> str:
        with lock:
            return snowball.stemWord(token) or token

    return stem


@cache
def _remember_analyses(language: str) -> Memo[str, tuple[str, ...]]:
    """Return, for a chunk of text between spaces, each word's token, stem and term (or "").

    No token crosses a space, and most chunks have been met before, so few are ever analysed.
    """
    find_stem, stop = _load_stemmer(language), stop_words(language)

    def analyse_word(token: str) -> tuple[str, str, str]:
        stem = find_stem(token)
        stem = token if stem == token else stem  # One object, and so one hash to compute.
        return token, stem, "" if token in stop else stem

    def analyse(chunk: str) -> tuple[str, ...]:
        bare = chunk.strip(_AROUND_WORDS)
        if bare.isascii() and bare.isalnum():  # The usual case needs no tokenizer.
            return words[bare.lower()]
        return tuple(chain.from_iterable(map(words.__getitem__, tokenize(chunk))))

    words = Memo(analyse_word)
    return Memo(analyse)
