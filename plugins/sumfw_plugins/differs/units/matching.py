"""Find which unit of the old version is which of the new, and set each one's `partner`.

Whenever two units pair, their children are aligned at once. So a new figure in the same place beats
the same words in another, and a price that rises to that of the next plan has not moved.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from rapidfuzz.distance import Levenshtein

from sumfw.toolkit.words import stemmer, stop_words, tokenize

from .cutting import keep_letters
from .labels import is_state_like
from .units import Unit

# How alike two units must be to pair: between the same neighbours, under one parent, or elsewhere.
BETWEEN, UNDER, ANYWHERE = 0.4, 0.5, 0.65
FUNCTION_WORD = 0.3  # Its weight; another word's is 1.
# Only a unit's rarest words are looked up, each in a few units, so the time stays linear.
_PROBES, _POSTINGS, _CANDIDATES = 8, 24, 4

Units = Sequence[Unit]
Pair = tuple[Unit, Unit]

_get_key = attrgetter("key")


def pair_units(old: Units, new: Units, language: str) -> None:
    """Pair the units of two versions, from the surest evidence to the weakest."""
    tops = ([unit for unit in side if not unit.parent] for side in (old, new))
    _pair(_match_siblings(*tops))
    # Each release of a changelog has its own "Fixed", so such a heading does not move.
    movable = [[u for u in side if not (u.in_changelog and u.children)] for side in (old, new)]
    parents = [[unit for unit in side if unit.children] for side in movable]
    # Parents go first, so that a child whose words recur is found in its own list.
    _pair(_match_by(_get_key, *parents))
    _pair(_match_reworded(parents[0], parents[1], language))
    _pair(_match_by(_get_key, *movable))
    between = [*_follow_pairs(old, new), *_follow_pairs(old[::-1], new[::-1])]
    _pair(_match_reworded(old, new, language, between))
    _pair(_match_parents(old))
    _pair(_match_replaced(old, new))
    # A state does not move from one name to another: one goes, and the other comes.
    for was in old:
        if (now := was.partner) and was.has_label and now.has_label and not was.shares_parent(now):
            was.partner = now.partner = None


def list_unpaired(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if not unit.partner]


def _pair(matches: Iterator[Pair]) -> None:
    """Pair each match whose units are still free, and then their descendants.

    The matches are taken one by one, so each step of a matcher sees the pairs made before it.
    """
    for match in matches:
        families = [iter([match])]
        for family in families:  # The list grows on the way, so no depth of nesting is too much.
            for old, new in family:
                if not (old.partner or new.partner):
                    old.partner, new.partner = new, old
                    if old.children and new.children:
                        families.append(_match_siblings(old.children, new.children))


def _match_siblings(old: Units, new: Units) -> Iterator[Pair]:
    """Yield the matches among the children of one parent."""
    yield from _match_by(_get_key, old, new)
    # A new release's heading has the frame of an old one that left the far end of the list.
    yield from _match_by(_make_frame, *([u for u in side if not u.children] for side in (old, new)))
    yield from _match_rows(*([unit for unit in side if unit.cells] for side in (old, new)))
    yield from _match_replaced(old, new)


def _match_rows(old: Units, new: Units) -> Iterator[Pair]:
    """Yield the rows with one name: the first cell, or the second if more of those stayed."""

    def count_stayed(at: int) -> int:
        return len({row.cells[:2][at] for row in old} & {row.cells[:2][at] for row in new})

    column = max((0, -1), key=count_stayed)
    return _match_by(lambda row: row.cells[:2][column][1], old, new)


def _make_frame(unit: Unit) -> Hashable:
    """Return what stays when only its figures change. A row's first cell is its name."""
    return unit.cells and unit.cells[0][1], re.sub(r"\d+", "0", keep_letters(unit.wording))


