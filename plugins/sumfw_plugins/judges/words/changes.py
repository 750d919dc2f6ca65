"""The strict test: what a sentence surely changes in a read one."""

import re

from sumfw.toolkit.lexicon import MEASURES, OPPOSITES

from .wording import Statement, Word, Wording, select_keys, trim_common_ends

Difference = tuple[tuple[str, str], ...]

ONE_EVENT = 21  # Days. Like reports that lie further apart are mostly of two events.
SPECIFIC = 5  # With fewer terms, two events may well be told in the same words.

_MOODS = {"not", "maybe", "if", "will", "must"}
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)|[a-z]+(rd|th)")
_NOT_A_TOTAL = re.compile(f"{_YEAR.pattern}|{_ORDINAL.pattern}|one")
_INCREMENTS = {"more", "new", "another", "further", "additional", "other"}
_VAGUE = {"peopl", "person", "rose", "rise", "risen", "climb", "reach", "total", "number", "least"}
_NEAR = 5  # The most terms between a figure and the word for what it counts.


def find_change(old: Statement, new: Statement) -> Difference:
    """Return the old and new words of each sure change; nothing if there is a doubt."""
    a, b = old.sentence, new.sentence
    if "?" in a.text[-2:] + b.text[-2:]:
        return ()
    then, now = a.document.date, b.document.date
    if then and now and abs((now - then).days) > ONE_EVENT:
        return _find_edit(old.words, new.words) if len(b.terms) >= SPECIFIC else ()
    return _find_edit(old.words, new.words) or _find_recount(old.words, new.words)


def _find_edit(old: Wording, new: Wording) -> Difference:
    """Return the old and new words, if the sentences are the same but for a fact."""
    was, now = trim_common_ends(old, new)
    if len(old) == len(new) and (pairs := _find_replaced_figures(old, new)):
        return tuple(dict.fromkeys((_spell([a]), _spell([b])) for a, b in pairs))
    is_reversed = _reverses(was, now, new) and any(
        w.role in ("term", "name") for w in new if w not in now
    )
    return ((_spell(was), _spell(now)),) if is_reversed else ()


def _find_recount(old: Wording, new: Wording) -> Difference:
    """Return the old and new figure, if each sentence has one of its own for the same thing."""
    was, now = _find_own_totals(old, new), _find_own_totals(new, old)
    if len(was) != 1 or len(now) != 1 or not _are_of_one_event(old, new):
        return ()
    a, b = _list_nearest_terms(old, was[0]), _list_nearest_terms(new, now[0])
    if a and b and a[0] in b and b[0] in a and MEASURES.isdisjoint((a[0], b[0])):
        return ((_spell([old[was[0]]]), _spell([new[now[0]]])),)
    return ()


def _find_replaced_figures(old: Wording, new: Wording) -> list[tuple[Word, Word]]:
    """Return the pairs of figures in which two sentences differ, if they differ in nothing else."""
    places = [at for at, word in enumerate(new) if word.key != old[at].key]
    are_figures = all(old[at].role == "number" and _is_amount(new, at) for at in places)
    are_moved = {old[at].key for at in places} & {new[at].key for at in places}
    is_of_another_year = len(places) > 1 and any(_YEAR.fullmatch(new[at].token) for at in places)
    is_change = are_figures and not are_moved and not is_of_another_year
    return [(old[at], new[at]) for at in places] if is_change else []


def _reverses(was: Wording, now: Wording, sentence: Wording) -> bool:
    """Return whether putting `now` for `was` surely alters the fact."""
    a, b = [word.role for word in was], [word.role for word in now]
    roles = {*a, *b}
    if roles <= {"day", "month"}:  # Another day changes a plan. In the past, it is another event.
        return bool(was and now and select_keys(sentence, "will"))
    if roles & _MOODS and roles <= _MOODS | {"function", "aux", "idle"}:
        before, after = _MOODS.intersection(a), _MOODS.intersection(b)
        return before ^ after == {"not"} or (before != after and len(before) == len(after) == 1)
    main = [[word.token for word in words if word.role != "aux"] for words in (was, now)]
    if len(main[0]) == len(main[1]) == 1:
        x, y = sorted(main[0] + main[1], key=len)
        return "name" not in roles and ({x, y} in OPPOSITES or y == f"un{x}")
    is_mirrored = [word.key for word in was] == [word.key for word in reversed(now)]
    return is_mirrored and a == ["name", "term", "name"] and not was[0].ends_clause


def _is_amount(words: Wording, at: int) -> bool:
    """Return whether a word is a figure, and neither a date nor a label such as "Route 12"."""
    around = words[max(0, at - 1) : at + 2]
    if words[at].role != "number" or select_keys(around, "month"):
        return False
    if _ORDINAL.fullmatch(words[at].token) and around[-1].role == "term":  # "The third part".
        return False
    if not at:
        return not words[0].ends_clause and around[-1].role != "name"  # Or it numbers an item.
    before = around[0]
    return before.ends_clause or (before.role != "name" and before.token != "number")


def _find_own_totals(words: Wording, other: Wording) -> list[int]:
    """Return the places of the amounts that `other` lacks: no years, ranks or increments."""
    shared = select_keys(other, "number")
    return [
        at
        for at, word in enumerate(words)
        if word.role == "number" and word.key not in shared and _is_amount(words, at)
        if re.fullmatch(r"-?[\d.]+", word.key) and not _NOT_A_TOTAL.fullmatch(word.token)
        if _INCREMENTS.isdisjoint(each.token for each in words[max(0, at - 1) : at + 2])
    ]


def _list_nearest_terms(words: Wording, at: int) -> list[str]:
    """Return the terms around a figure in its clause, the nearest first."""
    distances = {}
    for step, distance in ((1, 0), (-1, 1)):
        place = at + step
        while 0 <= place < len(words) and not words[min(place, place - step)].ends_clause:
            if (word := words[place]).role == "number":
                break
            if word.role in ("term", "symbol") and word.key not in _VAGUE:
                distances[word.key] = distance + abs(place - at)
            place += step
    return sorted(distances, key=distances.__getitem__)[:_NEAR]


def _are_of_one_event(old: Wording, new: Wording) -> bool:
    """Return whether `new` shares a name with `old`, or all its terms, and names nothing else."""
    before, after = ({word.key for word in words} for words in (old, new))
    terms = select_keys(old, "term", "name")
    is_anchored = select_keys(old, "name") & after or (len(terms) > 1 and terms <= after)
    # Another name or year may be that of another event, or of a part of this one.
    has_other_year = any(map(_YEAR.fullmatch, before ^ after))
    return bool(is_anchored) and select_keys(new[1:], "name") <= before and not has_other_year


def _spell(words: Wording) -> str:
    return "".join(word.spelling for word in words).strip()
