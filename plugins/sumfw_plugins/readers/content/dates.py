"""The dates in metadata, date lines and names of files. An unclear one is never guessed."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from typing import Literal

import attrs

import sumfw
from sumfw.toolkit.lexicon import MONTHS, WEEKDAYS
from sumfw.toolkit.text import parse_moment

Order = Literal["dmy", "mdy"]
_ORDERS: tuple[Order, Order] = ("dmy", "mdy")

_MONTH = rf"(?:{'|'.join(name[:3] for name in MONTHS)})[a-z]*\.?"
_WEEKDAY = rf"(?:{'|'.join(name[:3] for name in WEEKDAYS)})[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SPELLINGS = "|".join(
    [
        r"\d{4}[-/._]\d\d?[-/._]\d\d?",
        r"\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]",
        r"\d\d?[-/._]\d\d?[-/._]\d{4}",
        rf"{_DAY}(?: of)?[-_. ]*{_MONTH}[-_, ]*\d{{4}}",
        rf"{_MONTH}[-_ ]*{_DAY}[-_, ]+\d{{4}}",
    ]
)
# A date, with no more about it than a label, a byline or place, a weekday and a time.
_DATE_LINE = rf"""(?ix) [\W_]*
    (?: by\ .{{1,60}}? \W | [^\W\d][\w .'-]{{1,30}} [,|·•] )? \W*
    (?: (?:last\ |first\ )? (?:dated?|published|posted|updated|sent) (?:\ on)? \W+ )?
    (?: {_WEEKDAY} \W+ )?
    (?P<date> (?-x:{_SPELLINGS}) | \d\d?/\d\d?/\d\d )
    (?: (?:T|\W+|\W+at\ ) (?P<time> \d\d?[:.]\d\d [\w :.+-]{{0,20}} ) )?
    (?: \s* [|·•] .* | \W+ by\ .{{1,60}} )? [\W_]*
"""
# "Úterý, 12. července 2005": only the parser can tell if the words are a weekday and a month.
_IN_WORDS = r"""(?x) (?: [^\s\d]+\  ){,3}         # the weekday
    (?: ה-? )? \d\d? (?: \. | er | º )? \           # the day
    (?: de\  )? [^\s\d]{3,} ,? \                    # the month
    (?: del?\  )? \d{4} (?: \ [гр]\. )?             # the year
    (?: ,? \  (?: (?:à|um|-)\  )? \d\d?[:h]\d\d .{,8} )?"""
_CLOCK = r"""(?x) (?P<hour> \d+ ) [:.] (?P<minutes> \d\d [\d:.]* (?i: \ ?[ap]\.?m\b )? ) \.?
    (?P<zone> \ ?[A-Z]* [\d:+ -]* $ )?"""
_WHOLE_DATE = rf"(?i)(?<!\d)(?:{_SPELLINGS}|(?:19|20)\d\d[01]\d[0-3]\d)(?!\d)"
_TOP_LINES = 6
# What programs write for "no date": the year 0 or 1, or the start of Unix time.
_PLACEHOLDER = re.compile(
    r"(?!.*[12]\d{3})(?:.*[ /.-])?000[01]\b|(?:1970-01-01|.*\b0?1 Jan 1970)[T ]0\d:00:00"
)

ORDER_FIX = "say which with --set reader.date_order=dmy or mdy"


def date_or_none(spelled: str, order: Order | None = None) -> datetime.date | None:
    """Return the day or moment that `spelled` names, or None if it is unclear or means no date.

    >>> str(date_or_none("Di, 4 Mar 2025")), date_or_none("04/03/2025")
    ('2025-03-04', None)
    """
    without_weekday = re.sub(r"^[^\d,]+,", "", spelled)
    for text in () if is_placeholder(spelled) else dict.fromkeys([spelled, without_weekday]):
        with suppress(sumfw.UserError):
            return parse_moment(text, order)
    return None


def find_date_line(text: str) -> str | None:
    """Return the date and time, as spelled, on a line of its own near the top of `text`."""
    lines = [" ".join(line.split()) for line in text[:2000].splitlines() if line.strip()]
    for line in lines[:_TOP_LINES]:
        if len(line) > 120 or not re.search(r"\d\d", line):
            continue
        if found := re.fullmatch(_DATE_LINE, line):
            return _add_time(found["date"], found["time"] or "")
        if re.fullmatch(_IN_WORDS, line) and date_or_none(line):
            return line
    return None


def _add_time(date: str, time: str) -> str:
    """Return `date` with its time, less any words after the clock, such as "local time"."""
    timed = date
    if clock := re.match(_CLOCK, time):
        timed += f" {clock['hour']}:{clock['minutes']}{clock['zone'] or ''}"
    return timed if any(date_or_none(timed, order) for order in _ORDERS) else date


def is_placeholder(spelled: str) -> bool:
    """Return whether this is what programs write for "no date", such as the year 1."""
    return bool(_PLACEHOLDER.match(spelled))


def is_ambiguous(spelled: str) -> bool:
    """Return whether this names two days, one with the day first and one with the month first."""
    day_first, month_first = (date_or_none(spelled, order) for order in _ORDERS)
    return bool(day_first and month_first and day_first != month_first)


def infer_order(column: Iterable[str]) -> Order | None:
    """Return the order of day and month, if the dates that allow only one all allow the same."""
    possible = [[order for order in _ORDERS if date_or_none(each, order)] for each in set(column)]
    proven = {orders[0] for orders in possible if len(orders) == 1}
    return proven.pop() if len(proven) == 1 else None


@attrs.frozen
class Dated:
    """The option that every reader of written dates has."""

    date_order: Order | None = sumfw.option(
        None, "How to read a date such as 01/02/2024: dmy or mdy."
    )

    def choose_date(
        self, source: sumfw.Source, text: str = "", stated: str | None = None
    ) -> datetime.date | None:
        """Return the date `stated` in metadata, or else on a date line, or in the name or URL."""
        name = "" if source.name == source.url else PurePath(source.name).name
        found = re.search(_WHOLE_DATE, f"{name} {source.url or ''}")
        in_name = found[0].replace("_", "-") if found else None
        for spelled in filter(None, [stated, find_date_line(text), in_name]):
            if date := date_or_none(spelled, self.date_order):
                return date
            if not self.date_order and is_ambiguous(spelled):
                sumfw.warn(
                    f"{source.name}: ignored the date {spelled!r},"
                    f" which may be day first or month first; {ORDER_FIX}"
                )
        return None
