"""The `ontopic` filter."""

from collections.abc import Iterator

import attrs

import sumfw

from .aliases import with_aliases
from .articles import Article, articles, likeness, names, vocabulary
from .topic import Topic, topic_of

OFF_TOPIC = sumfw.Exclusion("off topic", kind="off_topic")

HISTORY = 5000
"""How many of the latest read sentences teach the filter about the topic."""
THROUGHOUT = 1 / 3
"""A document is wholly on topic if this share of its sentences touch the query."""
EXEMPLARY = 1 / 5
"""From this share on, it is an example of the story, with which others are compared."""
SELDOM = 1 / 20
"""Below this share, it does not count as touching the query."""
ALIKE = 0.2
"""A document with this cosine to the examples is part of the story if it touches the query,"""
VERY_ALIKE = 0.3
"""and with this one, even if it does not."""
KINDRED = 0.15
"""This one is enough if it names several people or places, and all are in the examples."""
FAMILIAR = 0.3
"""Elsewhere, a sentence is on topic if this share of its terms are typical of the examples."""


@attrs.frozen
class OnTopic:
    """Pass over documents, and parts of documents, that have nothing to do with the query.

    A document is on topic if it dwells on most of the query's words, or on an acronym that the
    texts use for them, or if it has the words or the cast of the documents that do. If it strays,
    only the passages that touch the query are kept. With no query, nothing is passed over.

    >>> news = ["The river flood closed the bridge.", "The river festival opens in May."]
    >>> sumfw.summarize(news, query="river flood", filters=["ontopic"]).text
    'The river flood closed the bridge.'

    The time is linear in the new text, and does not grow with a long history.
    """

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        if context.query is None:
            return sumfw.Screening()
        new = articles(context.new, context.language)
        known = articles(context.history[-HISTORY:], context.language) + new
        topic = with_aliases(topic_of(context.query, known), known)
        about = {article for article in known if topic.is_subject_of(article)}
        examples = [a for a in known if a in about and _is_example(topic, a)]
        typical = vocabulary(examples, known)
        leads = names(example.sentences[0] for example in examples)
        known_terms = set().union(*(example.counts for example in examples))

        kept: set[sumfw.Sentence] = set()
        for article, cosine in zip(new, likeness(new, examples, known), strict=True):
            density = _density(topic, article)
            alike = cosine >= (ALIKE if density >= SELDOM else VERY_ALIKE)
            dense = density >= THROUGHOUT or examples == [article]  # None to compare with.
            if (
                (article in about and dense)
                or (alike and _is_same_story(topic, article, leads))
                or (cosine >= KINDRED and _has_same_cast(article, known_terms))
            ):
                kept.update(article.sentences)
            elif article in about:
                kept.update(_passages(topic, article, typical))
        return sumfw.Screening({s: OFF_TOPIC for s in context.new if s not in kept})


def _density(topic: Topic, article: Article) -> float:
    return sum(map(topic.is_touched_by, article.terms)) / (article.sentences[-1].position + 1)


def _is_example(topic: Topic, article: Article) -> bool:
    again = sum(map(topic.is_touched_by, article.terms)) > 1
    return _density(topic, article) >= (EXEMPLARY if again else THROUGHOUT)


def _is_same_story(topic: Topic, article: Article, leads: set[str]) -> bool:
    """Two earthquakes are told in like words, but with other names."""
    own = names(article.sentences[:1])
    return topic.is_named_in(article) or len(own & leads) > len(own) / 2


def _has_same_cast(article: Article, known_terms: set[str]) -> bool:
    """The report that a strike is over need not say "strike", but it brings in nobody new."""
    cast = names(article.sentences)
    return len(cast) > 3 and cast <= known_terms


def _passages(topic: Topic, article: Article, typical: set[str]) -> Iterator[sumfw.Sentence]:
    """The sentences that touch the topic, themselves or by their title, or use its words."""
    for sentence, terms in zip(article.sentences, article.terms, strict=True):
        touches = topic.is_touched_by(terms if sentence.position else [*article.opening])
        if touches or len(typical.intersection(terms)) >= max(2, FAMILIAR * len(terms)):
            yield sentence
