"""A document as a bag of terms, and how much it dwells on each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise

import attrs

import sumfw
from sumfw.toolkit.words import make_sentence

RECURRING = 0.15
"""A document dwells on a term that is in this share of its sentences, and in two at least."""


@attrs.frozen(eq=False)
class Article:
    sentences: Sequence[sumfw.Sentence]
    terms: Sequence[Sequence[str]]
    """Those of each sentence."""
    opening: frozenset[str]
    """The terms of its title and first sentence, which say what it is about."""
    counts: Counter[str]

    def dwells_on(self, forms: frozenset[str]) -> bool:
        if not forms.isdisjoint(self.opening):
            return True
        mentions = sum(not forms.isdisjoint(terms) for terms in self.terms)
        # Of a read document, only some sentences may be at hand.
        return mentions >= max(2, RECURRING * (self.sentences[-1].position + 1))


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
    if sentence.words == sentence.text.count(" ") + 1:
        return sentence.terms
    return (*sentence.terms, *han_pairs(sentence))


def names(sentences: Iterable[sumfw.Sentence]) -> set[str]:
    """The terms that are capitalised within a sentence, days of the week aside."""
    return {
        stem
        for sentence in sentences
        for token, stem in zip(sentence.tokens[1:], sentence.stems[1:], strict=True)
        if token not in sentence.text and stem in sentence.terms and not stem.endswith("day")
    }


def han_pairs(sentence: sumfw.Sentence) -> list[str]:
    """Each two adjacent Chinese characters: one alone is too common to tell a topic."""
    return [a + b for a, b in pairwise(sentence.tokens) if is_han(a) and is_han(b)]


def is_han(token: str) -> bool:
    return "\u3400" <= token <= "\u9fff"


def likeness(
    candidates: Sequence[Article], examples: Sequence[Article], among: Sequence[Article]
) -> list[float]:
    """The tf-idf cosine of each candidate with the centroid of the other `examples`."""
    frequency = _frequency(among)

    def vector(article: Article) -> dict[str, float]:
        return _unit(
            {
                term: (1 + math.log(count)) * math.log(1 + len(among) / frequency[term])
                for term, count in article.counts.items()
            }
        )

    vectors = {example: vector(example) for example in examples}
    total: defaultdict[str, float] = defaultdict(float)
    for example in vectors.values():
        for term, weight in example.items():
            total[term] += weight
    square = sum(weight**2 for weight in total.values())

    def cosine(candidate: Article) -> float:
        own = candidate in vectors  # Then x, of length 1, is taken out of the total t.
        x = vectors[candidate] if own else vector(candidate)
        product = sum(weight * total.get(term, 0) for term, weight in x.items())
        rest = square - own * (2 * product - 1)  # |t - x|² = |t|² - 2 t·x + 1
        return (product - own) / math.sqrt(rest) if len(vectors) > own else 0

    return [cosine(candidate) for candidate in candidates]


def vocabulary(examples: Sequence[Article], among: Sequence[Article]) -> set[str]:
    """The terms that several `examples` use, and no more other documents than that."""
    inside, everywhere = _frequency(examples), _frequency(among)
    return {term for term, count in inside.items() if count >= max(2, everywhere[term] / 2)}


def _frequency(articles: Iterable[Article]) -> Counter[str]:
    return Counter(chain.from_iterable(article.counts for article in articles))


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()}
