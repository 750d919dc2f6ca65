"""Which unit of the old version is which of the new."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import pairwise

from .units import Unit, bare

HEADINGS = ("heading", "title")


class Matching:
    """The pairs found so far, and what each unit stands under and beside."""

    def __init__(self, old: Sequence[Unit], new: Sequence[Unit]) -> None:
        self.old, self.new = old, new
        self.partner: dict[Unit, Unit] = {}
        self.parent = {**_parents(old), **_parents(new)}
        self.children: dict[Unit, list[Unit]] = defaultdict(list)
        for unit, parent in self.parent.items():
            self.children[parent].append(unit)
        # To stand under the title alone is to stand at the top.
        titles = (side[0] for side in (old, new) if all(unit.path for unit in side[1:]) and side)
        self._tops = {None, *(unit for unit in titles if unit.kind in HEADINGS)}
        self.after = dict([*pairwise(old), *pairwise(new)])
        self.before = {second: first for first, second in self.after.items()}

    def pair(self, old: Unit, new: Unit) -> None:
        self.partner[old], self.partner[new] = new, old

    def single(self, units: Iterable[Unit]) -> list[Unit]:
        return [unit for unit in units if unit not in self.partner]

    def pair_the_same(self) -> None:
        """Pair equal units, first those in the most alike place.

        A new figure in the same place beats the same words in another. Else a price that rises to
        that of the next plan would seem to have moved.
        """
        outline = cache(self._without_figures)
        deepest = max((len(unit.path) for unit in (*self.old, *self.new)), default=0)
        for depth in range(max(deepest, 1), 0, -1):
            for what in (_key, outline):
                self._pair_by(lambda unit: (unit.path[-depth:], what(unit)))  # noqa: B023
        self._pair_by(_key)

    def pair_by_children(self) -> None:
        """A heading or an introduction is renamed if much the same stands under another."""
        for old in reversed(self.single(self.old)):
            children = self.children.get(old, [])
            partners = filter(None, map(self.partner.get, children))
            for new, votes in Counter(map(self.parent.get, partners)).most_common(1):
                if new is None or new in self.partner:
                    continue
                same_kind = (old.kind in HEADINGS) == (new.kind in HEADINGS)
                if same_kind and 2 * votes >= min(len(children), len(self.children[new])):
                    self.pair(old, new)

    def moves(self, guessed: bool) -> set[Unit]:
        """The new units that moved.

        A `guessed` heading may be none, so it must be in both versions, and the text must really
        have another order.
        """
        pairs = [(self.partner[new], new) for new in self.new if new in self.partner]
        moved = [pair for pair in pairs if self.is_moved(*pair)]
        if not guessed:
            return {new for _, new in moved}
        runs: dict[Unit | None, Unit] = {}
        for old, new in pairs:
            above = self.before.get(new)
            goes_on = above in self.partner and self.partner.get(self.before.get(old, old)) is above
            runs[old] = runs[new] = runs[above] if goes_on else new
        return {
            new
            for old, new in moved
            if all(
                not place or (self._is_shared(place) and runs[place] is not runs[new])
                for place in (self._place(old), self._place(new))
            )
        }

    def is_moved(self, old: Unit, new: Unit) -> bool:
        """Whether they stand under different things."""
        was, now = self._place(old), self._place(new)
        if {was, now} <= self._tops:
            return False
        return now is not (was and self.partner.get(was, was))

    def _place(self, unit: Unit) -> Unit | None:
        """A sentence that comes or goes before a list does not move the list."""
        parent = self.parent.get(unit)
        while parent and parent.kind not in HEADINGS and not self._is_shared(parent):
            parent = self.parent.get(parent)
        return parent

    def _is_shared(self, parent: Unit) -> bool:
        return self.partner.get(parent) in self.children

    def _without_figures(self, unit: Unit) -> Hashable:
        if unit in self.children:  # One release's heading is not that of another.
            return unit
        if unit.cells:
            return "row", unit.cells[0][1]
        return re.sub(r"\d+", "0", bare(unit.wording))

    def _pair_by(self, key: Callable[[Unit], Hashable]) -> None:
        """Pair what is unique, then what stands beside a pair, then the rest in order (Heckel)."""
        groups: dict[Hashable, tuple[list[Unit], list[Unit]]] = defaultdict(lambda: ([], []))
        for side, units in enumerate((self.old, self.new)):
            for unit in self.single(units):
                groups[key(unit)][side].append(unit)
        repeated = []
        for old, new in groups.values():
            if len(old) == len(new) == 1:
                self.pair(old[0], new[0])
            elif old and new:
                repeated.append((old, new))
        if repeated:
            group_of = {u: at for at, (old, new) in enumerate(repeated) for u in (*old, *new)}
            self._pair_neighbours(self.old, self.after, group_of)
            self._pair_neighbours(self.old[::-1], self.before, group_of)
        for old, new in repeated:
            for pair in zip(self.single(old), self.single(new), strict=False):
                self.pair(*pair)

    def _pair_neighbours(
        self, units: Sequence[Unit], step: dict[Unit, Unit], group_of: dict[Unit, int]
    ) -> None:
        for beside, old in pairwise(units):
            if old in group_of and old not in self.partner and beside in self.partner:
                new = step.get(self.partner[beside])
                if new and new not in self.partner and group_of.get(new) == group_of[old]:
                    self.pair(old, new)


def _key(unit: Unit) -> str:
    return unit.key


def _parents(units: Sequence[Unit]) -> dict[Unit, Unit]:
    """A heading or an introduction is the unit just before the first one under it."""
    owners: dict[tuple[str, ...], Unit] = {}
    parents = {}
    for above, unit in pairwise(units):
        if len(unit.path) > len(above.path):
            owners[unit.path] = above
        if unit.path in owners:
            parents[unit] = owners[unit.path]
    return parents
