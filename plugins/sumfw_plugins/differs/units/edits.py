"""The additions, changes, moves and removals between two versions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from sumfw.toolkit.edits import pieces

from .likeness import pair_the_alike
from .matching import Matching
from .recutting import cut_alike
from .units import Unit, without_targets

RELATED = 0.2  # Versions share at least this much of the shorter one's text.

Difference = tuple[tuple[str, str], ...]


class Edit(NamedTuple):
    old: Unit | None
    new: Unit | None
    difference: Difference = ()
    moved: bool = False

    @property
    def unit(self) -> Unit:
        """The new unit; for a removal, the old."""
        return cast(Unit, self.new or self.old)


class Comparison(NamedTuple):
    edits: list[Edit]
    units: int
    """How many the new version has."""
    unrelated: bool


def compare(old: list[Unit], new: list[Unit], language: str, guessed: bool) -> Comparison:
    old, new = cut_alike(old, new)
    matching = Matching(old, new)
    matching.pair_the_same()
    matching.pair_by_children()
    pair_the_alike(matching, language)
    matching.pair_by_children()
    matching.pair_by_labels()
    shares = [_share(side, matching.partner) for side in (old, new) if side]
    unrelated = len(shares) == 2 and max(shares) < RELATED
    partner = {} if unrelated else matching.partner
    columns = _columns(old), _columns(new)
    edits, moves = [], matching.moves(guessed)
    for now in new:
        if (was := partner.get(now)) is None:
            edits.append(Edit(None, now))
            continue
        if was.cells and now.cells:
            difference = tuple(_by_column(was, now, columns[0][was.path], columns[1][now.path]))
        else:
            difference = _by_word(was.wording, now.wording)
        if difference or now in moves:
            edits.append(Edit(was, now, difference, now in moves))
    edits += (Edit(was, None) for was in old if was not in partner)
    return Comparison(edits, len(new), unrelated)


def _share(units: Sequence[Unit], partner: Mapping[Unit, Unit]) -> float:
    paired = sum(len(unit.text) for unit in units if unit in partner)
    return paired / sum(len(unit.text) for unit in units)


def _by_word(was: str, now: str) -> Difference:
    if was == now or _unspaced(was) == _unspaced(now):
        return ()
    changed = (piece for piece in pieces(was, now, cased=True) if piece.changed)
    found = [(piece.old.strip(), piece.new.strip()) for piece in changed]
    return tuple(pair for pair in found if _unspaced(pair[0]) != _unspaced(pair[1])) or (
        (was, now),
    )


def _unspaced(text: str) -> str:
    """White space is no edit, except between two figures."""
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def _columns(units: Sequence[Unit]) -> dict[tuple[str, ...], set[str]]:
    names = defaultdict(set)
    for unit in units:
        for name, _ in unit.cells:
            names[unit.path].add(name)
    # A row names only the cells that it fills, and a column may be empty.
    for header, row in pairwise(units):
        if header.kind == "heading" and row.cells and header.path == row.path:
            text = header.document.text[header.start : header.end]
            names[row.path].update(" ".join(name.split()) for name in re.split(r"\n\n|\|", text))
    return names


def _by_column(was: Unit, now: Unit, had: set[str], has: set[str]) -> Iterator[tuple[str, str]]:
    """The cells that differ, by name. A renamed column is an edit of the header alone."""
    renamed = {
        old: new
        for (old, _), (new, _) in zip(was.cells, now.cells, strict=False)
        if old not in has and new not in had
    }
    texts: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name, text in was.cells:
        texts[renamed.get(name, name)][0].append(text)
    for name, text in now.cells:
        texts[name][1].append(text)
    for name, (old, new) in texts.items():
        whole = without_targets(" ".join(old)), without_targets(" ".join(new))
        found = _by_word(*whole)
        for pair in found if not name or all(map(all, found)) else [whole]:
            a, b = (f"{name}: {side}" if name and side else side for side in pair)
            yield a, b
