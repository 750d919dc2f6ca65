"""The `ontopic` filter: match each document with the query, and with those that match it well."""

import math
import re
from collections.abc import Iterable, Sequence, Set
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import attrs
import numpy as np

import sumfw
from sumfw import Sentence
from sumfw.toolkit.vectors import Sparse
from sumfw.toolkit.words import make_sentence

OFF_TOPIC = sumfw.Exclusion("off topic", kind=sumfw.Mark.OFF_TOPIC)

HISTORY = 5000  # Only this many of the latest read sentences are used.
PARTIAL_MATCH = 0.5  # A document with more than this is on topic: one word of three is enough.
FULL_COSINE = 0.2  # This similarity to the examples is worth a full match.
MENTIONS, MENTION_SHARE = 3, 0.15  # A word counts fully if it recurs in this many sentences.
AFFIX_LETTERS = 3  # Two forms of a word may differ by this many letters.
ALIAS_DISTANCE = 3  # An acronym stands within this many terms of the word that it replaces.
ACRONYM_LETTERS = 4  # A shorter one, such as UK or NHS, belongs to many stories.
RARE_LETTERS = 10  # With no corpus to count in, a word of this length is taken to be rare.

_JOINS_PREFIXES = re.compile("[\u0590-\u06ff]")  # Hebrew and Arabic.


@attrs.frozen
class OnTopic:
    """Pass over documents, and parts of documents, that have nothing to do with the query.

    A document is on topic if enough of the query's words are in its opening, or recur. Those with
    a full match, read or new, are the story's examples, and similarity to them makes up for a
    lesser match. Of any other document, only the sentences with a full match are kept. Nothing is
    passed over with no query, or with a selector that reads the query itself, as `editor` does.

    >>> news = ["The flood closed the bridge.", "The festival opens in May."]
    >>> sumfw.summarize(news, query="river flood", filters=["ontopic"]).text
    'The flood closed the bridge.'

    The time is linear in the new text, and does not grow with a long history.

    After Rocchio, Relevance feedback in information retrieval, 1971.
    """

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        if context.request or not (context.new and context.query and context.query.terms):
            return sumfw.Screening()
        read = _group_articles(context.history[-HISTORY:], context.language)
        articles = read + _group_articles(context.new, context.language)
        words = _expand_query(context.query, articles)
        full = math.sqrt(len(words))  # A full match is one word of one, or two of four.
        matches = [sum(a.weigh(word.forms) for word in words) / full for a in articles]
        cosines = _compare_with_examples(articles, [match >= 1 for match in matches])
        # A place has other news too, so names alone are not enough if there are examples.
        common = [word for word in words if not word.is_name] if any(cosines) else []
        excluded = {}
        for article, match, cosine in [*zip(articles, matches, cosines, strict=True)][len(read) :]:
            has_only_names = common and not any(article.weigh(word.forms) for word in common)
            if (match > PARTIAL_MATCH and not has_only_names) or match + cosine / FULL_COSINE >= 1:
                continue
            for sentence, terms in article.terms.items():
                if sum(not word.forms.isdisjoint(terms) for word in words) < full:
                    excluded[sentence] = OFF_TOPIC
        return sumfw.Screening(excluded)


class _Article(NamedTuple):
    terms: dict[Sentence, list[str]]
    opening: set[str]
    """The terms of its title and first sentence, which say what it is about."""
    length: int
    """Its number of sentences. Of a read document, only some may be in `terms`."""

    def weigh(self, forms: Set[str]) -> float:
        """Return a word's weight: from 0, if it is absent, to 1, if it opens or recurs."""
        if not forms.isdisjoint(self.opening):
            return 1
        mentions = sum(not forms.isdisjoint(terms) for terms in self.terms.values())
        return min(1, mentions / max(MENTIONS, MENTION_SHARE * self.length))


class _Word(NamedTuple):
    """A word of the query, with the terms that count as it."""

    forms: set[str]
    is_name: bool


