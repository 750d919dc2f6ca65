"""The parts of a page that change by themselves: clocks, ages and counters."""

import re

from .lexicon import MONTHS, WEEKDAYS

__all__ = ["AGE", "DATE", "NAMED_DATE", "TIME", "without_noise"]

NAMED_DATE = "|".join(
    f"{name[:3].title()}(?:{name[3:]})?" for name in (*MONTHS, *WEEKDAYS, "sept", "tues", "thurs")
)
"""A pattern for the English name of a month or a weekday, whole or cut."""

_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = re.compile(
    rf"""\b\d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d) | \b\d\d?[-/.]\d\d?[-/.]\d{{4}}\b
    | \b\d\d?/\d\d?/\d\d\b | \b{_DAY}[- ](?:de\ )?[^\W\d]{{3,9}}[.,]?[- ](?:de\ )?(?:19|20)\d\d\b
    | \b(?:{NAMED_DATE})\.?,?\ +(?:{_DAY}\b(?:,?\ \d{{4}})?|\d{{4}})(?![.:]?\d)
    | (?<![\d.])\b{_DAY}\ (?:{NAMED_DATE})\b""",
    re.VERBOSE,
)
"""Finds where a line names a day or a month."""

AGE = re.compile(
    r"""(?ix) \b(?:\d+|an?|one)\ ?(?:sec|second|min|minute|h|hr|hour|day|week|month)s?\ ago\b
    | \b(?:just\ now|(?:a\ few\ )?(?:seconds|moments)\ ago)\b
    | \b(?:il\ y\ a|vor|hace|há)\ \d+\ (?:minut|heure|stunde|hora|jour|tag|d[ií]a)\w*"""
)
"""Finds where a line says how long ago something was."""

TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?i:[ap]\.?m\b\.?))?")
"""Finds where a line gives a time of day."""

_LONGEST_LINE = 200
_DATE_PART = rf"(?x:{DATE.pattern}|\b(?:{NAMED_DATE}|20\d\d|at)\b\.?)"
_MOMENT = re.compile(
    rf"(?:{_DATE_PART}[ ,T]+){{,4}}{TIME.pattern}(?:[ ,A-Z]{{1,6}}?{_DATE_PART}){{,4}}"
)
# Without such words, a time may be the news, as in opening hours.
_CLOCK_WORDS = re.compile(
    r"""(?ix) \b(?:updated|checked|generated|refreshed|rendered|as\ of|last\ (?:update|check|sync)
    | (?:current|server|local)\ time | time\ (?:is\ )?now)\b | ^\W*(?:posted|published|edited)\b"""
)
_TALK = r"comments?|likes?|repl(?:y|ies)|upvotes?|downvotes?|retweets?"
_COUNTED = rf"(?:{_TALK}|views?|votes?|points?|shares?)"
_COUNT = r"\d[\d,.]*[km]?"
_COUNTER = re.compile(rf"(?i){_COUNT} {_COUNTED}\b")
# These forms leave no doubt: "(7 votes)", "Points: 48", "read 7 times".
_SURE_COUNTER = re.compile(
    rf"""(?ix) (?<=[(\[]){_COUNT}\ {_COUNTED}\b | \b{_COUNTED}(?::\ ?|\ \(){_COUNT}
    | \b(?:shared|viewed|read|liked)\ {_COUNT}\ times\b"""
)


def without_noise(line: str) -> str:
    """Return `line` with a # for each clock, age and counter. A figure that may be news stays.

    >>> without_noise("Dredging in May (7 comments)"), without_noise("Checked at 10:32: $5")
    ('Dredging in May (#)', 'Checked #: $5')
    >>> without_noise("The bill passed by 52 votes at 10:32.")
    'The bill passed by 52 votes at 10:32.'
    """
    if len(line) > _LONGEST_LINE or not re.search(r"\d|ago|(?i:now)", line):
        return line
    is_clock, is_sentence = _CLOCK_WORDS.search(line) or _is_bare_clock(line), line.endswith(".")
    masked = _MOMENT.sub("#", line) if is_clock else line
    # In a sentence, "30 days ago" may be a rule.
    if is_clock or not is_sentence or re.search(r"(?:second|minute)s? ago", line):
        masked = AGE.sub("#", masked)
    # A plan's "100 views" is a limit, but only a post has an age, comments or likes.
    if masked != line or (not is_sentence and re.search(rf"(?i)\b(?:{_TALK})\b", line)):
        masked = _COUNTER.sub("#", masked)
    return _SURE_COUNTER.sub("#", masked)


def _is_bare_clock(line: str) -> bool:
    """Return whether `line` is a time with seconds, and at most its day and zone."""
    has_seconds = any(time.count(":") == 2 for time in TIME.findall(line))
    return has_seconds and not any(map(str.islower, _MOMENT.sub("", line)))
