"""Dates, however they are spelled, but never guessed."""

import datetime
import re
from typing import Literal

from ._errors import UserError


def parse_date(text: str, order: Literal["dmy", "mdy"] | None = None) -> datetime.date:
    """The day that `text` names. Without `order`, a date such as 01/02/2024 is a `UserError`."""
    text = text.strip()
    try:
        return datetime.datetime.fromisoformat(text).date()
    except ValueError:
        from dateutil import parser

    year_first = re.match(r"\d{4}", text)
    day_first = [False] if year_first else [order == "dmy"] if order else [False, True]
    # dateutil fills a missing field from its default, which two unlike defaults give away.
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2)
    try:
        readings = [
            {parser.parse(text, fill, dayfirst=first, ignoretz=True).date() for fill in defaults}
            for first in day_first
        ]
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} is not a date; write it as YYYY-MM-DD") from error
    if len(readings[0]) > 1:
        raise UserError(f"{text!r} lacks a day, month or year; write it as YYYY-MM-DD")
    if readings[0] != readings[-1]:
        raise UserError(f"{text!r} may be day first or month first; write it as YYYY-MM-DD")
    return readings[0].pop()
