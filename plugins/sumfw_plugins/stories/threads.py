"""A digest: the articles of a mixed stream, sorted into stories that each get an update.

In this package a story of a digest is a thread, since the whole of what is followed is the story.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import attrs

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.text import first_words
from sumfw.toolkit.words import tokenize

from .batch import Batch
from .documents import NEW_THREAD, Arrival
from .history import History
from .identity import unseen
from .transaction import StoryTransaction
from .updates import first_page

SHORT = {"words": 50}
"""A digest's own default."""
MIXED = 3
"""A batch is plainly mixed if it has this many threads, and none holds half of it."""

Thread = list[Arrival]


def digest_of(
    found: Iterable[Arrival],
    transaction: StoryTransaction,
    history: History,
    watched: Callable[[list[Thread]], Iterable[Thread]] = iter,
) -> list[sumfw.Summary]:
    """An update for each thread of what is new in `found`, recorded. More outlets come first."""
    arrivals = unseen(found, history.stored, reprints=True)
    if not arrivals:
        return []
    history.refresh()
    threads = sorted(_threads(arrivals, history), key=_weight, reverse=True)
    # All are summarized before any is recorded: the reader may see little of each, so none
    # counts as read for the others.
    batches = [(batch := Batch.of(each, history), _summary(batch)) for each in watched(threads)]
    first = None
    for batch, summary in batches:
        update = transaction.record(summary, history.stored, batch.arrivals)
        transaction.join(update, first := first or update)
        history.add(batch.arrivals, batch.to_remember)
    return [summary for _, summary in batches]


def count_if_mixed(documents: Sequence[sumfw.Document], pipeline: sumfw.Pipeline) -> int:
    """The number of threads among the first documents, if they are plainly mixed; else 0."""
    sample = documents[:100]
    if len(sample) <= MIXED or pipeline.query:
        return 0
    try:
        sizes = Counter(pipeline.group(sample, [], pipeline.languages(sample)[0])).values()
    except sumfw.UserError:  # No grouper is installed, and none was asked for.
        return 0
    return len(sizes) if len(sizes) >= MIXED and 2 * max(sizes) < len(sample) else 0


def _threads(arrivals: Sequence[Arrival], history: History) -> Iterator[Thread]:
    pipeline, stored = history.pipeline, history.stored
    by_language = defaultdict(list)
    languages = pipeline.languages([arrival.document for arrival in arrivals])
    for arrival, language in zip(arrivals, languages, strict=True):
        by_language[language].append(arrival._replace(language=language))
    for language, own in by_language.items():
        known = stored.recent_threads(language)
        numbers, threads = [*known], defaultdict(list)
        labels = pipeline.group([each.document for each in own], [*known.values()], language)
        for arrival, label in zip(own, labels, strict=True):
            thread = numbers[label] if label < len(numbers) else NEW_THREAD
            thread = stored.thread_of(arrival.previous) if arrival.previous else thread
            threads[thread or -label].append(arrival._replace(thread=thread))
        yield from threads.values()


def _summary(batch: Batch) -> sumfw.Summary:
    summary = first_page(batch)
    documents = tuple(arrival.document for arrival in batch.arrivals)
    cited = {id(pick.document) for pick in summary.sentences}
    return attrs.evolve(
        summary,
        id=documents[0].id,
        title=_headline(documents),
        documents=documents,
        outlets=_outlets(batch.arrivals),
        continuing=batch.arrivals[0].thread != NEW_THREAD,
        headlines=tuple(
            document
            for document, version in zip(documents, batch.versions, strict=True)
            if id(version or document) not in cited
        ),
        glimpses=(),  # The story's headline stands for all its articles.
    )


def _weight(thread: Thread) -> tuple[int, int]:
    return len(_outlets(thread)), len(thread)


def _outlets(thread: Iterable[Arrival]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_outlet(each.document) for each in thread))))


def _outlet(document: sumfw.Document) -> str | None:
    """The host of its link, or the domain of a mail's Message-ID, or the table that it is in."""
    found = re.fullmatch(r"<?[^@\s/]+@([\w.-]+)>?|(.+)#\d+", document.id)
    return host(document.url) or (found and (found[1] or found[2]))


def _headline(documents: Sequence[sumfw.Document]) -> str:
    """The title that shares most words with the others. A tie goes to the latest."""
    titled = sorted((d for d in documents if d.title), key=lambda d: str(d.date or ""))
    if not titled:
        opening = " ".join(documents[0].text[:300].split())
        return opening if (start := first_words(opening, 12)) == opening else f"{start} …"
    words = {str(document.title): set(tokenize(str(document.title))) for document in titled[::-1]}
    uses = Counter(word for own in words.values() for word in own)
    return max(words, key=lambda title: sum(uses[word] - 1 for word in words[title]))
