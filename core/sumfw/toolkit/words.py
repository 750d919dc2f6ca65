"""Tokens, stems and stop words, so that every component normalises words in the same way."""

import re
from collections.abc import Callable
from functools import cache

from .._model import Document, Sentence


def tokenize(text: str) -> list[str]:
    """The words and numbers of `text`, in lower case."""
    return re.findall(r"\w+", text.lower())


@cache
def stop_words(language: str) -> frozenset[str]:
    """The function words of a language; none if there is no list."""
    return frozenset(
        "a an and are as at be by for from has have in is it of on that the to was were with".split()
    )


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """The function from a token to its stem; the identity if the language has no stemmer."""
    import Stemmer

    return cache(Stemmer.Stemmer("english").stemWord)


def make_sentence(
    document: Document, start: int, end: int, position: int, language: str
) -> Sentence:
    """The sentence at `document.text[start:end]`, analysed."""
    text = " ".join(document.text[start:end].split())
    tokens = tuple(tokenize(text))
    stems = tuple(map(stemmer(language), tokens))
    stop = stop_words(language)
    terms = tuple([stem for token, stem in zip(tokens, stems, strict=True) if token not in stop])
    return Sentence(text, document, start, end, position, tokens, stems, terms)
