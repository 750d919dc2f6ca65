"""The days that an English sentence names, and how far they are from its document's date."""

import datetime
import re
from collections.abc import Iterator

from sumfw import Sentence
from sumfw.toolkit.lexicon import MONTHS, WEEKDAYS

from .tense import direction, is_attached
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
    rf"{_MONTH}|\b(?:1\d|20)\d\ds?\b|\bago\b|\b(?i:last|next|that|every|each) (?:week|month|year)"
    r"|\b(?i:at th(?:e|at) time|back then|that (?:day|night)|once (?:said|wrote|told)|diary"
    r"|(?:years?|decades?|century|centuries|months?|weeks?) (?:earlier|before|later)|as a child)\b"
    r"|\b(?:I|me|[Mm]y)\b"  # An interview may be older than its article.
)


def settled_days(sentence: Sentence, strict: bool = True) -> Iterator[tuple[re.Match[str], int]]:
    """Each mention of a day that is not in doubt, with the number of days until it.

    With `strict`, a weekday counts only if it stands close to its verb.
    """
    if today := sentence.document.date:
        for found in _DAY.finditer(sentence.text):
            if (days := _days_ahead(found, today, strict)) is not None:
                yield found, days


def _days_ahead(found: re.Match[str], today: datetime.date, strict: bool) -> int | None:
    day, text = found["day"].lower(), found.string
    before, after = text[: found.start()], text[found.end() :]
    if _SHIFTED.search(before) or _ELSEWHEN.search(text):
        return None
    if day in _NEAR:  # In the present tense, "today" may mean these days.
        return _NEAR[day] if day != "today" or direction(before, after) else None
    if re.match(r" (?:[A-Z]|and \w+day|or\b|to \w+day|through)", after):
        return None
    if not (way := direction(before, after)) or (strict and not is_attached(before, after)):
        return None
    days = way * (WEEKDAYS.index(day) - today.weekday()) % 7
    # Six days back may be tomorrow in another time zone. On a Friday, "will open Friday" may be
    # today or in a week.
    return None if days == (6 if way < 0 else 0) else way * days
