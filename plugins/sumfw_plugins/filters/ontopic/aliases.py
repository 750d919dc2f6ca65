"""Learn from the texts what else a topic is called: COVID for coronavirus, and the reverse."""

from collections import Counter
from collections.abc import Sequence

import attrs

from .articles import Article
from .topic import Topic, spellings

NEAR = 3
"""An alias stands within this many terms of a query word,"""
OFTEN = 0.1
"""in this share of its uses in documents on the topic,"""
PROVEN = 3
"""or this many times, since an alias that has caught on is mostly used alone,"""
LOYAL = 1 / 3
"""and this share of the documents that use it mention the query."""
COINED = 4
"""A shorter acronym, such as UK or NHS, belongs to many stories."""
RARE = 10
"""A stem of this length may be what an acronym stands for."""


def with_aliases(topic: Topic, articles: Sequence[Article]) -> Topic:
    """`topic`, with each alias as a form of its common words; its names must still be there."""
    replaced = [word for word in topic.words if not word.is_name and word.weight > 2] or topic.words
    anchors = Topic(tuple(replaced)).forms
    mentioning = [article for article in articles if topic.is_mentioned_in(article)]
    about = [article for article in mentioning if topic.is_subject_of(article)]
    beside = _neighbours(about, anchors)
    asks_acronym = any(_is_acronym(form, mentioning) for form in anchors)

    def is_alias(term: str) -> bool:
        using = [article for article in articles if term in article.counts]
        return (
            beside[term] >= min(PROVEN, OFTEN * sum(article.counts[term] for article in about))
            and sum(term in article.counts for article in mentioning) >= LOYAL * len(using)
            and (_is_acronym(term, mentioning) or (asks_acronym and _is_rare(term, mentioning)))
            and any(article.dwells_on(frozenset([term])) for article in using)
        )

    aliases = {term for term in beside.keys() - topic.forms if len(term) > 2 and is_alias(term)}
    return Topic(
        tuple(
            attrs.evolve(word, forms=word.forms | aliases) if word in replaced else word
            for word in topic.words
        )
    )


def _neighbours(articles: Sequence[Article], anchors: frozenset[str]) -> Counter[str]:
    """For each term, the sentences in which it is near one of `anchors`."""
    beside: Counter[str] = Counter()
    for article in articles:
        for terms in article.terms:
            if not anchors.isdisjoint(terms):
                places = [place for place, term in enumerate(terms) if term in anchors]
                beside.update(
                    {t for at in places for t in terms[max(at - NEAR, 0) : at + NEAR + 1]}
                )
    return beside


def _is_acronym(term: str, articles: Sequence[Article]) -> bool:
    written = spellings(term, articles)
    return sum(len(word) >= COINED and word[1:] != word[1:].lower() for word in written) > (
        len(written) / 2
    )


def _is_rare(term: str, articles: Sequence[Article]) -> bool:
    return len(term) >= RARE and any(w.isalpha() and w.islower() for w in spellings(term, articles))
