"""A digest: sort articles into stories, and tell each, those that matter most first.

In the database a story of a digest is a thread, since the whole of what is followed is the story.
"""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import partial
from typing import NamedTuple

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.display import host
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import count_words, first_words
from sumfw.toolkit.words import tokenize

from .rules import MUTED, find_outlet
from .storage.documents import NEW_THREAD, Arrival
from .updating.batch import Batch, gather
from .updating.memory import Draft, Memory
from .updating.more import count_story_words
from .updating.pages import Composer
from .updating.update import find_arrivals, keep_fitting, map_stories, share_limit

MIXED = 3
"""A batch is plainly mixed if it has this many threads, and none holds half of it."""
HEADLINE_WORDS = 12

_LAST = datetime.datetime.max.replace(tzinfo=datetime.UTC)


class _Story(NamedTuple):
    composer: Composer
    """Its `opening` is the first news of the article that gives the story its headline."""
    summary: StorySummary
    """The story as it is told when the digest has room for it."""
    passed_over: str | None
    """Why the story is only counted, if it is."""

    def draft(self) -> Draft:
        return self.composer.draft(self.summary)._replace(passed_over=self.passed_over)


def tell_digest(
    found: Sequence[Arrival], memory: Memory, title: str, progress: bool = False
) -> sumfw.Timeline:
    """Record and return an update for each thread of what is new in `found`."""
    threads = [*_group_into_threads(find_arrivals(found, memory, reprints=True), memory)]
    summarize = partial(_summarize, pipeline=share_limit(memory.pipeline, len(threads)))
    batches = (gather(thread, memory) for thread in threads)
    stories = map_stories(summarize, batches, len(threads), memory, progress)
    counted = [story for story in stories if story.passed_over]
    listed = sorted((story for story in stories if not story.passed_over), key=_weigh, reverse=True)
    if memory.rules.total:
        listed = [*_share_total(listed, memory.rules.total)]
    summaries = tuple(story.summary for story in listed)
    counts = dict(Counter(str(story.passed_over) for story in counted))
    whole = sumfw.Timeline(title, summaries, datetime.date.today(), counts, memory.failures)
    whole = keep_fitting(memory.pipeline, whole)
    fitting = len(whole.summaries)
    listed[fitting:] = [_Story(s.composer, _cut(s.summary), Mark.MORE) for s in listed[fitting:]]
    return attrs.evolve(whole, summaries=tuple(memory.record(map(_Story.draft, listed + counted))))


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


def _group_into_threads(arrivals: Sequence[Arrival], memory: Memory) -> Iterator[list[Arrival]]:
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


def _summarize(
    batch: Batch, pipeline: sumfw.Pipeline, opening: sumfw.Sentence | None = None
) -> _Story:
    """Return a story under the headline of its latest news."""
    context, selector = batch.screen(pipeline), pipeline.selector
    page = Composer(batch, context, pipeline, opening).make_first_page()
    articles = batch.unmuted or [arrival.document for arrival in batch.arrivals]
    news = [*context.eligible] or [s for s in batch.new if s not in batch.muted]
    cited = _find_cited(page, batch)
    if isinstance(selector, sumfw.QueryReader) and selector.reads_query:
        # It has read the sentences, so the headline follows its choice, and not the reverse.
        news = [sentence for sentence in news if sentence.document in cited] or news
    lead = _find_lead_article(articles, news, cited)
    own = (s for s in context.eligible if s.document is (lead or articles[0]))
    opening = next((s for s in own if pipeline.budget.left([s]) >= 0), None)
    composer = Composer(batch, context, pipeline, opening)
    # The text must bear out the headline, and a preferred detail must not stand alone.
    if opening and page.has_news and (batch.preferred or (lead and lead not in cited)):
        cited = _find_cited(page := composer.make_first_page(), batch)

    start = news[0].text if news else "" if batch.muted else articles[0].text
    sections = Counter(article.section for article in articles if article.section)
    summary = attrs.evolve(
        page,
        id=articles[0].id,
        title=lead.title if lead else _make_headline(start),
        documents=tuple(articles),
        outlets=tuple(dict.fromkeys(filter(None, map(find_outlet, articles)))),
        section=max(sections, key=sections.__getitem__, default=None),
        continuing=batch.continues,
        headlines=tuple(article for article in articles if article not in cited),
        previews=(),  # The story's headline stands for all its articles.
    )
    passed_over = _find_reason_to_count(summary) if batch.unmuted else MUTED
    # Its graph and its rankings would stay in memory until the whole digest is done.
    context = attrs.evolve(context, cache={})
    return _Story(attrs.evolve(composer, context=context), summary, passed_over)


