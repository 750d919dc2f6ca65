"""Tell the numbers of a list, which are no edits, from figures that only open a line."""

import re
from collections.abc import Sequence

LABEL = re.compile(
    r"(?:(?i:section|article|clause|§) ?)?\(?"
    r"(?P<number>\d{1,3}(?:\.\d{1,3})+|(?:\d{1,3}|[A-Za-z]|[ivx]+|[IVX]+)(?=[.):]))[.):]? "
)
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = [tens + units for tens in ("", "x", "xx", "xxx") for units in _UNITS]


def without_numbers(texts: Sequence[str]) -> list[str]:
    """Each text without its number, if the count has a neighbour: "2.5 GB" alone is a figure.

    >>> without_numbers(["1. Fees", "1.1 Tax is due.", "2.5 GB are free.", "2. Law"])
    ['Fees', 'Tax is due.', '2.5 GB are free.', 'Law']
    """
    labels = {at: label for at, text in enumerate(texts) if (label := LABEL.match(text))}
    latest: dict[str, int] = {}
    counted = set()
    for at, label in labels.items():
        number = label["number"]
        before = [latest[each] for each in _predecessors(number) if each in latest]
        if before or number in ("1", "a", "i"):
            counted.update([at, *before])
        latest[number] = at
    return [text[labels[at].end() :] if at in counted else text for at, text in enumerate(texts)]


def _predecessors(number: str) -> list[str]:
    if number[0].isdigit():
        outer, dot, last = number.rpartition(".")
        return [outer if outer and int(last) == 1 else f"{outer}{dot}{int(last) - 1}"]
    found = [chr(ord(number) - 1)] if len(number) == 1 else []
    if number.lower() in _ROMAN:
        roman = _ROMAN[_ROMAN.index(number.lower()) - 1]
        found.append(roman if number.islower() else roman.upper())
    return found
