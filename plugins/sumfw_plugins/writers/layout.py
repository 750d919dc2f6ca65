"""What a result shows, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import sumfw
from sumfw.toolkit.display import counted, file_name, host, tallied
from sumfw.toolkit.edits import fold_minor
from sumfw.toolkit.results import DiffSummary, StorySummary
from sumfw.toolkit.text import first_words
from sumfw.toolkit.types import Result
from sumfw.toolkit.writing import published

from .passages import describe_preview, list_passages
from .tree import Kind, Node, name_document

_EMPTY_PERIODS = 4  # This many in a row are shown as one.
_ARTICLES = 5  # The most headlines that a period of a timeline lists.
_NAME = 12  # The most words of a list of authors, or of a text that stands for a title.
_UNRELATED = "These are unrelated documents, not two versions of one; nothing is paired."


class Report(NamedTuple):
    title: str
    day: str
    """That of a digest or of a story's update, in words."""
    failures: dict[sumfw.Failure, str]
    """The sources that could not be read, each in words."""
    parts: list[Node]
    """One for each summary, in the result's order."""
    passed_over: str

    @property
    def body(self) -> list[Node]:
        """The parts in their sections, if they have any. In a log, each digest has its own."""
        digests = groupby(self.parts, key=lambda part: _find_digest_time(part.summary))
        return [node for _, parts in digests for node in _arrange_sections(parts)]


def lay_out(result: Result, for_model: bool = False) -> Report:
    """Return the report of `result`, with no secret. A model gets no paragraphs and no flags."""
    result = published(result)
    if isinstance(result, sumfw.Timeline):
        title, day = result.title, result.date
        counts = tallied({why: count for why, count in sorted(result.passed_over.items()) if count})
        parts = [_make_part(s, s.title or s.id, for_model) for s in _fold_empty_periods(result)]
    else:
        usual_title = "Summary" if result.removed is None else "Changes"
        title = result.id or result.pipeline.get("query") or usual_title
        day, counts = StorySummary.of(result).recorded, []
        parts = [_make_part(result, "", for_model)]
    return Report(
        title=title,
        day=f"{day:%A} {day.day} {day:%B %Y}" if day else "",
        failures={failure: _describe_failure(failure) for failure in result.failures},
        parts=parts,
        passed_over=f"Stories passed over: {', '.join(counts)}" if counts else "",
    )


def find_lead(story: StorySummary) -> sumfw.Document | None:
    """Return the article that a story's headline leads to."""
    titled = [article for article in story.documents if article.title == story.title]
    return next(iter(titled or story.documents), None)


def list_articles(summary: StorySummary) -> list[sumfw.Document]:
    """Return the new articles that gave no sentence. Those of a story are in order of time."""
    if _takes_one_line(summary):
        return []
    if not summary.documents:
        return [*summary.headlines]
    return sorted(summary.headlines, key=lambda article: (not article.instant, article.instant))


def _takes_one_line(story: StorySummary) -> bool:
    """Return whether a story got no room for a sentence, or continues with nothing new."""
    is_idle = story.continuing and not story.has_news
    return (story.is_headline or is_idle) and not story.omitted


def _find_digest_time(story: StorySummary) -> str:
    """Return when a story was shown, if it is in a log. Elsewhere it has an article's id."""
    return story.id if story.documents and story.id != story.documents[0].id else ""


def _fold_empty_periods(timeline: sumfw.Timeline) -> Iterator[StorySummary]:
    """Yield the summaries, with one in place of each long run of empty periods."""
    summaries = map(StorySummary.of, timeline.summaries)
    for is_empty, group in groupby(summaries, lambda s: not (s.shows_anything or s.documents)):
        run = list(group)
        if is_empty and len(run) >= _EMPTY_PERIODS:
            reasons = ", or ".join(dict.fromkeys(each.reason for each in run if each.reason))
            yield StorySummary((), f"{run[0].id} to {run[-1].id}", reasons)
        else:
            yield from run


def _arrange_sections(parts: Iterable[Node]) -> Iterator[Node]:
    """Yield the sections in the order of their first stories, each with its headlines last."""
    sections = defaultdict(list)
    for part in parts:
        sections[part.summary.section].append(part)
    for name, own in sections.items():
        nodes = [part for part in own if not part.is_entry]
        if headlines := [part for part in own if part.is_entry]:
            nodes.append(Node("headlines", "More headlines" if nodes else "Headlines", headlines))
        yield from [Node("section", name or "Other", nodes)] if any(sections) else nodes


