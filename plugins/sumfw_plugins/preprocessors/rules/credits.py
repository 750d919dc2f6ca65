"""Bylines, dates and wire datelines: who wrote a text, when and where."""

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
_AGENCY = r"\((?:[A-Z][\w/-]*)(?: [A-Z][\w/-]*){,2}\)"
_REGION = r"(?:,\s(?:[A-Z\d][\w.]*+\s?){1,3}){,2}"
_DATELINE = re.compile(
    rf"(?:(?:{_NAME}[ /]){{,3}}(?:{_NAME}{_REGION}\s?)?{_AGENCY}\s?(?:--?|[–—:])"
    rf"|[A-ZÀ-Þ][A-ZÀ-Þ .'/]{{2,30}}[A-Z]{_REGION}(?:\s?(?:--|[–—])|\s-\s))"
    r"\s*(?=[\"“'‘]?[A-ZÀ-Þ\d])"
)


def is_credit(line: str) -> bool:
    """Whether `line` is a byline, or a date in any language."""
    if len(line) > _LONGEST:
        return False
    if _DATE.fullmatch(line):  # But "12 died in 2007." has the same shape.
        return stop_words("en").isdisjoint(line.split())
    return bool(_BYLINE.fullmatch(line))


def dateline_length(lead: str) -> int:
    """The length of an opening such as "EASTPORT, Maine (AP) -- "; 0 if there is none."""
    dateline = "." in lead and _DATELINE.match(lead, 0, _LONGEST)  # A query has no stop.
    return dateline.end() if dateline else 0