def _group_articles(sentences: Iterable[Sentence], language: str) -> list[_Article]:
    """Return an article for each document that the sentences come from."""
    articles = []
    for _, run in groupby(sentences, key=lambda sentence: id(sentence.document)):
        terms = {sentence: [*sentence.terms, *_pair_unspaced_terms(sentence)] for sentence in run}
        first, last = next(iter(terms)), next(reversed(terms))
        # The heading that the preprocessor set aside serves as a title.
        opening = first.document.text[: first.end] if first.position == 0 else ""
        text = f"{first.document.title or ''} {opening}"
        top = make_sentence(sumfw.Document(text), 0, len(text), 0, language)
        opening_terms = {*top.terms, *_pair_unspaced_terms(top), *(terms[first] if opening else ())}
        articles.append(_Article(terms, opening_terms, last.position + 1))
    return articles


def _pair_unspaced_terms(sentence: Sentence) -> list[str]:
    """Return adjacent terms joined, in a script without spaces, where one alone is too common."""
    if sentence.words == sentence.text.count(" ") + 1:
        return []
    pieces = {term for term in sentence.terms if not term.isascii()}
    return [a + b for a, b in pairwise(sentence.stems) if a in pieces and b in pieces]


def _compare_with_examples(articles: Sequence[_Article], is_example: list[bool]) -> list[float]:
    """Return the tf-idf cosine of each article with the examples' centroid; 0 with no examples."""
    counts = Sparse.counting([[*chain(a.opening, *a.terms.values())] for a in articles])
    idf = np.log(1 + len(articles) / np.bincount(counts.indices)[counts.indices])
    x = counts.holding((1 + np.log(counts.data)) * idf).unit()
    centroid = np.bincount(x.indices, x.data * np.array(is_example)[x.rows])
    products = np.bincount(x.rows, x.data * centroid[x.indices], len(articles))
    return list(products / (np.linalg.norm(centroid) or 1))


def _expand_query(query: Sentence, articles: Sequence[_Article]) -> list[_Word]:
    """Return the words of the query, each with the forms that it takes in the articles."""
    terms = list(query.terms)
    if pairs := _pair_unspaced_terms(query):
        terms = [*pairs, *filter(str.isascii, terms)]
    terms = [term for term in terms if not term.isdigit()] or terms  # A number tells no topic.
    vocabulary = set[str]().union(*(a.opening.union(*a.terms.values()) for a in articles))
    initials = _abbreviate_names(query)
    words = []
    for term in dict.fromkeys(terms):
        forms = {form for form in vocabulary if _differ_by_affix(term, form)}
        forms.update(
            *(_find_aliases(term, s) for a in articles for s in a.terms if term in s.terms)
        )
        words.append(_Word({*forms, initials.get(term, term)}, term in initials))
    return words


def _differ_by_affix(a: str, b: str) -> bool:
    """Return whether two stems are one word. A stemmer leaves Iran and Iranian apart."""
    short, long = (a, b) if len(a) < len(b) else (b, a)
    if short not in long or len(long) - len(short) > AFFIX_LETTERS:
        return False
    if _JOINS_PREFIXES.match(short):
        return len(short) >= AFFIX_LETTERS
    return len(short) > AFFIX_LETTERS and long.startswith(short)


def _abbreviate_names(query: Sentence) -> dict[str, str]:
    """Return each stem that had a capital, with its name's initials: EU for European Union."""
    names: dict[str, str] = {}
    words = zip(query.tokens, query.stems, strict=True)
    for has_capital, run in groupby(words, lambda word: word[0] not in query.text):
        if has_capital:
            stems = [stem for _, stem in run]
            short = "".join(stem[0] for stem in stems) if len(stems) > 1 else stems[0]
            names |= dict.fromkeys(stems, short)
    return names


def _find_aliases(word: str, sentence: Sentence) -> set[str]:
    """Return the acronyms that stand beside a rare word, or the rare words beside an acronym.

    News may rename its subject: without this, "coronavirus" loses a quarter of the articles that
    bench_ontopic.py seeks, which say COVID-19.
    """
    at = sentence.terms.index(word)
    beside = sentence.terms[max(at - ALIAS_DISTANCE, 0) : at + ALIAS_DISTANCE + 1]
    acronyms = {
        t
        for t in beside
        if len(t) >= ACRONYM_LETTERS and t.islower() and t.upper() in sentence.text
    }
    rare = {term for term in beside if len(term) >= RARE_LETTERS}
    return rare if word in acronyms else acronyms if word in rare else set()
