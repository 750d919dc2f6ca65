"""The additions, changes, moves and removals between two versions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import sumfw
from sumfw.toolkit.edits import pieces
from sumfw.toolkit.outline import under

from .importance import MINOR, Scale
from .likeness import pair_the_alike
from .matching import Matching
from .recutting import cut_alike
from .units import Difference, Unit, UnitEdit, units_of, without_targets

RELATED = 0.2  # Versions share at least this much of the shorter one's text.


def compare(versions: sumfw.Versions) -> sumfw.Comparison:
    # Both must be cut in the same way, or one version's structure would pass for edits.
    guessed = not all(document.outline for document in (*versions.old, *versions.new))
    old, new = units_of(versions, guessed)
    old, new = cut_alike(old, new)
    matching = Matching(old, new)
    matching.pair_the_same()
    matching.pair_by_children()
    pair_the_alike(matching, versions.language)
    matching.pair_by_children()
    matching.pair_by_labels()
    shares = [_share(side, matching.partner) for side in (old, new) if side]
    unrelated = len(shares) == 2 and max(shares) < RELATED
    partner = {} if unrelated else matching.partner
    columns = _columns(old), _columns(new)
    edits, moves = [], matching.moves(guessed)
    for now in new:
        if (was := partner.get(now)) is None:
            edits.append(UnitEdit(None, now))
            continue
        if was.cells and now.cells:
            difference = tuple(_by_column(was, now, columns[0][was.path], columns[1][now.path]))
        else:
            difference = _by_word(was.wording, now.wording)
        if difference or now in moves:
            edits.append(UnitEdit(was, now, difference, now in moves))
    edits += (UnitEdit(was, None) for was in old if was not in partner)
    scale = Scale(versions.language, versions.query)
    changes = [_change(edit, scale(edit)) for edit in edits]
    unchanged = len(new) - sum(not change.removed for change in changes)
    return sumfw.Comparison(changes, unchanged, related=not unrelated)


def _change(edit: UnitEdit, score: float) -> sumfw.Change:
    unit = edit.unit
    was = edit.old if edit.new else None
    pick = sumfw.Pick(
        unit.text,
        unit.document,
        unit.start,
        unit.end,
        score,
        was=was.text if was else None,
        under=_under(unit),
        was_under=_under(was) if was and edit.moved else None,
        difference=edit.difference,
        mark=sumfw.Mark.MINOR if score == MINOR else None,
    )
    return sumfw.Change(pick, removed=edit.new is None)


def _under(unit: Unit) -> str:
    place = "title" if unit.kind == "title" else under(unit.document, unit.start)
    return " > ".join(filter(None, [place, unit.label.text if unit.label else ""]))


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
