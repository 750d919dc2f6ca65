"""The paired units that moved: to another heading, or within a numbered list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from rapidfuzz.distance import LCSseq

from .matching import Matching
from .units import HEADINGS, Unit

Pair = tuple[Unit, Unit]


def moves(matching: Matching, guessed: bool, copies: Set[Unit]) -> set[Unit]:
    """The new units that moved."""
    pairs = [(matching.partner[new], new) for new in matching.new if new in matching.partner]
    moved, lists = [], defaultdict(list)
    copied = {unit.key for unit in copies}
    for old, new in pairs:
        if matching.is_moved(old, new):
            if not _is_by_copying(matching, (old, new), copied):
                moved.append((old, new))
        elif old.number and new.number and new.kind not in HEADINGS:
            lists[matching.parent.get(new), id(new.document)].append((old, new))
    if guessed and moved:
        moved = _surely_moved(matching, pairs, moved)
    return {new for _, new in moved}.union(*map(_out_of_order, lists.values()))


def _is_by_copying(matching: Matching, pair: Pair, copied: Set[str]) -> bool:
    """Whether it only went to a copy of its section, or under a heading that tells copies apart."""
    was, now = map(matching.parent.get, pair)
    if not matching.single(filter(None, (was, now))):
        return False
    return pair[1].key in copied or bool(was and now and was.key == now.key and now.key in copied)


def _surely_moved(matching: Matching, pairs: Sequence[Pair], moved: Sequence[Pair]) -> list[Pair]:
    """A guessed heading may be none, so both versions must have it, and the order must differ."""
    partner, before = matching.partner, matching.before
    runs: dict[Unit | None, Unit] = {}
    for old, new in pairs:
        above = before.get(new)
        goes_on = above in partner and partner.get(before.get(old, old)) is above
        runs[old] = runs[new] = runs[above] if goes_on else new
    return [
        (old, new)
        for old, new in moved
        if all(
            not place or (matching.is_shared(place) and runs[place] is not runs[new])
            for place in (matching.place(old), matching.place(new))
        )
    ]


def _out_of_order(items: Sequence[Pair]) -> Iterator[Unit]:
    """The fewest items of a list that must have moved to give its new order."""
    starts = [old.start for old, _ in items]
    for step in LCSseq.editops(sorted(starts), starts):
        if step.tag == "insert":
            yield items[step.dest_pos][1]
