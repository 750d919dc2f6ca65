"""Sort the articles of a mixed stream into threads, the stories of a digest, and head each."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.text import first_words
from sumfw.toolkit.words import tokenize

from ..storage.documents import NEW_THREAD, Arrival
from ..updating.memory import Memory

MIXED = 3
"""A batch is plainly mixed if it has this many threads, and none holds half of it."""
HEADLINE_WORDS = 12

_LAST = datetime.datetime.max.replace(tzinfo=datetime.UTC)


def count_if_mixed(documents: Sequence[sumfw.Document], pipeline: sumfw.Pipeline) -> int:
    """Return the number of threads among the first documents, if they are plainly mixed; else 0."""
    sample = documents[:100]
    if len(sample) <= MIXED or pipeline.query:
        return 0
    try:
        sizes = Counter(pipeline.group(sample, [], pipeline.languages(sample)[0])).values()
    except sumfw.UserError:  # No grouper is installed, and none was asked for.
        return 0
    return len(sizes) if len(sizes) >= MIXED and 2 * max(sizes) < len(sample) else 0


def group_into_threads(arrivals: Sequence[Arrival], memory: Memory) -> Iterator[list[Arrival]]:
    """Yield the articles of each thread, in order of time. Undated ones come last."""
    pipeline, stored, by_language = memory.pipeline, memory.documents, defaultdict(list)
    languages = pipeline.languages([arrival.document for arrival in arrivals])
    for arrival, language in zip(arrivals, languages, strict=True):
        by_language[language].append(arrival._replace(language=language))
    for language, own in by_language.items():
        known = stored.list_recent_threads(language)
        numbers, threads = [*known], defaultdict(list)
        labels = pipeline.group([each.document for each in own], [*known.values()], language)
        for arrival, label in zip(own, labels, strict=True):
            thread = numbers[label] if label < len(numbers) else NEW_THREAD
            thread = stored.find_thread(arrival.previous) if arrival.previous else thread
            threads[thread or -label].append(arrival._replace(thread=thread))
        for each in threads.values():
            yield sorted(each, key=lambda arrival: arrival.document.instant or _LAST)


def find_lead_article(
    articles: Sequence[sumfw.Document], news: Sequence[sumfw.Sentence], cited: Set[sumfw.Document]
) -> sumfw.Document | None:
    """Return the latest article with a title and any of `news`, since an earlier one may be stale.

    `articles` are in order of time. Of those that are equally late, one that is `cited` wins, and
    then the one whose title shares most words with the other titles.
    """
    if not (titled := [*filter(_has_title, articles)]):
        return None
    has_news = {sentence.document.id for sentence in news}
    fresh = [article for article in titled if article.id in has_news] or titled
    dated = [article for article in fresh if article.date] or fresh
    words = {article.title: set(tokenize(str(article.title))) for article in titled}
    uses = Counter(word for own in words.values() for word in own)
    return max(
        (article for article in reversed(dated) if not article.predates(dated[-1])),
        key=lambda article: (article in cited, sum(uses[w] - 1 for w in words[article.title])),
    )


def make_headline(text: str) -> str:
    """Return the headline of a story whose articles have no title."""
    opening = " ".join(text[:300].split())
    return opening if (start := first_words(opening, HEADLINE_WORDS)) == opening else f"{start} …"


def _has_title(article: sumfw.Document) -> bool:
    """Return whether it has a title that is not just a link or the name of its own host."""
    title = (article.title or "").strip().casefold()
    is_address = re.fullmatch(r"(?:https?://|www\.)\S+", title) or title == host(article.url)
    return bool(title) and not is_address
