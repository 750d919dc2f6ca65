"""The `ontopic` filter."""

from collections.abc import Iterator

import attrs

import sumfw

from .aliases import with_aliases
from .articles import Article, articles, likeness, vocabulary
from .topic import Topic, topic_of

OFF_TOPIC = sumfw.Exclusion("off topic")

HISTORY = 5000
"""How many of the latest read sentences teach the filter about the topic."""
THROUGHOUT = 1 / 3
"""A document is wholly on topic if this share of its sentences touch the query,"""
ALIKE = 0.25
"""or if it has this cosine with the documents that are."""
FAMILIAR = 0.3
"""Elsewhere, a sentence is on topic if this share of its terms are typical of those."""


@attrs.frozen
class OnTopic:
    """Pass over documents, and parts of documents, that have nothing to do with the query.

    A document is on topic if it dwells on most of the query's words, or on an acronym that the
    texts use for them, or if it is much like the documents that do. If it strays, only the
    passages that touch the query are kept. With no query, nothing is passed over.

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
        about = {a: _keeps_to(topic, a) for a in known if topic.is_subject_of(a)}
        examples = [article for article, wholly in about.items() if wholly]
        typical = vocabulary(examples, known)

        kept: set[sumfw.Sentence] = set()
        for article, cosine in zip(new, likeness(new, examples, known), strict=True):
            if about.get(article) or (cosine >= ALIKE and topic.is_named_in(article)):
                kept.update(article.sentences)
            elif article in about:
                kept.update(_passages(topic, article, typical))
        return sumfw.Screening({s: OFF_TOPIC for s in context.new if s not in kept})


def _keeps_to(topic: Topic, article: Article) -> bool:
    touching = sum(map(topic.is_touched_by, article.terms))
    return touching >= THROUGHOUT * (article.sentences[-1].position + 1)


def _passages(topic: Topic, article: Article, typical: set[str]) -> Iterator[sumfw.Sentence]:
    """The sentences that touch the topic, go on from one that does, or use the topic's words."""
    lead_in: set[str] = set()
    for sentence, terms in zip(article.sentences, article.terms, strict=True):
        touches = topic.is_touched_by(terms)
        leads = sentence.position == 0 and topic.is_touched_by([*article.opening])
        familiar = len(typical.intersection(terms)) >= max(2, FAMILIAR * len(terms))
        if touches or leads or familiar or not lead_in.isdisjoint(terms):
            yield sentence
        lead_in = set(terms) if touches else set()
