"""Short units that mean nothing without a name or a question: a price, a state, a "Yes".

A short line is a state, and not a name, if it recurs among its neighbours, or if another takes its
place beside a line that stays.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, pairwise

from sumfw.toolkit.punctuation import ends_sentence

from .pages import is_only_noise
from .units import Unit

_STATE, _ANSWER = 6, 12  # The most words in a state, and in an answer or a name.
_NAME = re.compile(r"[^\W\d]|\W*\d* ?[A-Z][a-z]")  # How one starts: "42 Express", but not "42 GB".
_NOT_IN_NAME = re.compile(r"[$€£¥₹%]|: | [-–—] ")
_CODE = re.compile(r" --?[a-z]|[=;{}]")
_ASKS = ("?", ":", "？", "：", "؟")

Run = list[Unit]


def set_labels(old: Sequence[Unit], new: Sequence[Unit]) -> None:
    """Make each label the parent of the units that belong to it."""
    runs = _split_into_runs(old) + _split_into_runs(new)
    counts = (Counter((unit.under, unit.key) for unit in run) for run in runs)
    repeated = {line for count in counts for line in count if count[line] > 1}
    lines = (unit for run in runs for unit in run if (unit.under, unit.key) in repeated)
    recurring = set(filter(is_state_like, lines))
    states = recurring.union(*_find_replaced(_find_twins(old, new), runs, recurring))
    # In some lists each state comes before its name.
    inverted = {run[0].under for run in runs if run[0] in recurring and run[-1] not in states}
    for run in runs:
        for above, unit in pairwise(run[::-1] if run[0].under in inverted else run):
            if label := _choose_label(above, unit, states):
                unit.parent, unit.has_label, unit.under = label, True, (*unit.under, label.text)


def is_state_like(unit: Unit) -> bool:
    """Return whether `unit` is a line of a few words, and not a sentence or code."""
    text = unit.wording
    is_short = text.count(" ") < _STATE
    return is_short and not (ends_sentence(text) or _CODE.search(text)) and _is_line(unit)


def _is_line(unit: Unit) -> bool:
    line = unit.document.text[slice(*unit.document.line_at(unit.start))]
    return unit.kind in ("paragraph", "item") and len(line.strip("•-* ")) <= len(unit.text)


def _split_into_runs(units: Sequence[Unit]) -> list[Run]:
    """Return each series of paragraphs, or of items, in one place."""
    units = [unit for unit in units if not (unit.in_changelog or is_only_noise(unit.wording))]
    groups = groupby(units, lambda unit: (unit.kind, unit.under, id(unit.document)))
    return [[*run] for (kind, *_), run in groups if kind in ("paragraph", "item")]


def _find_twins(old: Sequence[Unit], new: Sequence[Unit]) -> dict[Unit, Unit]:
    """Return the old units whose words each version has exactly once, each with the new one."""
    counts, by_key = Counter(unit.key for unit in (*old, *new)), {unit.key: unit for unit in new}
    return {unit: by_key[unit.key] for unit in old if counts[unit.key] == 2 and unit.key in by_key}


def _find_replaced(
    twins: dict[Unit, Unit], runs: Sequence[Run], recurring: Set[Unit]
) -> Iterator[tuple[Unit, Unit]]:
    """Yield the lines that take each other's place beside one of the `twins`."""
    stable = {*twins, *twins.values()}
    # A line that kept its place is a name, even beside a state that went to another name.
    places = {unit: at for run in runs for at, unit in enumerate(run)}
    names = {old.key for old, new in twins.items() if places.get(old) == places.get(new)}
    for step in (1, -1):
        beside = {a: b for run in runs for a, b in pairwise(run[::step]) if b.key not in names}
        for old, new in twins.items():
            was, now = beside.get(old), beside.get(new)
            if not (was and now) or was.key == now.key or not any(map(is_state_like, (was, now))):
                continue
            # A line that both versions have may only have been pushed aside, by a new card.
            beyond = {beside[unit].key if unit in beside else "" for unit in (was, now)}
            is_in_place = len(beyond) == 1 or stable.isdisjoint((was, now))
            # Headlines and the items of a list are peers, and so is a line with a name of its own.
            keeps_name = was.wording.split()[:1] == now.wording.split()[:1]
            is_peer = was.is_link or now.is_link or was.kind == "item" or keeps_name
            if is_in_place and (was in recurring or now in recurring or not is_peer):
                yield was, now


def _choose_label(above: Unit, unit: Unit, states: Set[Unit]) -> Unit | None:
    """Return the label of `unit`: the unit `above` it, the label of that, or none."""
    inherited = above.parent if above.has_label else None
    if unit in states:
        return above if above not in states and _is_name(above) else inherited
    words = unit.wording.count(" ") + 1
    is_next_item = unit.kind == "item" and "\n" in unit.document.text[above.end : unit.start]
    if words > _ANSWER or is_next_item or (above.is_link and unit.is_link) or _is_prompt(unit):
        return None
    # Only a question is answered by the first sentence of a longer paragraph.
    if above not in states and _is_prompt(above) and (above.text.endswith(_ASKS) or _is_line(unit)):
        return above
    has_figure = any(map(str.isdigit, unit.wording))
    return inherited if words <= (_STATE if has_figure else 2) else None


def _is_name(unit: Unit) -> bool:
    """Return whether `unit` may name a state. "Jubilee: Busy" already has one."""
    text = unit.wording
    is_plain = text.count(" ") < _ANSWER and not (ends_sentence(text) or _NOT_IN_NAME.search(text))
    return bool(is_plain and _NAME.match(text)) or text.endswith(_ASKS)


def _is_prompt(unit: Unit) -> bool:
    """Return whether `unit` is a question or a short name, which what follows it may answer."""
    is_short = unit.kind == "paragraph" and is_state_like(unit)
    return unit.wording.endswith(_ASKS) or (is_short and _is_name(unit))
