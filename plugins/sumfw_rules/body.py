"""Tell a document's body from its headings, bylines and date lines."""

import re
from itertools import groupby

import sumfw
from sumfw.toolkit.text import count_words
from sumfw.toolkit.words import tokenize

from .layout import Block
from .punctuation import ends_sentence

TITLE_WORDS = 20
HEADING_WORDS = 10
FRONT = 5
"""Bylines and date lines are looked for in this many blocks."""

_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_BYLINE = re.compile(
    rf"(?i:(?:written |posted |story )?by|par|von|por|door)\s+{_NAME}(?:,? (?:and |& )?{_NAME})+"
    r"(?:\s*[|/•·–—].*|,[^.]{,40})?"
    r"|(?i:(?:last |first )?(?:published|updated|posted|modified))\b:?(?: on| at)?"
    r"(?:\W+(?:\d\w*|[A-Z]\w*|at|[ap]\.?m|ago|hours?|minutes?|days?))+\.?"
)
_AGENCY = r"\((?:[A-Z][\w/-]*)(?: [A-Z][\w/-]*){,2}\)"
_REGION = r"(?:,\s(?:[A-Z\d][\w.]*\s?){1,3}){,2}"
_DATELINE = re.compile(
    rf"(?:(?:{_NAME}[ /]){{,3}}(?:{_NAME}{_REGION}\s?)?{_AGENCY}\s?(?:--?|[–—:])"
    rf"|[A-ZÀ-Þ][A-ZÀ-Þ .'/]{{2,30}}[A-Z]{_REGION}(?:\s?(?:--|[–—])|\s-\s))"
    r"\s*(?=[\"“'‘]?[A-ZÀ-Þ\d])"
)


def body(
    document: sumfw.Document, blocks: list[Block], function_words: frozenset[str]
) -> list[Block]:
    """The blocks that hold sentences. If none seems to, all do: no text vanishes."""
    text = document.text
    title = (document.title or "").strip()
    kept = [
        block
        for block in blocks[:FRONT]
        if (line := text[block.start : block.end]) != title or line.endswith(".")
        if not _is_credit(line, function_words)
    ]
    kept = _without_headings(text, kept + blocks[FRONT:])
    if not kept:
        return blocks
    lead = text[kept[0].start : kept[0].end]
    if "." in lead and (dateline := _DATELINE.match(lead)):
        kept[0] = kept[0]._replace(start=kept[0].start + dateline.end())
    return kept


def _is_credit(line: str, function_words: frozenset[str]) -> bool:
    """Whether `line` is a byline, or a date in any language: a day, a year and their names."""
    if len(line) > 90:
        return False
    tokens = tokenize(line)
    words = [token for token in tokens if token.isalpha()]
    numbers = [int(number) for number in re.findall(r"\d+", line)]
    dated = any(1 <= n <= 31 for n in numbers) and any(1900 <= n < 2100 for n in numbers)
    if dated and len(words) <= 2 and function_words.isdisjoint(words):
        return True
    return bool(_BYLINE.fullmatch(line))


def _without_headings(text: str, blocks: list[Block]) -> list[Block]:
    """A heading is a short line with no stop, above prose or a list.

    Several such lines in a row are notes, except for the few that open a document.
    """
    runs = [
        (bare, list(run)) for bare, run in groupby(blocks, key=lambda block: _is_bare(text, block))
    ]
    kept: list[Block] = []
    for index, (bare, run) in enumerate(runs):
        if bare and index + 1 < len(runs):
            most, longest = (3, TITLE_WORDS) if index == 0 else (2, HEADING_WORDS)
            below = runs[index + 1][1][0]
            if len(run) <= most and (len(run) == 1 or _outweighs(below, run)):
                run = [block for block in run if _length(text, block) > longest]
        kept += run
    return kept


def _is_bare(text: str, block: Block) -> bool:
    line = text[block.start : block.end]
    return not (block.listed or ends_sentence(line) or line[-1] in ",;:" or line[:2].islower())


def _outweighs(block: Block, others: list[Block]) -> bool:
    return all(block.end - block.start > other.end - other.start for other in others)


def _length(text: str, block: Block) -> float:
    """In words; where a word is counted as a character, two make a real one."""
    line = text[block.start : block.end]
    return (count_words(line) + len(line.split())) / 2
