"""The parts of a page that change by themselves: clocks, ages and counters."""

import re

from .lexicon import AGE, COUNTER, MONTHS, REACTION, WEEKDAYS

__all__ = ["NAMED_DATE", "without_noise"]

NAMED_DATE = "|".join(
    f"{name[:3].title()}(?:{name[3:]})?" for name in (*MONTHS, *WEEKDAYS, "sept", "tues", "thurs")
)
"""A pattern for the English name of a month or a weekday, whole or cut."""

_LONGEST = 200  # The characters of a line that is searched.
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?i:[ap]\.?m\b\.?))?"
_DAY = rf"(?:\b(?:{NAMED_DATE})\b\.?|\b\d{{4}}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{{2,4}})"
_PART = rf"(?:{_DAY}|\b(?:\d\d?(?:st|nd|rd|th)?|20\d\d|at)\b)"
_MOMENT = re.compile(rf"(?:{_PART}[ ,T]+){{,6}}{_TIME}(?:[ ,A-Z]{{1,6}}?{_PART}){{,6}}")
# Without one of these, a time may be the news, as in opening hours.
_CLOCK = re.compile(
    r"(?i)\b(?:updated|checked|generated|refreshed|rendered|as of|last (?:update|check|sync)"
    r"|(?:current|server|local) time|time (?:is )?now)\b"
)
_POSTED = re.compile(r"(?i)^\W*(?:posted|published|edited)\b|\b(?:second|minute)s? ago")
_JUST_NOW = re.compile(r"(?i)\b(?:just now|(?:a few |)(?:seconds|moments) ago)\b")


def without_noise(line: str) -> str:
    """`line` with a # for each clock, age and counter. A figure that may be news stays.

    >>> without_noise("Dredging in May (7 comments)"), without_noise("Checked at 10:32: $5")
    ('Dredging in May (#)', 'Checked #: $5')
    >>> without_noise("The bill passed by 52 votes at 10:32.")
    'The bill passed by 52 votes at 10:32.'
    """
    if len(line) > _LONGEST:
        return line
    is_bare_clock = re.search(r"\d:\d\d:\d\d", line) and not re.search(
        r"[a-z]", _MOMENT.sub("", line)
    )
    if is_bare_clock or _CLOCK.search(line):
        line = _MOMENT.sub("#", line)
    # In a sentence, "30 days ago" may be a rule.
    is_stamp = _CLOCK.search(line) or _POSTED.search(line) or not line.endswith(".")
    timeless = _JUST_NOW.sub("#", AGE.sub("#", line)) if is_stamp else line

    def uncounted(counter: re.Match[str]) -> str:
        is_set_apart = timeless[: counter.start()].endswith(("(", "[")) or counter[0][0].isalpha()
        is_of_a_post = timeless != line or is_set_apart
        # A plan's "100 views" is a limit. Only posts have comments and replies.
        is_talk = REACTION.search(counter[0]) and "view" not in counter[0] and line[-1] != "."
        return "#" if is_of_a_post or is_talk else counter[0]

    return COUNTER.sub(uncounted, timeless)