def _match_by(key: Callable[[Unit], Hashable], old: Units, new: Units) -> Iterator[Pair]:
    """Yield the free units with equal keys: those that kept their order, and then the others."""
    old, new = list_unpaired(old), list_unpaired(new)
    if not (old and new):
        return
    was, now = [*map(key, old)], [*map(key, new)]
    for a, b, size in Levenshtein.opcodes(was, now).as_matching_blocks():
        yield from zip(old[a : a + size], new[b : b + size], strict=True)
    waiting: dict[Hashable, deque[Unit]] = defaultdict(deque)
    for unit, own in zip(new, now, strict=True):
        if not unit.partner:
            waiting[own].append(unit)
    for unit, own in zip(old, was, strict=True):
        if not unit.partner and waiting.get(own):
            yield unit, waiting[own].popleft()


def _match_parents(old: Units) -> Iterator[Pair]:
    """Yield the renamed headings and introductions, under which much the same units stand."""
    for was in reversed(list_unpaired(old)):
        partners = filter(None, (child.partner for child in was.children))
        for now, votes in Counter(partner.parent for partner in partners).most_common(1):
            is_like = now and (was.kind == "heading") == (now.kind == "heading")
            if now and is_like and 2 * votes >= min(len(was.children), len(now.children)):
                yield was, now


def _match_replaced(old: Units, new: Units) -> Iterator[Pair]:
    """Yield each value that took the place of another, as "In stock" does of "Sold out"."""
    from_below = set(_follow_pairs(old[::-1], new[::-1]))
    for pair in filter(from_below.__contains__, list(_follow_pairs(old, new))):
        was, now = pair
        are_states = all(u.kind == "paragraph" and is_state_like(u) and not u.is_link for u in pair)
        are_titles = was.is_title and now.is_title
        are_answers = was.has_label and now.has_label
        if are_states or are_titles or are_answers or _make_frame(was) == _make_frame(now):
            yield pair


def _follow_pairs(old: Units, new: Units) -> Iterator[Pair]:
    """Yield the free units that are equally far after the same pair, or after the start."""
    after = dict(pairwise([None, *new]))
    now = after.get(None)
    for was in old:
        if was.partner:
            now = after.get(was.partner)
        elif now and not now.partner:
            yield was, now
            now = after.get(now)


def _match_reworded(
    old: Units, new: Units, language: str, between: Sequence[Pair] = ()
) -> Iterator[Pair]:
    """Yield the units that are alike enough for their places, the most alike first.

    Those in `between` stand at the same place between their neighbours.
    """
    scores = rate_likeness(list_unpaired(old), list_unpaired(new), language, between)
    margins, in_place = {}, set(between)
    for (was, now), score in scores.items():
        if (was, now) in in_place:
            least = BETWEEN
        elif was.kind == "heading" and was.children:
            continue  # A heading has too few words, so its children will decide.
        else:
            least = UNDER if was.shares_parent(now) else ANYWHERE
        if score >= least:
            margins[was, now] = score - least / 2
    yield from sorted(margins, key=lambda pair: -margins[pair])


def rate_likeness(
    old: Units, new: Units, language: str, also: Iterable[Pair] = ()
) -> dict[Pair, float]:
    """Return the likeness, from 0 to 1, of the pairs that share rare words and of those in `also`.

    It is the mean of each one's share in the other, so a much shortened unit is still alike.
    """
    if not (old and new):
        return {}
    stem, stop = stemmer(language), stop_words(language)
    bags = {
        unit: {stem(t): FUNCTION_WORD if t in stop else 1.0 for t in tokenize(unit.wording)}
        for unit in (*old, *new)
    }
    postings: dict[str, list[Unit]] = defaultdict(list)
    for unit in new:
        for word in bags[unit]:
            postings[word].append(unit)
    pairs = list(also)
    for was in old:
        lists = sorted(filter(None, map(postings.get, bags[was])), key=len)[:_PROBES]
        votes = Counter(unit for units in lists for unit in units[:_POSTINGS])
        pairs += ((was, now) for now, _ in votes.most_common(_CANDIDATES))

    def rate(a: Mapping[str, float], b: Mapping[str, float]) -> float:
        shared = sum(weight for word, weight in a.items() if word in b)
        return shared and (shared / sum(a.values()) + shared / sum(b.values())) / 2

    return {(was, now): rate(bags[was], bags[now]) for was, now in pairs}
