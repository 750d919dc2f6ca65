"""The edits to a document that came back changed, and the entries of a new changelog."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import attrs

import sumfw
from sumfw import Change, Mark
from sumfw.toolkit.errors import located
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import count_words

from ..storage.documents import Arrival, StoredDocuments
from .rolling import blank_out, find_dropped_posts, get_main_text
from .upgrades import find_false_edits
from .volatile import VERSIONS, find_volatile_edits

# The marks that only a story gives. Stories have stored these words.
VOLATILE = "changes on most visits"
DROPPED_POST = "fell off the end of the page"
READ_OTHERWISE = "only read otherwise since an upgrade"
EARLIER_RELEASE = "of an earlier release"

STATUS_WORDS = 60
"""A text this short may be a status, such as "The build is passing", whose return is news."""
REPLACED = 0.8
"""A page holds another article if this share of its main text went, and this share came."""


def mark_edit(edit: Change, mark: str | None) -> Change:
    """Return a copy of `edit` with `mark`."""
    return edit._replace(pick=attrs.evolve(edit.pick, mark=mark))


def list_changes(summary: sumfw.Summary) -> list[Change]:
    """Return the sentences and the removals that `summary` shows."""
    return [*map(Change, summary.sentences), *(Change(p, True) for p in summary.removed or ())]


def choose_previous(
    arrival: Arrival, stored: StoredDocuments, pipeline: sumfw.Pipeline
) -> tuple[Arrival, list[Change]]:
    """Return `arrival` with the version that it is best compared with, and the edits to that.

    That is the latest related one, since an outage may have stood in its place. If none is
    related, the document is simply new, unless it is a status.
    """
    if arrival.previous is None:
        return arrival, []
    is_short = count_words(get_main_text(stored.pair_versions(arrival)[1])) <= STATUS_WORDS
    for old in stored.list_versions(arrival.previous, arrival.identities):
        edits, is_related = find_edits(arrival._replace(previous=old), stored, pipeline)
        if not is_related:
            continue
        is_back = old is not arrival.previous and all(edit.pick.mark for edit in edits)
        if is_back and is_short:
            return arrival, find_edits(arrival, stored, pipeline)[0]
        return arrival._replace(previous=old), edits
    return arrival._replace(previous=None), []


def find_edits(
    arrival: Arrival, stored: StoredDocuments, pipeline: sumfw.Pipeline
) -> tuple[list[Change], bool]:
    """Return every edit, and whether the versions are related. One with a mark is held back."""
    old, new = stored.pair_versions(arrival)
    dropped = find_dropped_posts(old, new)
    with located(f"{new.id} was edited"):
        kept = blank_out(old, (line.span() for line in dropped)) if dropped else old
        found, is_related = _diff([kept], [new], pipeline)
    edits = [
        Change(attrs.evolve(pick, document=old) if removed else pick, removed)
        for pick, removed in found
    ]
    noise = {*map(id, find_volatile_edits(edits, *stored.trace_versions(arrival, VERSIONS)))}
    edits = [mark_edit(e, VOLATILE) if id(e) in noise and not e.pick.mark else e for e in edits]
    if stored.is_read_otherwise(old):
        false = {*map(id, find_false_edits(edits, old, new))}
        edits = [mark_edit(e, READ_OTHERWISE) if id(e) in false else e for e in edits]
    for line in dropped:
        pick = sumfw.Pick(" ".join(line[0].split()), old, *line.span(), 0, mark=DROPPED_POST)
        edits.append(Change(pick, removed=True))
    is_same_text = is_related and not _is_other_article(edits, old, new)
    return edits, is_same_text or _are_statuses(old, new)


def list_newest_entries(document: sumfw.Document, pipeline: sumfw.Pipeline) -> list[Change]:
    """Return a changelog's entries as additions, the newest first. Any other document has none.

    Those of earlier releases are held back, unless there is a query.
    """
    try:
        from sumfw import find_releases
    except ImportError:  # The plugin `diff` is blocked.
        return []
    if not (spans := find_releases(document)):
        return []
    starts = sorted((span.start, age) for age, span in enumerate(spans))

    def measure_age(pick: sumfw.Pick) -> int:
        at = bisect_right(starts, (pick.start, len(spans)))
        return starts[at - 1][1] if at else len(spans)

    # Another differ might cut an entry into its sentences.
    edits, _ = _diff([], [document], pipeline.replace(differ="units"))
    picks = [pick for pick, _ in edits if not pick.mark and pick.start < pick.end]
    headings = {span.start for span in spans}
    # An empty release is news for its number or date, which an empty "Unreleased" lacks.
    picks = [p for p in picks if p.start not in headings or any(map(str.isdigit, p.text))]
    picks.sort(key=lambda pick: (measure_age(pick), pick.start))
    newest = next((measure_age(pick) for pick in picks if pick.start not in headings), 0)
    return [
        Change(attrs.evolve(pick, score=0, mark=EARLIER_RELEASE))
        if measure_age(pick) > newest and not pipeline.query
        else Change(pick)
        for pick in picks
    ]


def _diff(
    old: Sequence[sumfw.Document], new: Sequence[sumfw.Document], pipeline: sumfw.Pipeline
) -> tuple[list[Change], bool]:
    """Return all that `sumfw.diff` finds, the weightiest first, and whether the two are related."""
    _ = pipeline.differ  # If its plugin is blocked, this raises the error that says so.
    found = sumfw.diff(old, new, config=pipeline, all=True)
    return sorted(list_changes(found), key=lambda edit: -edit.pick.score), not found.unrelated


def _are_statuses(*versions: sumfw.Document) -> bool:
    """Return whether all are a few words with no sentence, as "Open" and "Closed" are."""
    texts = [*map(get_main_text, versions)]
    is_prose = any(ends_sentence(line) for text in texts for line in text.splitlines())
    return not is_prose and max(map(count_words, texts)) <= STATUS_WORDS


def _is_other_article(edits: Iterable[Change], old: sumfw.Document, new: sumfw.Document) -> bool:
    """Return whether two pages share little but furniture, and the new is mostly an article."""
    if not (old.page and new.page) or count_words(get_main_text(old)) <= STATUS_WORDS:
        return False
    lone = [edit for edit in edits if edit.pick.was is None and edit.pick.mark != Mark.FURNITURE]
    added = sum(len(pick.text) for pick, removed in lone if not removed)
    gone = sum(len(pick.text) for pick, removed in lone if removed)
    sizes = old.page.furniture * REPLACED, new.page.furniture * REPLACED
    return gone > sizes[0] and min(added, len(new.page.article)) > sizes[1]
