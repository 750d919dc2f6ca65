"""Tell the numbers of a list, which are no edits, from figures that only open a line."""

import re
from collections.abc import Container, Iterable, Iterator, Set
from itertools import count, takewhile
from string import ascii_lowercase

LABEL = re.compile(
    r"(?:(?i:section|article|clause|§) ?)?\(?"
    r"(?P<number>\d{1,3}(?:\.\d{1,3})+|(?:\d{1,3}|[A-Za-z]|[ivx]+|[IVX]+)(?=[.):]))[.):]? "
)
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = [tens + units for tens in ("", "x", "xx", "xxx") for units in _UNITS][1:]


def list_numbers(texts: Iterable[str]) -> set[str]:
    """The labels that count up from the first of their kind. "2.5 GB" alone is a figure.

    >>> sorted(list_numbers(["1. Fees", "1.1 Tax is due.", "2.5 GB are free.", "2. Law"]))
    ['1', '1.1', '2']
    """
    labels = {label["number"].lower() for text in texts if (label := LABEL.match(text))}
    found = {n for series in (ascii_lowercase, _ROMAN) for n in _run(series, labels)}
    for outer in {label.rpartition(".")[0] for label in labels}:
        run = _run(_counting(outer), labels)
        found.update(run if run[1:] or outer in labels else ())
    return found


def split_number(text: str, numbers: Container[str]) -> tuple[str, str]:
    """The list number that opens `text`, if it is one of `numbers`, and the rest."""
    label = LABEL.match(text)
    if label and label["number"].lower() in numbers:
        return label["number"], text[label.end() :]
    return "", text


def _counting(outer: str) -> Iterator[str]:
    return (f"{outer}.{number}".lstrip(".") for number in count(1))


def _run(series: Iterable[str], labels: Set[str]) -> list[str]:
    return list(takewhile(labels.__contains__, series))
