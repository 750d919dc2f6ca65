"""The headline of a story in a digest."""

import re
from collections import Counter
from collections.abc import Sequence

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.text import first_words
from sumfw.toolkit.words import tokenize

_WORDS = 12


def headline(articles: Sequence[sumfw.Document], news: Sequence[sumfw.Sentence]) -> str:
    """The title of the latest article that has any of `news`, since an earlier one may be stale.

    Of articles that are equally late, the one whose title shares most words with the others wins.
    With no title, the headline is the opening of the news.
    """
    titled = [article for article in articles if _has_title(article)]
    if not titled:
        opening = " ".join((news[0].text if news else articles[0].text)[:300].split())
        return opening if (start := first_words(opening, _WORDS)) == opening else f"{start} …"
    has_news = {sentence.document.id for sentence in news}
    fresh = [article for article in titled if article.id in has_news] or titled
    dated = [article for article in fresh if article.date] or fresh
    last = max(dated, key=lambda article: article.instant.timestamp() if article.instant else 0)
    latest = [str(article.title) for article in dated if not article.predates(last)]
    words = {str(article.title): set(tokenize(str(article.title))) for article in titled}
    uses = Counter(word for own in words.values() for word in own)
    return max(latest[::-1], key=lambda title: sum(uses[word] - 1 for word in words[title]))


def _has_title(article: sumfw.Document) -> bool:
    """A link or the name of its own host is no title."""
    title = (article.title or "").strip().casefold()
    is_address = re.fullmatch(r"(?:https?://|www\.)\S+", title) or title == host(article.url)
    return bool(title) and not is_address
