"""Days, weeks and months, by their ISO 8601 names."""

import datetime
from collections.abc import Sequence
from typing import Literal

import sumfw

Period = Literal["day", "week", "month"]
NAMES: dict[Period, str] = {
    "day": "{date}",
    "week": "{iso.year:04}-W{iso.week:02}",
    "month": "{date.year:04}-{date.month:02}",
}
UNDATED = "undated"
YEARS = 300  # A longer span comes of a wrong date, and would be nearly all empty periods.


def period_of(date: datetime.date, by: Period) -> str:
    """The name of the period that holds `date`.

    >>> [period_of(datetime.date(2021, 1, 3), by) for by in NAMES]
    ['2021-01-03', '2020-W53', '2021-01']
    """
    return NAMES[by].format(date=date, iso=date.isocalendar())


def periods(documents: Sequence[sumfw.Document], by: Period) -> list[str]:
    """Every period from the first document to the last, and then one for those with no date."""
    dated = {document.date: document.id for document in documents if document.date}
    if not dated:
        raise sumfw.UserError(
            "a timeline needs dates, and no document has one; give each a date column,"
            " a date line, or a file name such as 2024-03-01-flood.txt"
        )
    first, last = min(dated), max(dated)
    if last.year - first.year > YEARS:
        raise sumfw.UserError(
            f"{dated[first]} is dated {first} and {dated[last]} is dated {last};"
            f" a timeline spans {YEARS} years at most, so mend the date or leave the document out"
        )
    days = map(datetime.date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
    names = list(dict.fromkeys(period_of(day, by) for day in days))
    if undated := [document.id for document in documents if not document.date]:
        more = f" and {len(undated) - 3} more" if len(undated) > 3 else ""
        sumfw.warn(f"no date, so summarized last, as {UNDATED!r}: {', '.join(undated[:3])}{more}")
        names.append(UNDATED)
    return names
