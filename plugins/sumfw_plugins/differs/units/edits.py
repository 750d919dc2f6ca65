"""The additions, changes, moves and removals between two versions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import sumfw
from sumfw.toolkit.edits import pieces
from sumfw.toolkit.text import UNSPACED

from .cutting import cut_into_units, strip_targets
from .importance import MINOR, score_edits
from .matching import list_unpaired, pair_units
from .moves import find_copies, find_moves, find_originals
from .units import Difference, Unit, UnitEdit

RELATED = 0.2  # Versions share at least this much of the shorter one's text.

# Wrapping may put a space here. Elsewhere a space has a meaning: "not able", "rm -r / tmp".
_EDGE = rf"""[{UNSPACED}\u3001-\u303f\uff01-\uff1f.,;:!?()\[\]|"'“”‘’«»–—]"""
_IDLE_SPACE = re.compile(
    rf"""(?x) \ (?: (?={_EDGE})
    | (?<={_EDGE}\ ) (?<!\d[.,]\ (?=\d))  # But "1, 200" is not "1,200".
    | (?<=\w[-/]\ ) )"""
)


def compare(versions: sumfw.Versions) -> sumfw.Comparison:
    """Return every edit from the old version to the new, each with its score."""
    old, new = cut_into_units(versions)
    pair_units(old, new, versions.language)
    related = not (old and new) or max(_measure_paired(old), _measure_paired(new)) >= RELATED
    if related:
        edits = list(_list_edits(old, new, versions.language))
    else:
        edits = [UnitEdit(None, now) for now in new] + [UnitEdit(was, None) for was in old]
    edits = [edit for edit in edits if edit.old or not _heads_new_entries(edit.unit)]
    changes = list(map(_make_change, edits, score_edits(edits, old, new, versions)))
    return sumfw.Comparison(changes, len(new) - sum(bool(edit.new) for edit in edits), related)


def _measure_paired(units: Sequence[Unit]) -> float:
    """Return the share of the text that is in both versions."""
    return sum(len(u.text) for u in units if u.partner) / sum(len(u.text) for u in units)


def _heads_new_entries(unit: Unit) -> bool:
    """Return whether `unit` is a changelog's heading that is shown anyway, above a new entry."""
    is_name = unit.kind in ("heading", "item") and not unit.text.endswith(".")
    is_heading = unit.in_changelog and (is_name or unit.text.endswith(":"))
    return is_heading and any(unit.text in each.under for each in list_unpaired(unit.children))


def _list_edits(old: Sequence[Unit], new: Sequence[Unit], language: str) -> Iterator[UnitEdit]:
    copies = find_copies(new, old) | find_copies(old, new)
    moved, originals = find_moves(old, new, copies), find_originals(old, new, copies, language)
    for now in new:
        if not (was := now.partner or originals.get(now)):
            yield UnitEdit(None, now, is_copy=now in copies)
            continue
        if was.cells and now.cells and bool(was.columns) == bool(now.columns):
            difference = tuple(_compare_cells(was, now))
        else:
            difference = _compare_words(was.wording, now.wording) or _compare_indentation(was, now)
        if difference or now in moved:
            yield UnitEdit(was, now, difference, now in moved)
    yield from (UnitEdit(was, None, is_copy=was in copies) for was in list_unpaired(old))


def _make_change(edit: UnitEdit, score: float) -> sumfw.Change:
    unit, was, was_under = edit.unit, edit.old if edit.new else None, None
    if was and edit.moved:
        item = f"item {was.number}" if was.number and unit.number else ""
        was_under = " > ".join(filter(None, [*was.under, item]))
    pick = sumfw.Pick(
        _show(unit),
        unit.document,
        unit.start,
        unit.end,
        score,
        was=_show(was) if was else None,
        under=" > ".join(filter(None, unit.under)),
        was_under=was_under,
        difference=edit.difference,
        mark=sumfw.Mark.MINOR if score == MINOR else None,
    )
    return sumfw.Change(pick, removed=edit.new is None)


def _show(unit: Unit) -> str:
    """Return its text; code keeps its lines and indentation."""
    if unit.kind == "code":
        return unit.document.text[unit.start : unit.end].replace("\r\n", "\n")
    return unit.text


def _compare_words(was: str, now: str) -> Difference:
    """Return the old and new words of each stretch that differs in more than its wrapping."""

    def differ(a: str, b: str) -> bool:
        return a != b and _IDLE_SPACE.sub("", a) != _IDLE_SPACE.sub("", b)

    if not differ(was, now):
        return ()
    found = [(piece.old.strip(), piece.new.strip()) for piece in pieces(was, now, cased=True)]
    return tuple(pair for pair in found if differ(*pair)) or ((was, now),)


def _compare_indentation(was: Unit, now: Unit) -> Difference:
    """Return the first line of code that is indented otherwise, with its old and new depth."""
    if not was.kind == now.kind == "code":
        return ()
    texts = (u.document.text[u.document.line_at(u.start)[0] : u.end] for u in (was, now))
    sides = (filter(str.strip, text.expandtabs().splitlines()) for text in texts)
    for lines in zip(*sides, strict=False):
        old, new = (f"{e.strip()} (indented by {len(e) - len(e.lstrip())})" for e in lines)
        if old != new and lines[0].strip() == lines[1].strip():
            return ((old, new),)
    return ()


def _compare_cells(was: Unit, now: Unit) -> Iterator[tuple[str, str]]:
    """Yield the cells that differ, by name. A renamed column is an edit of the header alone."""
    gone = [name for name in was.columns if name not in now.columns]
    renamed = dict(zip(gone, (n for n in now.columns if n not in was.columns), strict=False))
    texts: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name, text in was.cells:
        texts[renamed.get(name, name)][0].append(text)
    for name, text in now.cells:
        texts[name][1].append(text)
    for name, (old, new) in texts.items():
        whole = strip_targets(" ".join(old)), strip_targets(" ".join(new))
        found = _compare_words(*whole)
        for pair in found if not name or all(map(all, found)) else [whole]:
            a, b = (f"{name}: {side}" if name and side else side for side in pair)
            yield a, b
