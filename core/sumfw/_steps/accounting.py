"""Account for the new text that a summary does not show, and under `explain` for what it does."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

import attrs

from .._budget import Budget
from .._context import Context
from .._model import Document, Sentence
from .._outline import outlined
from .._summary import Mark, Omission, Summary
from .._text.display import counted, tallied

_NO_NEWS = (Mark.REPEAT, Mark.OFF_TOPIC)
_ALWAYS_COUNTED = (Mark.SHOWN, Mark.MORE, Mark.RETOLD, Mark.REPEAT, Mark.OUTDATED)


def count_omissions(
    summary: Summary, context: Context, budget: Budget, shown: Sequence[Sentence]
) -> Summary:
    """Return `summary` with its tally, the headlines it leaves out and, if it is empty, why."""
    fates = _find_fates(context, shown)
    tally: dict[str, int] = dict.fromkeys(_ALWAYS_COUNTED, 0)
    for fate in fates.values():
        tally[fate] = tally.get(fate, 0) + 1
    summary = attrs.evolve(summary, tally=tally, headlines=_find_headlines(context, fates))
    return (
        summary if shown else attrs.evolve(summary, reason=_explain_empty(summary, context, budget))
    )


def _find_fates(context: Context, shown: Sequence[Sentence]) -> dict[Sentence, str]:
    fates: dict[Sentence, str] = dict.fromkeys(context.new, Mark.MORE)
    for sentence in shown:
        for rival in context.rivals(sentence):
            same = fates[rival] == Mark.REPEAT or rival.text.casefold() == sentence.text.casefold()
            fates[rival] = Mark.REPEAT if same else Mark.RETOLD
    excluded = context.screening.excluded.items()
    fates |= {sentence: why.kind for sentence, why in excluded if not why.soft}
    return fates | dict.fromkeys(shown, Mark.SHOWN)


def _find_headlines(context: Context, fates: dict[Sentence, str]) -> tuple[Document, ...]:
    """Return the unshown documents with unread text, or with only their headline unread."""
    read = {sentence.document.title for sentence in context.history}
    by_document: dict[Document, set[str]] = {}
    for sentence, fate in fates.items():
        by_document.setdefault(sentence.document, set()).add(fate)
    read.update(document.title for document, own in by_document.items() if Mark.SHOWN in own)
    return tuple(
        document
        for document, own in by_document.items()
        if document.title and Mark.SHOWN not in own
        if own.difference(_NO_NEWS) or (own == {Mark.REPEAT} and document.title not in read)
    )


def _explain_empty(summary: Summary, context: Context, budget: Budget) -> str:
    if context.eligible:
        if all(budget.cost(sentence) > budget.capacity for sentence in context.eligible):
            advice = f"raise --{budget.unit}, or use --truncate"
            return f"no sentence fits in {budget.limit} {budget.unit}; {advice}"
        waiting = counted(summary.tally[Mark.MORE], "new sentence")
        return f"nothing was worth telling: the selector passed over {waiting}"
    if summary.held_back:
        return f"no sentence is clearly news; held back: {', '.join(tallied(summary.held_back))}"
    if summary.headlines:
        return "every sentence is already read, but a headline is new"
    if not context.new:
        return "nothing new: there are no sentences to summarize"
    # What was set aside as a heading may be the news, as "Server down" is.
    read = {*_list_headings(context.history), *(sentence.text for sentence in context.history)}
    if heading := next((each for each in _list_headings(context.new) if each not in read), None):
        return f"every sentence is already read, but a heading is new: {shorten(heading, 100)}"
    return "nothing new: every sentence is already read"


def _list_headings(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the headings of the sentences' documents, other than their titles."""
    for document in dict.fromkeys(sentence.document for sentence in sentences):
        for start, end, kind, _ in outlined(document).outline:
            if kind == "heading" and (text := document.text[start:end]) != document.title:
                yield " ".join(text.split())


STRONG = 10  # A left-out sentence is worth naming if it ranks this high.


def explain(summary: Summary, context: Context, shown: Sequence[Sentence]) -> Summary:
    """Return `summary`, which shows the sentences `shown`, with its reasons and omissions."""
    ranked = sorted(context.eligible, key=lambda sentence: -context.scores[sentence])
    places = {sentence: place for place, sentence in enumerate(ranked, 1)}
    picks = [
        attrs.evolve(pick, why=_list_reasons(context, sentence, places))
        for pick, sentence in zip(summary.sentences, shown, strict=True)
    ]
    notes = context.notes.items()
    passed_over = (Omission(s.text, s.document, note) for s, note in notes if s not in shown)
    omitted = (*passed_over, *_list_omissions(context))
    return attrs.evolve(summary, sentences=tuple(picks), omitted=omitted)


def _list_reasons(
    context: Context, sentence: Sentence, places: dict[Sentence, int]
) -> tuple[str, ...]:
    reasons = [f"ranked {places[sentence]} of {len(places)} eligible sentences"]
    if sentence in context.screening.changed:
        reasons.append("changes a fact that was read")
    if sentence.position == 0:
        reasons.append("opens its document")
    asked = context.query.terms if context.query else ()
    words = zip(sentence.tokens, sentence.stems, strict=True)
    if matches := dict.fromkeys(token for token, stem in words if stem in asked):
        reasons.append(f"matches the query: {', '.join(matches)}")
    if sentence in context.notes:
        reasons.append(context.notes[sentence])
    return tuple(reasons)


def _list_omissions(context: Context) -> tuple[Omission, ...]:
    """Return the excluded sentences that would rank highest for someone who had read nothing."""
    fresh = attrs.evolve(context, history=(), diagnostics={}, cache={})
    scores = dict(zip(fresh.candidates, fresh.rank(), strict=True))
    omitted: dict[str, Omission] = {}
    for sentence in sorted(scores, key=lambda sentence: -scores[sentence])[:STRONG]:
        if (found := context.screening.excluded.get(sentence)) and sentence.text not in omitted:
            like = found.like.text if found.like else None
            omitted[sentence.text] = Omission(sentence.text, sentence.document, found.reason, like)
    return tuple(omitted.values())