def _make_part(given: sumfw.Summary, heading: str, for_model: bool) -> Node:
    summary = StorySummary.of(given)
    about = _describe_story(summary) if summary.documents else summary.reason or ""
    if _takes_one_line(summary):
        line: Kind = "headline" if summary.is_headline else "idle story"
        title, lead = summary.title or heading, find_lead(summary)
        return Node(line, title, about=about, document=lead, summary=summary)

    sources = _Sources(summary)
    is_unrelated = isinstance(given, DiffSummary) and given.unrelated
    children = [Node("warning", _UNRELATED)] if is_unrelated else []
    for kind, document, lines in list_passages(given, keep_paragraphs=not for_model):
        children.append(sources.cite(kind, document, lines))
    children += [Node("remark", text) for text in _count_unlisted_edits(summary, for_model)]

    is_period = heading and not summary.documents
    if articles := [*_make_articles(summary, sources, _ARTICLES if is_period else None)]:
        label = "Other new articles" if summary.has_news else "New articles"
        children.append(Node("aside", label, articles))
    if summary.omitted:
        children.append(Node("aside", "Left out", [*_make_omissions(summary, sources)]))
    return Node("part", heading, children, about=about, summary=summary)


class _Sources:
    """How the documents of one summary are cited."""

    def __init__(self, summary: StorySummary) -> None:
        self._summary = summary
        moments = {(each.date, each.time) for each in (*summary.sources, *summary.headlines)}
        self._times_a_day = Counter(date for date, _ in moments)

    def cite(self, kind: Kind, document: sumfw.Document, children: Iterable[Node] = ()) -> Node:
        """Return a node with the document's name, its author and site, and its date."""
        site = host(document.url) if self._summary.documents else None
        name = self._name_article(document, site) if site else name_document(document)
        who = [_shorten(document.author or "")]
        who += [site] if site and not name.endswith(site) else []
        when = str(document.date or "")
        if document.time and self._times_a_day[document.date] > 1:
            when = f"{when} {document.time:%H:%M %Z}".rstrip()
        about = ", ".join(filter(None, who))
        return Node(kind, name, [*children], about=about, when=when, document=document)

    def _name_article(self, article: sumfw.Document, site: str) -> str:
        """Return a name that does not say its story's headline again."""
        is_alone = len(self._summary.documents) == 1
        name = article.title or ("" if is_alone else _shorten(article.text))
        return name if name and name != self._summary.title else f"Article at {site}"


def _shorten(text: str) -> str:
    text = " ".join(text[:300].split())
    return text if (start := first_words(text, _NAME)) == text else f"{start} …"


def _make_articles(summary: StorySummary, sources: _Sources, most: int | None) -> Iterator[Node]:
    articles = list_articles(summary)
    previews = {
        id(pick.document): [Node("preview", describe_preview(pick), depth=1)]
        for pick in summary.previews
    }
    for article in articles[:most]:
        yield sources.cite("article", article, previews.get(id(article), ()))
    if most and articles[most:]:
        yield Node("detail", f"and {len(articles) - most:,} more")


def _make_omissions(summary: StorySummary, sources: _Sources) -> Iterator[Node]:
    """Yield each sentence that was left out, once, with its source and the reason."""
    first_copies: dict[str, sumfw.Omission] = {}
    for omission in summary.omitted:
        first_copies.setdefault(omission.text, omission)
    for text, omission in first_copies.items():
        origin = sources.cite("origin", omission.document)._replace(depth=1)
        reason = ": ".join(filter(None, [omission.reason, omission.like]))
        yield Node("omission", text, [origin, Node("detail", reason, depth=1)])


def _count_unlisted_edits(summary: sumfw.Summary, for_model: bool) -> Iterator[str]:
    _, folded = fold_minor(summary)
    if folded:
        picks = (*summary.sentences, *(summary.removed or ()))
        in_menus = sum(pick.mark == sumfw.Mark.FURNITURE for pick in picks)
        minor = folded - in_menus
        counts = {
            f"{counted(minor, 'minor edit')} (spelling, punctuation, counters, copies)": minor,
            f"{counted(in_menus, 'edit')} in menus and footers": in_menus,
        }
        remark = " and ".join(words for words, count in counts.items() if count)
        yield remark if for_model else f"{remark}; --all lists them"
    if summary.more_edits:
        yield f"{counted(summary.more_edits, 'more edit')} past the limit"


def _describe_failure(failure: sumfw.Failure) -> str:
    since = f" (since {failure.since})" if failure.since else ""
    return f"Could not read {failure.source}{since}: {failure.cause}"


def _describe_story(story: StorySummary) -> str:
    count = len(story.documents)
    facts = [
        _find_digest_time(story),
        "continuing" if story.continuing else "",
        f"{count:,} articles" if count > 1 else "",
        ", ".join(map(file_name, story.outlets)) if count > 1 or story.is_headline else "",
        "" if story.is_headline else story.reason,
    ]
    return "; ".join(filter(None, facts))
