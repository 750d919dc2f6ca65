"""What a query asks for: its words, how telling each is, and the forms that they take."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice

import attrs

import sumfw

from .articles import Article, han_pairs, is_han

ENOUGH = 0.6
"""The share of the query's weight that a document must dwell on,"""
PLENTY = 16
"""or for a long query this weight, which is two or three words'."""
NAME_WEIGHT = 7
"""Any other word weighs its stem's length: with no corpus to count in, long means rare."""

_SAMPLE = 20  # The uses of a word that show how it is spelt.
_DEMONYMS = ("n", "an", "ian", "i", "es")
_HEBREW_PREFIXES = "ה ב ל ו מ ש כ וה וב ול שה שב מה"


@attrs.frozen
class Word:
    forms: frozenset[str]
    weight: int
    is_name: bool


@attrs.frozen
class Topic:
    words: tuple[Word, ...]

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(chain.from_iterable(word.forms for word in self.words))

    @cached_property
    def needed(self) -> float:
        return min(ENOUGH * _weight(self.words), PLENTY)

    def is_touched_by(self, terms: Sequence[str]) -> bool:
        """Whether a sentence holds half of what a document needs."""
        if self.forms.isdisjoint(terms):
            return False
        return _weight(self._among(self.forms.intersection(terms))) >= self.needed / 2

    def is_named_in(self, article: Article) -> bool:
        """Whether it has one of the query's names: an earthquake elsewhere is another story."""
        has_names = any(word.is_name for word in self.words)
        return not has_names or any(word.is_name for word in self._among(article.counts))

    def is_mentioned_in(self, article: Article) -> bool:
        """Whether it has enough of the query, and not just the names: London has other news."""
        found = self._among(article.counts)
        return _weight(found) >= self.needed and _kinds(found) == _kinds(self.words)

    def is_subject_of(self, article: Article) -> bool:
        """Whether it dwells on enough of the query, or has all of it and dwells on each kind."""
        if not self.is_mentioned_in(article):
            return False
        dwelt_on = [word for word in self.words if article.dwells_on(word.forms)]
        has_all = len(self._among(article.counts)) == len(self.words) > 1
        return _weight(dwelt_on) >= self.needed or (
            has_all and bool(dwelt_on) and _kinds(dwelt_on) == _kinds(self.words)
        )

    def _among(self, terms: Container[str]) -> list[Word]:
        return [word for word in self.words if any(form in terms for form in word.forms)]


def topic_of(query: sumfw.Sentence, articles: Sequence[Article]) -> Topic:
    pairs = _chinese_words(han_pairs(query), articles)
    terms = dict.fromkeys(t for t in query.terms if not (pairs and is_han(t)))
    names = {term for term in terms if _is_name(term, query, articles)}
    initials = _initials(query, names)
    words = [
        Word(frozenset({*_name_forms(term), initials.get(term, term)}), NAME_WEIGHT, True)
        if term in names
        else Word(frozenset(_forms(term)), len(term), False)
        for term in (*terms, *pairs)
    ]
    return Topic(tuple(words))


def spellings(term: str, articles: Iterable[Article]) -> list[str]:
    """How a few uses of `term` are written, where they do not open a sentence."""
    sentences = (s for a in articles if term in a.counts for s in a.sentences)
    uses = (s for s in sentences if term in s.terms and s.stems[0] != term)
    return [_spelling(term, sentence) for sentence in islice(uses, _SAMPLE)]


def _spelling(term: str, sentence: sumfw.Sentence) -> str:
    token = sentence.tokens[sentence.stems.index(term)]
    found = re.search(rf"\b{re.escape(token)}\b", sentence.text.replace(".", ""), re.IGNORECASE)
    return found[0] if found else token


def _is_name(term: str, query: sumfw.Sentence, articles: Sequence[Article]) -> bool:
    """Whether the texts, or failing them the query, nearly always give `term` a capital."""
    written = spellings(term, articles) or [_spelling(term, query)]
    return sum(word != word.lower() for word in written) > 0.8 * len(written)


def _initials(query: sumfw.Sentence, names: set[str]) -> dict[str, str]:
    """For each word of a longer name, that name's initials: EU for the European Union."""
    runs = [list(run) for named, run in groupby(query.terms, names.__contains__) if named]
    return {term: "".join(t[0] for t in run) for run in runs if len(run) > 1 for term in run}


def _name_forms(term: str) -> Iterator[str]:
    """A stemmer leaves Iran and Iranian apart."""
    yield term
    if len(term) > 3:
        yield from (term + ending for ending in _DEMONYMS)
        yield from (
            term.removesuffix(ending) for ending in _DEMONYMS if len(term) > len(ending) + 3
        )


def _forms(term: str) -> Iterator[str]:
    """Hebrew has no stemmer, and joins its article and prepositions to the word."""
    yield term
    if "א" <= term[0] <= "ת" and len(term) > 2:
        for bare in (term, term.removeprefix("ה")):
            yield from (prefix + bare for prefix in ("", *_HEBREW_PREFIXES.split()))


def _chinese_words(pairs: list[str], articles: Sequence[Article]) -> list[str]:
    """`pairs` without those that only span the gap between two words."""
    seen = [False, *(any(pair in article.counts for article in articles) for pair in pairs), False]
    return [p for i, p in enumerate(pairs, 1) if seen[i] or not (seen[i - 1] and seen[i + 1])]


def _kinds(words: Iterable[Word]) -> set[bool]:
    return {word.is_name for word in words if word.weight > 2}


def _weight(words: Iterable[Word]) -> int:
    return sum(word.weight for word in words)
