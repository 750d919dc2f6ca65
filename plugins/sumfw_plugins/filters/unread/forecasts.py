"""Find the English forecasts whose outcome a later article reports."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from sumfw import Sentence
from sumfw.toolkit.lexicon import ROLES

OPENING = 2  # The sentences in which an article reports its event.
LATEST = 5  # The reports to try for each term.
SAME_STORY = 2  # The terms that a report shares with the lead above the forecast.

_FORECAST = re.compile(
    r" (?:will|(?:hop(?:es?|ing)|expects?|plans?|aims?|intends?) to"
    r"|(?:is|are)(?: still| now)? (?:to|expected|due|scheduled|(?:set|likely|\w+ing) to)) "
)


def overtaken(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Each forecast, with the report that tells its outcome.

    That report states most of what was foreseen, or a name that only forecasts had held.
    """
    first_stated: dict[str, Sentence] = {}
    reports: dict[str, list[Sentence]] = defaultdict(list)
    leads: dict[int, set[str]] = {}
    forecasts = {}
    for sentence in sentences:
        leads.setdefault(id(sentence.document), set(sentence.terms))
        stated, foreseen = _parts(sentence)
        for term in stated:
            first_stated.setdefault(term, sentence)
            if sentence.position < OPENING and not foreseen:
                reports[term].append(sentence)
        if 2 * len(foreseen) >= len(stated) and len(foreseen) > 1:
            forecasts[sentence] = foreseen

    def settles(report: Sentence, forecast: Sentence) -> bool:
        met = forecasts[forecast].intersection(report.terms)
        awaited = (t for t in met if forecast.document.predates(first_stated[t].document))
        return (
            forecast.document.predates(report.document)
            and len(leads[id(forecast.document)].intersection(report.terms)) >= SAME_STORY
            and (2 * len(met) > len(forecasts[forecast]) or not _names(report).isdisjoint(awaited))
        )

    for forecast, foreseen in forecasts.items():
        later = chain.from_iterable(reports[term][-LATEST:] for term in sorted(foreseen))
        if outcome := next((report for report in later if settles(report, forecast)), None):
            yield forecast, outcome


def _parts(sentence: Sentence) -> tuple[set[str], set[str]]:
    """The terms that it states, and those that it only looks forward to."""
    text, terms = " ".join(sentence.tokens), set(sentence.terms)
    if not (found := _FORECAST.search(text)):
        return terms, set()
    verb, rest = (text.count(" ", 0, at) for at in (found.start() + 1, found.end()))
    stated = terms.intersection(sentence.stems[:verb])
    return stated, terms.intersection(sentence.stems[rest:]) - stated


def _names(sentence: Sentence) -> set[str]:
    capitalised = {word.lower() for word in re.findall(r"(?<= )[A-Z]\w+", sentence.text)}
    words = zip(sentence.tokens, sentence.stems, strict=True)
    return {stem for token, stem in words if token in capitalised and token not in ROLES}
