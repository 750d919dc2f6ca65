"""The words of a query, each with the forms that it takes in the texts."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import sumfw

from .articles import Article, unspaced_pairs

AFFIX = 3
"""The letters by which two forms of a word may differ."""
NEAR = 3
"""An acronym stands within this many terms of the word that it replaces,"""
LONG = 10
"""and that word has this many letters: with no corpus to count in, long means rare."""

# A shorter one, such as UK or NHS, belongs to many stories.
_ACRONYM = re.compile(r"\b(?:[A-Z]{4,}\b|[A-Z][a-z]{3,}(?=-\d))")  # COVID, or Covid-19.
_JOINS_PREFIXES = re.compile("[\u0590-\u06ff]")  # Hebrew and Arabic.


class Word(NamedTuple):
    forms: set[str]
    """The terms that count as this word."""
    is_name: bool


def words_of(query: sumfw.Sentence, articles: Sequence[Article]) -> list[Word]:
    terms = list(query.terms)
    if pairs := unspaced_pairs(query):
        terms = [*pairs, *filter(str.isascii, terms)]
    terms = [term for term in terms if not term.isdigit()] or terms  # 19 alone is not COVID-19.
    vocabulary = set[str]().union(*(article.counts for article in articles))
    names = dict(_names(query))

    def word(term: str) -> Word:
        akin = {form for form in vocabulary if _are_akin(term, form)}
        return Word({*akin, names.get(term, term), *_aliases(term, articles)}, term in names)

    return [word(term) for term in dict.fromkeys(terms)]


def _are_akin(a: str, b: str) -> bool:
    """A stemmer leaves Iran and Iranian apart, and some languages have none."""
    short, long = (a, b) if len(a) < len(b) else (b, a)
    if short not in long or len(long) - len(short) > AFFIX:
        return False
    if _JOINS_PREFIXES.match(short):
        return len(short) >= AFFIX
    return len(short) > AFFIX and long.startswith(short)


def _names(query: sumfw.Sentence) -> Iterator[tuple[str, str]]:
    """Each word with a capital, and the short form of its name: EU for the European Union."""
    words = zip(query.tokens, query.stems, strict=True)
    for is_name, run in groupby(words, lambda word: word[0] not in query.text):
        stems = [stem for _, stem in run]
        short = "".join(stem[0] for stem in stems) if len(stems) > 1 else stems[0]
        if is_name:
            yield from ((stem, short) for stem in stems)


def _aliases(word: str, articles: Sequence[Article]) -> set[str]:
    """What else the texts call `word`: COVID for coronavirus, and the reverse."""
    found: set[str] = set()
    for sentence in (s for a in articles if word in a.counts for s in a.sentences):
        if word in sentence.terms:
            at = sentence.terms.index(word)
            beside = sentence.terms[max(at - NEAR, 0) : at + NEAR + 1]
            stems = dict(zip(sentence.tokens, sentence.stems, strict=True))
            acronyms = {stems.get(each.lower()) for each in _ACRONYM.findall(sentence.text)}
            if word in acronyms:
                found.update(term for term in beside if len(term) >= LONG)
            elif len(word) >= LONG:
                found.update(term for term in beside if term in acronyms)
    return found
