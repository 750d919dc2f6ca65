"""A document as a bag of terms: how much it dwells on a word, and how like others it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import chain, pairwise

import attrs

import sumfw
from sumfw.toolkit.words import make_sentence

MENTIONS, RECURRING = 3, 0.15
"""A document dwells on a word that is in this many of its sentences, and in this share of them."""


@attrs.frozen(eq=False)
class Article:
    sentences: Sequence[sumfw.Sentence]
    terms: Sequence[Sequence[str]]
    """Those of each sentence."""
    opening: frozenset[str]
    """The terms of its title and first sentence, which say what it is about."""
    counts: Counter[str]

    def stress_on(self, forms: Set[str]) -> float:
        """From 0, if it lacks the word, to 1, if it opens with it or dwells on it."""
        if not forms.isdisjoint(self.opening):
            return 1
        mentions = sum(not forms.isdisjoint(terms) for terms in self.terms)
        length = self.sentences[-1].position + 1  # Of a read document, only a part may be here.
        return min(1, mentions / max(MENTIONS, RECURRING * length))


def articles(sentences: Iterable[sumfw.Sentence], language: str) -> list[Article]:
    grouped = defaultdict(list)
    for sentence in sentences:
        grouped[id(sentence.document)].append(sentence)
    return [_article(group, language) for group in grouped.values()]


def _article(sentences: list[sumfw.Sentence], language: str) -> Article:
    document = sentences[0].document
    # The heading that the preprocessor set aside serves as a title.
    heading = document.text[: sentences[0].start] if sentences[0].position == 0 else ""
    title = f"{document.title or ''} {heading}"
    titled = _terms(make_sentence(sumfw.Document(title), 0, len(title), 0, language))
    terms = [_terms(sentence) for sentence in sentences]
    opening = frozenset((*titled, *(terms[0] if sentences[0].position == 0 else ())))
    return Article(sentences, terms, opening, Counter(chain(titled, *terms)))


def _terms(sentence: sumfw.Sentence) -> Sequence[str]:
    return (*sentence.terms, *unspaced_pairs(sentence))


def unspaced_pairs(sentence: sumfw.Sentence) -> list[str]:
    """Adjacent terms in a script without spaces, where one alone is too common to tell a topic."""
    if sentence.words == sentence.text.count(" ") + 1:
        return []
    pieces = {term for term in sentence.terms if not term.isascii()}
    return [a + b for a, b in pairwise(sentence.stems) if a in pieces and b in pieces]


def likeness(
    candidates: Iterable[Article], examples: Iterable[Article], among: Sequence[Article]
) -> dict[Article, float]:
    """The tf-idf cosine of each candidate with the centroid of `examples`, if there are any."""
    frequency = Counter(chain.from_iterable(article.counts for article in among))

    def vector(article: Article) -> dict[str, float]:
        weights = {
            term: (1 + math.log(count)) * math.log(1 + len(among) / frequency[term])
            for term, count in article.counts.items()
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    centroid: defaultdict[str, float] = defaultdict(float)
    for term, weight in chain.from_iterable(vector(example).items() for example in examples):
        centroid[term] += weight
    if not (length := math.hypot(*centroid.values())):
        return {}
    return {
        article: sum(weight * centroid[term] for term, weight in vector(article).items()) / length
        for article in candidates
    }
