"""The units that moved, and those that were only copied, as when a page has two sets of terms."""

from collections import defaultdict
from collections.abc import Sequence, Set

from rapidfuzz.distance import LCSseq

from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import count_words

from .matching import ANYWHERE, list_unpaired, rate_likeness
from .units import Unit

REPEATED = 0.2  # A version with copies of this much of the old text holds a revision of it.
_CLAUSE = 6  # The fewest words of a clause. "Sold out" may well be news in a second place.


def find_moves(old: Sequence[Unit], new: Sequence[Unit], copies: Set[Unit]) -> set[Unit]:
    """Return the new units that went to another parent, or changed places in a numbered list.

    A unit has not moved if a heading merely came or went above it, or if it was copied.
    """
    moved, lists = set(), defaultdict(list)
    copied, landmarks = {unit.key for unit in copies}, _find_landmarks(old) | _find_landmarks(new)
    for now in new:
        if not (was := now.partner):
            continue
        if not was.shares_parent(now):
            is_copied = now.key in copied or was.parent in copies or now.parent in copies
            if landmarks[was] != landmarks[now] and not is_copied:
                moved.add(now)
        elif was.number and now.number and now.kind != "heading":
            lists[now.parent, id(now.document)].append((was.start, now))
    # In a numbered list, the fewest items that explain the new order have moved.
    for items in lists.values():
        starts = [start for start, _ in items]
        steps = LCSseq.editops(sorted(starts), starts)
        moved.update(items[step.dest_pos][1] for step in steps if step.tag == "insert")
    return moved


def _find_landmarks(units: Sequence[Unit]) -> dict[Unit, Set[Unit]]:
    """Return, for each unit, the last pair above it that is a parent in either version."""
    found: dict[Unit, Set[Unit]] = {}
    landmark: Set[Unit] = set()
    for unit in units:
        found[unit] = landmark
        if unit.partner and (unit.children or unit.partner.children):
            landmark = {unit, unit.partner}
    return found


def find_copies(side: Sequence[Unit], other: Sequence[Unit]) -> set[Unit]:
    """Return the unpaired units of `side` that only repeat what `other` says in a like place.

    A clause that comes to a section of both versions, or leaves it, is an edit of that section.
    """

    def locate(unit: Unit) -> tuple[str, str]:
        return unit.parent.key if unit.parent else "", unit.key

    keys, places = {unit.key for unit in other}, set(map(locate, other))
    sections = defaultdict(list)
    for unit in list_unpaired(side):
        if unit.key in keys and not unit.in_changelog:
            sections[unit.parent].append(unit)
    found: set[Unit] = set()
    for parent, known in sections.items():
        in_place = [unit for unit in known if locate(unit) in places and _is_clause(unit)]
        if parent is None or parent.partner:
            found.update(in_place)
        elif in_place:
            found.update(known, [parent])
    return found


def find_originals(
    old: Sequence[Unit], new: Sequence[Unit], copies: Set[Unit], language: str
) -> dict[Unit, Unit]:
    """Return the clauses that a copy of the whole text rewords, each with its original."""
    added = list_unpaired(new)
    copied = sum(len(unit.text) for unit in added if unit in copies)
    if copied <= REPEATED * sum(len(unit.text) for unit in old):
        return {}
    known = {unit.key for unit in old}
    fresh = [unit for unit in added if unit.key not in known and unit.kind != "heading"]
    scores = rate_likeness(fresh, [unit for unit in old if unit.partner], language)
    return dict(sorted((p for p in scores if scores[p] >= ANYWHERE), key=scores.__getitem__))


def _is_clause(unit: Unit) -> bool:
    return ends_sentence(unit.text) and count_words(unit.text) >= _CLAUSE and not unit.has_label
