"""Look back on a story: its updates as they were shown, a catch-up, and a search."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, takewhile

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.lexicon import WEEKDAYS
from sumfw.toolkit.results import StorySummary, shows_anything
from sumfw.toolkit.text import parse_date

from ..rules import Phrases, hide_muted
from ..storage.search import find_seen
from ..updating.memory import Memory
from ..updating.pages import take_fitting

FOUND = 50
"""How many sentences a search shows, except under `all`."""


def parse_day(given: datetime.date | str) -> datetime.date:
    """Return a date, or the latest day that "today", "yesterday" or a weekday can mean."""
    today, text = datetime.date.today(), str(given).strip().lower()
    ago = {name: (today.weekday() - at) % 7 for at, name in enumerate(WEEKDAYS)}
    ago |= {"today": 0, "yesterday": 1}
    return today - datetime.timedelta(ago[text]) if text in ago else parse_date(str(given))


def read_log(name: str, memory: Memory) -> sumfw.Timeline:
    """Return all updates as they were shown, less what is muted now."""
    updates = memory.updates.list_all()
    shown = (memory.updates.load(update.id) for update in updates if not update.passed_over)
    summaries = (_apply_muting(summary, memory) for summary in shown)
    counts = Counter(update.passed_over for update in updates if update.passed_over)
    return sumfw.Timeline(name, tuple(filter(None, summaries)), passed_over=dict(counts))


def catch_up(name: str, since: datetime.date, memory: Memory) -> sumfw.Timeline:
    """Return what was shown since a day, with each story of the digests once.

    A story stands at the highest place that it had on any morning. Other updates keep their order.
    """
    runs = [*takewhile(lambda run: run[-1].time >= since.isoformat(), memory.updates.list_runs())]
    parts, places, counted = defaultdict(list), dict[int, int](), {}
    for place, update in chain.from_iterable(map(enumerate, reversed(runs))):
        first_page, recorded = update.continues or update.id, memory.updates.load(update.id)
        articles = recorded.documents
        key = memory.documents.find_thread(articles[0]) if articles else -first_page
        if update.passed_over:
            counted[key] = update.passed_over
        elif (summary := _apply_muting(recorded, memory)) and shows_anything(summary):
            parts[key].append(summary)
            if not update.continues:
                places[key] = min(place, places.get(key, place))
    stories = [_join(parts[key]) for key in sorted(parts, key=lambda key: places.get(key, 0))]
    return sumfw.Timeline(
        name,
        tuple(stories),
        date=max((s.recorded.date() for s in stories if s.recorded), default=None),
        passed_over=dict(Counter(why for key, why in counted.items() if key not in parts)),
    )


def search(text: str, memory: Memory) -> StorySummary:
    """Return the newest sentences that match `text`, within a limit in characters or tokens."""
    memory.refresh()
    config = memory.pipeline.config
    found, count = find_seen(memory.db, text, memory.pipeline, None if config.get("all") else FOUND)

    def make_page(pipeline: sumfw.Pipeline) -> StorySummary:
        budget, picks = pipeline.budget, found
        if budget.counts_layout:
            picks = take_fitting(found, lambda pick: budget.cost(pick.text), budget.capacity)
        unfit = f"no match fits in {budget.limit} {budget.unit}; raise --{budget.unit}"
        reason = None if picks else unfit if found else f"nothing that was fetched has {text!r}"
        tally: dict[str, int] = {Mark.SHOWN: len(picks), Mark.MORE: count - len(picks)}
        return StorySummary(tuple(picks), f"Search: {text}", reason, config, tally=tally)

    return memory.pipeline.fit(make_page)


def _apply_muting(summary: StorySummary, memory: Memory) -> StorySummary | None:
    """Return an update without what has been muted since; None if that is its headline."""
    mute = memory.rules.mute
    if (articles := summary.documents) and mute:
        phrases = Phrases(mute, memory.pipeline, articles)
        if phrases.are_in(articles[0], summary.title) or all(map(phrases.match_document, articles)):
            return None
    return hide_muted(summary, mute, memory.pipeline)


def _join(parts: Sequence[StorySummary]) -> StorySummary:
    """Return the parts under the latest headline, less the sentences that a later one changed."""
    picks: list[sumfw.Pick] = []
    for part in parts:
        changed = {pick.was for pick in part.sentences}
        picks = [*(pick for pick in picks if pick.text not in changed), *part.sentences]
    removed = tuple(pick for part in parts for pick in part.removed or ())
    documents = tuple(dict.fromkeys(chain(*(part.documents for part in parts))))
    cited = {pick.document for pick in picks}
    listed = dict.fromkeys(chain(*(part.headlines for part in parts)))
    more = sum(part.tally.get(Mark.MORE, 0) for part in parts)
    return attrs.evolve(
        parts[-1],
        id=documents[0].id if documents else parts[0].id,
        sentences=tuple(picks),
        reason=None if picks or removed else parts[-1].reason,
        removed=removed if any(part.removed is not None for part in parts) else None,
        tally={Mark.SHOWN: len(picks), Mark.MORE: more},
        documents=documents,
        outlets=tuple(dict.fromkeys(chain(*(part.outlets for part in parts)))),
        headlines=tuple(document for document in listed if document not in cited),
        previews=tuple(chain(*(part.previews for part in parts))),
        continuing=parts[0].continuing,
    )
