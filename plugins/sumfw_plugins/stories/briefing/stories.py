"""A digest: an update for each story, those that matter most first, under the reader's rules."""

import datetime
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import count_words

from ..storage.documents import Arrival
from ..updating.batch import Batch, gather
from ..updating.memory import Draft, Memory
from ..updating.more import copy_heading, count_story_words
from ..updating.pages import Composer
from ..updating.phrases import find_outlet
from ..updating.update import find_arrivals, keep_fitting, map_stories, share_limit
from .threads import find_lead_article, group_into_threads, make_headline


class _Story(NamedTuple):
    composer: Composer
    """Its `opening` is the first news of the article that gives the story its headline."""
    summary: StorySummary
    """The story as it is told when the digest has room for it."""
    passed_over: Mark | None
    """Why the story is only counted, if it is."""

    def draft(self) -> Draft:
        return self.composer.draft(self.summary)._replace(passed_over=self.passed_over)


def tell_digest(
    found: Sequence[Arrival], memory: Memory, title: str, progress: bool = False
) -> sumfw.Timeline:
    """Record and return an update for each thread of what is new in `found`."""
    threads = [*group_into_threads(find_arrivals(found, memory, reprints=True), memory)]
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


def _summarize(batch: Batch, pipeline: sumfw.Pipeline) -> _Story:
    context, selector = batch.screen(pipeline, {}), pipeline.selector
    composer = Composer(batch, context, pipeline)
    page = composer.make_first_page()
    articles = batch.unmuted or [arrival.document for arrival in batch.arrivals]
    news = [*context.eligible] or [s for s in batch.new if s not in batch.muted]
    cited = _find_cited(page, batch)
    if isinstance(selector, sumfw.QueryReader) and selector.reads_query:
        # It has read the sentences, so the headline follows its choice, and not the reverse.
        news = [sentence for sentence in news if sentence.document in cited] or news
    lead = find_lead_article(articles, news, cited)
    own = (s for s in context.eligible if s.document is (lead or articles[0]))
    opening = next((s for s in own if pipeline.budget.left([s]) >= 0), None)
    composer = attrs.evolve(composer, opening=opening)
    # The text must bear out the headline, and a preferred detail must not stand alone.
    if opening and page.has_news and (batch.preferred or (lead and lead not in cited)):
        page = composer.make_first_page()
    start = news[0].text if news else "" if batch.muted else articles[0].text
    sections = Counter(article.section for article in articles if article.section)
    heading = StorySummary(
        (),
        title=lead.title if lead else make_headline(start),
        documents=tuple(articles),
        outlets=tuple(dict.fromkeys(filter(None, map(find_outlet, articles)))),
        section=max(sections, key=sections.__getitem__, default=None),
        continuing=batch.continues,
    )
    cited = _find_cited(page, batch)
    others = tuple(article for article in articles if article not in cited)
    summary = attrs.evolve(copy_heading(heading, page), headlines=others, glimpses=())
    # Its graph and its rankings would stay in memory until the whole digest is done.
    composer = attrs.evolve(composer, context=attrs.evolve(context, cache={}))
    return _Story(
        composer, summary, _find_reason_to_count(summary) if batch.unmuted else Mark.MUTED
    )


def _find_cited(page: StorySummary, batch: Batch) -> set[sumfw.Document]:
    """Return the articles that gave a sentence, themselves or through their whole pages."""
    return {batch.versions.get(document, document) for document in page.sources}


def _find_reason_to_count(story: StorySummary) -> Mark | None:
    """Return why a story is only counted: all that it could tell is off the topic, or muted."""
    fates = {fate for fate, count in story.tally.items() if count} - {Mark.REPEAT}
    if story.has_news or not fates or fates - {Mark.OFF_TOPIC, Mark.MUTED}:
        return None
    return Mark.OFF_TOPIC if Mark.OFF_TOPIC in fates else Mark.MUTED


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
    pipeline = story.composer.pipeline
    page = attrs.evolve(story.composer, pipeline=pipeline.replace(words=words)).make_first_page()
    is_over = pipeline.budget.left(pick.wording for pick in page.sentences) < 0
    if is_over or count_story_words(page) > words or not page.has_news:
        return _cut(story.summary)
    return attrs.evolve(copy_heading(story.summary, page), pipeline=pipeline.config, glimpses=())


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
