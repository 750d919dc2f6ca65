"""The days that an English sentence names, and how far they are from its document's date."""

import datetime
import re
from collections.abc import Iterator

from sumfw import Sentence
from sumfw.toolkit.lexicon import MONTHS, WEEKDAYS

from .tense import direction
from .verbs import PART_OF_DAY, WEEKDAY

_MONTH = rf"\b(?:{'|'.join(f'{m.title()}|{m.title()[:3]}' for m in MONTHS)}|Sept)\b"
_NEAR = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_DAY = re.compile(
    rf"\b(?P<day>{WEEKDAY}|{'|'.join(_NEAR)}|^(?i:{'|'.join(_NEAR)}))\b{PART_OF_DAY}"
    rf"(?![-/]|['’]s|,? (?:the )?\d+(?:st|nd|rd|th)\b|,? (?:\d+ )?{_MONTH}| [(\[]| week| of\b)"
)
# As in "the day before yesterday", "a week ago today", "every Friday" and "Good Friday".
_SHIFTED = re.compile(
    r"(?:\b(?i:day before|day after|ago|weeks?(?: from| on)?|years?(?: from)?|last|next|this|that"
    r"|every|each|an?|the|one|previous|following|first|second|third|of|and|or)"
    r"|\b(?:Good|Black|Easter|Palm|Ash|Super|Bloody|Cyber)) $"
)
_ELSEWHEN = re.compile(
    rf"{_MONTH}|\b(?:1[89]|20)\d\d\b|\bago\b|\b(?i:last|next|that|every|each) (?:week|month|year)"
)


def settled_days(sentence: Sentence) -> Iterator[tuple[re.Match[str], int]]:
    """Each mention of a day that is not in doubt, with the number of days until it."""
    if today := sentence.document.date:
        for found in _DAY.finditer(sentence.text):
            if (days := _days_ahead(found, today)) is not None:
                yield found, days


def _days_ahead(found: re.Match[str], today: datetime.date) -> int | None:
    day, text = found["day"].lower(), found.string
    before, after = text[: found.start()], text[found.end() :]
    if _SHIFTED.search(before):
        return None
    if day in _NEAR:  # In the present tense, "today" may mean these days.
        return _NEAR[day] if day != "today" or direction(before, after) else None
    if _ELSEWHEN.search(text) or re.match(r" (?:[A-Z]|and \w+day|or\b|to \w+day|through)", after):
        return None
    if not (way := direction(before, after)):
        return None
    days = way * (WEEKDAYS.index(day) - today.weekday()) % 7
    # Six days back may be tomorrow in another time zone; a coming Friday, on one, may be the next.
    return None if days == (6 if way < 0 else 0) else way * days