def _find_cited(page: StorySummary, batch: Batch) -> set[sumfw.Document]:
    """Return the articles that gave a sentence, themselves or through their whole pages."""
    return {batch.versions.get(document, document) for document in page.sources}


def _find_reason_to_count(story: StorySummary) -> str | None:
    """Return why a story is only counted: all that it could tell is off the topic, or muted."""
    fates = {fate for fate, count in story.tally.items() if count} - {Mark.REPEAT}
    if story.has_news or not fates or fates - {Mark.OFF_TOPIC, MUTED}:
        return None
    return Mark.OFF_TOPIC if Mark.OFF_TOPIC in fates else MUTED


def _weigh(story: _Story) -> tuple[int, ...]:
    """Return how much a story matters. Each entry counts only where those before it tie."""
    batch, context, summary = story.composer.batch, story.composer.context, story.summary
    terms = set(context.query.terms if context.query else ())
    excluded = context.screening.excluded.items()
    off_topic = {sentence.document for sentence, why in excluded if why.kind == Mark.OFF_TOPIC}
    leads = (batch.prefer.are_in(s.document, s.text) for s in batch.new if s.position == 0)
    return (
        bool(summary.has_news or summary.tally[Mark.MORE] or not summary.continuing),
        any(s.document not in off_topic for s in batch.new),  # As a whole, and not in passing.
        summary.has_news or not summary.tally[Mark.MORE],  # Else its selector passed it over.
        any(map(batch.prefer.match_document, batch.unmuted)) or any(leads),
        bool(batch.preferred),
        any(not terms.isdisjoint(sentence.terms) for sentence in batch.new),
        len(summary.outlets),
        len(summary.documents),
    )


def _share_total(stories: Sequence[_Story], total: int) -> Iterator[_Story]:
    """Yield the first stories as they are while the words last, and then one headline each.

    Headlines count against `total`, but for no more than half of it, so that a morning of many
    stories still tells its main ones.
    """
    room = total - min(sum(count_words(s.summary.title or "") for s in stories), total // 2)
    for story in stories:
        summary, opening = story.summary, story.composer.opening
        if count_story_words(summary) <= room:
            room -= count_story_words(summary)
        else:
            # Only the first story is worth a sentence other than its opening.
            is_worth = room and (story is stories[0] or (opening and opening.words <= room))
            summary, room = _shorten(story, room) if is_worth else _cut(summary), 0
        if summary.has_news:  # The titles of its other articles would be words beyond the limit.
            summary = attrs.evolve(summary, headlines=())
        yield story._replace(summary=summary)


def _shorten(story: _Story, words: int) -> StorySummary:
    """Return the story in at most `words`, or as a headline if it cannot be told in so few."""
    composer, pipeline = story.composer, story.composer.pipeline
    page = _summarize(composer.batch, pipeline.replace(words=words), composer.opening).summary
    is_over = pipeline.budget.left(pick.wording for pick in page.sentences) < 0
    if is_over or count_story_words(page) > words or not page.has_news:
        return _cut(story.summary)
    return attrs.evolve(page, pipeline=pipeline.config)


def _cut(story: StorySummary) -> StorySummary:
    """Return the story as a headline alone, so that all of it waits."""
    more = story.tally[Mark.MORE] + story.tally[Mark.SHOWN]
    return attrs.evolve(
        story,
        sentences=(),
        removed=None,
        omitted=(),
        headlines=story.documents,
        tally={**story.tally, Mark.SHOWN: 0, Mark.MORE: more},
        more_edits=story.more_edits + len(story.removed or ()),
    )


def _find_lead_article(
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


def _make_headline(text: str) -> str:
    """Return the headline of a story whose articles have no title."""
    opening = " ".join(text[:300].split())
    return opening if (start := first_words(opening, HEADLINE_WORDS)) == opening else f"{start} …"


def _has_title(article: sumfw.Document) -> bool:
    """Return whether it has a title that is not just a link or the name of its own host."""
    title = (article.title or "").strip().casefold()
    is_address = re.fullmatch(r"(?:https?://|www\.)\S+", title) or title == host(article.url)
    return bool(title) and not is_address
