"""`sumfw.timeline`."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, Unpack

import attrs

import sumfw
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.types import Config, Inputs, Settings

from .. import DEFAULTS
from ..rules import Rules
from ..storage.database import Database
from ..storage.identity import make_arrivals
from ..updating.memory import Memory
from ..updating.update import keep_fitting, share_limit, tell, track

Period = Literal["day", "week", "month"]
FORMATS: dict[Period, str] = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
UNDATED = "undated"
YEARS = 300  # A longer span comes of a wrong date, and would be nearly all empty periods.


def timeline(
    documents: Inputs,
    *,
    by: Period = "day",
    config: Config = None,
    **settings: Unpack[Settings],
) -> sumfw.Timeline:
    """Summarize each day, week or month of `documents`, given what the earlier ones told.

    `config` and `settings` are those of `Pipeline`, and the limit holds for each period.

    >>> news = [sumfw.Document("The old dam held all night.", date=f"2025-0{n}-01") for n in (1, 2)]
    >>> [(month.id, month.text) for month in timeline(news, by="month").summaries]
    [('2025-01', 'The old dam held all night.'), ('2025-02', '')]
    """
    if by not in FORMATS:
        raise unknown("period", by, FORMATS)
    pipeline = sumfw.Pipeline([DEFAULTS, config], **settings)
    return make_timeline(pipeline.documents(documents), by, pipeline)


def make_timeline(
    documents: Sequence[sumfw.Document],
    by: Period,
    pipeline: sumfw.Pipeline,
    failures: tuple[sumfw.Failure, ...] = (),
    progress: bool = False,
) -> sumfw.Timeline:
    """Return the updates of a story in memory, one for each period."""
    arrivals, summaries = defaultdict(list), []
    for arrival in make_arrivals(documents):
        date = arrival.document.date
        arrivals[date.strftime(FORMATS[by]) if date else UNDATED].append(arrival)
    with Database().open("rehearse") as db:
        memory = Memory(db, share_limit(pipeline, len(arrivals)), Rules(), is_temporary=True)
        for name in track(_list_periods(documents, by), progress):
            empty = StorySummary((), reason="no documents")
            summary = tell(arrivals[name], memory) if name in arrivals else empty
            summaries.append(attrs.evolve(summary, id=name))
    title = pipeline.config.get("query") or "Timeline"
    whole = sumfw.Timeline(title, tuple(summaries), failures=failures)
    return keep_fitting(pipeline, whole, last=True)


def _list_periods(documents: Sequence[sumfw.Document], by: Period) -> list[str]:
    """Return every period from the first document to the last, and then one for the undated."""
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
    names = list(dict.fromkeys(day.strftime(FORMATS[by]) for day in days))
    if undated := [document.id for document in documents if not document.date]:
        more = f" and {len(undated) - 3} more" if len(undated) > 3 else ""
        sumfw.warn(f"no date, so summarized last, as {UNDATED!r}: {', '.join(undated[:3])}{more}")
        names.append(UNDATED)
    return names
