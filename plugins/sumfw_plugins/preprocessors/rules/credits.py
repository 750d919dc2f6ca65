"""Bylines and date lines: who wrote a text, and when."""

import re

from sumfw.toolkit.words import stop_words

FRONT = 5
"""Credits are looked for in this many lines."""

_LONGEST = 90  # Characters.
_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_BYLINE = re.compile(
    rf"(?i:(?:written |posted |story )?by|par|von|por|door)\s+{_NAME}(?:,? (?:and |& )?{_NAME})+"
    r"(?:\s*[|/•·–—].*|, [A-Z][^.]{,40})?"
    r"|(?i:(?:last |first )?(?:published|updated|posted|modified))\b:?(?: on| at)?"
    r"(?:\W+(?:\d\w*|[A-Z]\w*|at|[ap]\.?m|ago|hours?|minutes?|days?))+\.?"
)
_WORD, _DAY = r"[^\s\d,]+", r"(?:ה-? ?)?\d\d?(?:\.|st|nd|rd|th|er)?"
_DATE = re.compile(
    rf"(?:{_WORD}(?: {_WORD})? ?, ?|{_WORD} )?"  # The day of the week.
    rf"(?:{_DAY},? {_WORD}(?:,? {_WORD})?|{_WORD} {_DAY}|\d\d?[./-] ?\d\d?[./-]),? ?\d{{4}}\.?"
    r"(?:,? \d\d?:\d\d.{,12})?"
)


def is_credit(line: str) -> bool:
    """Whether `line` is a byline, or a date in any language."""
    if len(line) > _LONGEST:
        return False
    if _DATE.fullmatch(line):  # But "12 died in 2007." has the same shape.
        return stop_words("en").isdisjoint(line.split())
    return bool(_BYLINE.fullmatch(line))
