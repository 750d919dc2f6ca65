"""A document's outline: made from what a reader found, or guessed from the layout of plain text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise, zip_longest
from typing import Literal, NamedTuple

import attrs

from ._model import Block, Document
from ._text import fenced
from ._text.punctuation import CLOSERS, ends_sentence

BULLETS = "•◦▪‣●■►"
"""The characters that open a list item, even with no space after them."""

_NAME = 100  # The characters of an introduction that are kept, from its end.
_HEADING = 80  # The characters of the longest one.
_NARROWEST, _WIDEST = 25, 140  # The lines of wrapped text.
_MARKER = re.compile(rf"[{BULLETS}]\s*|[-*+–·]\s+|(?=\(?(?:\d\d?[.)]|[a-z]\))\s)")
_PARAGRAPH = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_FIELD = re.compile(r"[^:\n]{1,40}: +\S")
_RULE = re.compile(r"[-=*_~+|: ]{3,}")
_VERB = r"""(?:is|are|was|were|has|have|had|will|must|can|may)(?:n['’]?t)?\b
    | [a-z]{2,}[^e\W]ed (?:$|\ (?:at|by|for|from|on|to|until)\b)"""
_VALUE = r"(?:[A-Z][a-z]+\.?\ |[$€£¥])? (?!(?:19|20)\d\d\b) \d | \w+day\b | tomorrow"
_DATE = r"(?:\d\d?\ [A-Z]\w+|[A-Z]\w+\ \d\d?),?\ \d{4}"
_STATEMENT = re.compile(
    rf"""(?x) ^(?:I|We|You|He|She|They|It)\b
    | ^(?!Wh|How|Not\ |Get) .*?\ (?:{_VERB})  # "Road closed", but not "Getting started".
    | (?:\ [a-z]+|:)\ (?:{_VALUE})                 # "Fee: $4", but not "Chapter 4".
    | ^(?!\w+day)\w+\ {_DATE}$                     # "Due 4 May 2025"
    """
)


class Part(NamedTuple):
    """A block, before it is known what it stands under."""

    start: int
    end: int
    kind: Literal["heading", "paragraph", "item", "columns", "row", "code"] = "paragraph"
    level: int = 0
    """A heading's rank, 1 being the highest; else the number of lists and tables around it."""
    columns: tuple[str, ...] = ()
    """For a row, the name of each of its cells."""


def nested(text: str, parts: Iterable[Part]) -> Iterator[Block]:
    """Yield each part with its headings, and the last sentence before its list or table.

    The last name in a row's `under` is always its columns, such as "Plan | Price".
    """
    headings: dict[int, str] = {}
    introductions: dict[int, str] = {}
    above = Part(0, 0, "heading")
    for part in parts:
        start, end, kind, level, columns = part
        if kind == "heading":
            headings, introductions = {k: v for k, v in headings.items() if k < level}, {}
        else:
            # A table does not go on with the list above it, nor a list with the table.
            goes_on = (kind == "item") == (above.kind == "item")
            introductions = {k: v for k, v in introductions.items() if k < level + goes_on}
            if above.kind in ("paragraph", "item") and above.level < level:
                last = _find_last_sentence(text[above.start : above.end])
                # A table has a caption or stands by itself; a list is seldom without its sentence.
                if kind == "item" or len(last) <= _HEADING / 2 or not last.endswith("."):
                    introductions[level] = last
        names = (*headings.values(), *introductions.values())
        if kind == "row":
            names += (" | ".join(name.replace("|", "/") for name in columns) * any(columns),)
        yield Block(start, end, "heading" if kind == "columns" else kind, names)
        if kind == "heading":
            headings[level] = " ".join(text[start:end].split())
        above = part


def cells(document: Document, row: Block) -> list[tuple[str, str]]:
    """Return the column's name and the text of each cell of a row that has any."""
    text = document.text[row.start : row.end]
    texts = [" ".join(cell.split()) for cell in text.split("\n\n" if "\n\n" in text else "|")]
    names = row.under[-1].split(" | ") if row.under else []
    return [(name, cell) for name, cell in zip_longest(names, texts, fillvalue="") if cell]


def outlined(document: Document) -> Document:
    """Return `document`, with a guessed outline if it has none."""
    return (
        document
        if document.outline
        else attrs.evolve(document, outline=_guess_outline(document.text))
    )


def under(document: Document, offset: int) -> str:
    """Return what the text at `offset` stands under, as one string.

    >>> under(Document("Terms\\n\\nRead them. You may:\\n- print\\n- copy"), 30)
    'Terms > You may:'
    """
    block = outlined(document).block_at(offset)
    return " > ".join(filter(None, block.under)) if block else ""


def is_statement(line: str) -> bool:
    """Return whether a line with no stop seems to state a fact, and so is no mere heading.

    >>> [*map(is_statement, ["Meeting moved to 3pm", "Total: $420", "Chapter 3", "What is new"])]
    [True, True, False, False]
    """
    return bool(_STATEMENT.search(line))


def _find_last_sentence(text: str) -> str:
    last = re.split(r"(?<=\w\w[.!?]) (?=[^a-z])", " ".join(text.split()))[-1].removeprefix("• ")
    return last if len(last) <= _NAME else "… " + last[-_NAME:].split(" ", 1)[-1]


@lru_cache(maxsize=8)
def _guess_outline(text: str) -> tuple[Block, ...]:
    return tuple(nested(text, _guess_headings(text, list(_find_parts(text)))))


def _find_parts(text: str) -> Iterator[Part]:
    """Yield the blocks of code, and the parts of the text around them."""
    start = 0
    for code in fenced(text):
        yield from _find_prose_parts(text, start, code[0])
        yield Part(*code, "code")
        start = code[1]
    yield from _find_prose_parts(text, start, len(text))


def _find_prose_parts(text: str, first: int, last_end: int) -> Iterator[Part]:
    """Yield the parts that blank lines, bullets, bars, underlines and # set apart."""
    for paragraph in _PARAGRAPH.finditer(text, first, last_end):
        parts: list[Part] = []
        columns: tuple[str, ...] = ()
        lines = [*re.finditer(r"(?m)^([^\S\n]*+)(\S(?:.*\S)?)", paragraph[0])]
        above, was_apart = "", False
        for found, below in zip(lines, [*(each[2] for each in lines[1:]), ""], strict=True):
            (start, end), line = (paragraph.start() + at for at in found.span(2)), found[2]
            last = parts[-1] if parts else Part(0, 0, "heading")
            is_open = last.kind == "paragraph" and not _is_punctuated(above)
            may_wrap = is_open and len(above) >= _NARROWEST
            is_apart = not is_open and not found[1] and _stands_apart(line, below)
            may_join = not (is_apart or was_apart) and len(above) <= _WIDEST
            if _RULE.fullmatch(line):
                if last.kind == "row" and len(parts) == 1:
                    parts[-1] = last._replace(kind="columns")
                    columns = tuple(name.strip() for name in above[1:-1].split("|"))
                elif is_open and _measure(last) <= _HEADING:
                    parts[-1] = last._replace(kind="heading", level=1 if "=" in line else 2)
            elif hashes := re.match(r"(#{1,6}) +", line):
                parts.append(Part(start + hashes.end(), end, "heading", len(hashes[1])))
            elif line[0] == line[-1] == "|" and line[2:]:
                parts.append(Part(start + 1, end - 1, "row", 1, columns))
            elif (marker := _MARKER.match(line)) and (not may_wrap or _has_list(paragraph[0])):
                parts.append(Part(start + marker.end(), end, "item", 1 + min(len(found[1]), 16)))
            elif last.kind in ("paragraph", "item") and may_join:
                parts[-1] = last._replace(end=end)
            else:
                parts.append(Part(start, end))
            above, was_apart = line, is_apart and parts[-1:] == [Part(start, end)]
        yield from parts


def _stands_apart(line: str, below: str) -> bool:
    """Return whether a line with no stop is too short to be wrapped into the prose below it."""
    is_short = len(line) < max(_NARROWEST, len(below) / 2) and not line[0].islower()
    is_prose = below[:1].isupper() and (ends_sentence(below) or len(below) > 2 * _NARROWEST)
    return is_short and is_prose and not _is_punctuated(line)


def _is_punctuated(line: str) -> bool:
    return ends_sentence(line) or line.rstrip(CLOSERS).endswith((",", ";", ":", "—"))


@lru_cache(maxsize=1)
def _has_list(paragraph: str) -> bool:
    """Return whether several lines open with a marker. One dash or number may be a wrapped line."""
    return sum(bool(_MARKER.match(line.lstrip())) for line in paragraph.split("\n")) > 1


def _guess_headings(text: str, parts: list[Part]) -> Iterator[Part]:
    """Yield `parts`, with headings and lists found among the short lines that have no stop.

    Several in a row may as well be names and their states, and a wrong heading is worse than none.
    """

    def is_bare(part: Part) -> bool:
        line = text[part.start : part.end] if _measure(part) <= _HEADING else "."
        is_one_line = not 0 <= line.find("\n") < _NARROWEST  # It may be wrapped.
        is_plain = part.kind == "paragraph" and part not in fields
        return is_plain and is_one_line and not _is_punctuated(line)

    def make_heading(part: Part) -> Part:
        is_title = part is parts[0]  # It may state a fact.
        if part in in_sentence or (not is_title and is_statement(text[part.start : part.end])):
            return part
        return part._replace(kind="heading", level=7)  # Below any that is marked.

    fields = {part for pair in pairwise(parts) if _are_fields(text, *pair) for part in pair}
    in_sentence = {below for above, below in pairwise(parts) if text[above.end - 1] == ":"}
    in_sentence |= {above for above, below in pairwise(parts) if _runs_on(text, above, below)}
    runs = [(are_bare, [*run]) for are_bare, run in groupby(parts, is_bare)]
    for (are_bare, run), (_, below) in pairwise([*runs, (False, [])]):
        if are_bare and len(run) > 2 and (shortest := min(map(_measure, run[1:]))) >= _NARROWEST:
            items = [part._replace(kind="item", level=1) for part in run]
            has_name = 2 * _measure(run[0]) <= shortest
            run = [make_heading(run[0]), *items[1:]] if has_name else items
        elif are_bare and below and len(run) <= 3:
            if len(run) == 1 or run[0] is parts[0]:  # A title's byline and date may follow.
                run[0] = make_heading(run[0])
            elif _measure(below[0]) > _HEADING:
                run[-1] = make_heading(run[-1])
        yield from run


def _measure(part: Part) -> int:
    return part.end - part.start


def _runs_on(text: str, above: Part, below: Part) -> bool:
    """Return whether a long line goes on below, as in text that is wrapped and double-spaced."""
    return _measure(above) >= 2 * _NARROWEST and text[below.start : below.end][:1].islower()


def _are_fields(text: str, above: Part, below: Part) -> bool:
    """Return whether two lines in a row both read "name: value", and so are peers."""
    first, second = (text[part.start : part.end] for part in (above, below))
    return all(map(_FIELD.match, (first, second))) and not _is_punctuated(first)
