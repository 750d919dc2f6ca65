"""Tell a document's body from its headings, bylines and date lines."""

import re
from itertools import groupby

import sumfw
from sumfw.toolkit.text import count_words
from sumfw.toolkit.words import stop_words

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
_WORD, _DAY = r"[^\s\d,]+", r"(?:ה-? ?)?\d\d?(?:\.|st|nd|rd|th|er)?"
_DATE = re.compile(
    rf"(?:{_WORD}(?: {_WORD})? ?, ?|{_WORD} )?"  # The day of the week.
    rf"(?:{_DAY},? {_WORD}(?:,? {_WORD})?|{_WORD} {_DAY}|\d\d?[./-] ?\d\d?[./-]),? ?\d{{4}}\.?"
    r"(?:,? \d\d?:\d\d.{,12})?"
)
_PERSONAL = re.compile(r"(?:I|We|You|He|She|They|It)\b")  # How a remark opens, not a heading.
_AGENCY = r"\((?:[A-Z][\w/-]*)(?: [A-Z][\w/-]*){,2}\)"
_REGION = r"(?:,\s(?:[A-Z\d][\w.]*\s?){1,3}){,2}"
_DATELINE = re.compile(
    rf"(?:(?:{_NAME}[ /]){{,3}}(?:{_NAME}{_REGION}\s?)?{_AGENCY}\s?(?:--?|[–—:])"
    rf"|[A-ZÀ-Þ][A-ZÀ-Þ .'/]{{2,30}}[A-Z]{_REGION}(?:\s?(?:--|[–—])|\s-\s))"
    r"\s*(?=[\"“'‘]?[A-ZÀ-Þ\d])"
)


def body(document: sumfw.Document, blocks: list[Block]) -> list[Block]:
    """The blocks that hold sentences. If none seems to, all do: no text vanishes."""
    text = document.text
    title = (document.title or "").strip()
    kept = [
        block
        for block in blocks[:FRONT]
        if (line := text[block.start : block.end]) != title or line.endswith(".")
        if not _is_credit(line)
    ]
    kept = _without_headings(text, kept + blocks[FRONT:])
    if not kept:
        return blocks
    lead = text[kept[0].start : kept[0].end]
    if "." in lead and (dateline := _DATELINE.match(lead)):
        kept[0] = kept[0]._replace(start=kept[0].start + dateline.end())
    return kept


def _is_credit(line: str) -> bool:
    """Whether `line` is a byline, or a date in any language."""
    if len(line) > 90:
        return False
    if _DATE.fullmatch(line):  # But "12 died in 2007." has the same shape.
        return stop_words("en").isdisjoint(line.split())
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
        introduced = kept and text[kept[-1].end - 1] == ":"
        if bare and index + 1 < len(runs) and not introduced:
            most, longest = (3, TITLE_WORDS) if index == 0 else (2, HEADING_WORDS)
            below = runs[index + 1][1]
            if len(run) <= most and (_size(below) > _size(run) or (index, len(run)) == (0, 1)):
                run = [block for block in run if _length(text, block) > longest]
        kept += run
    return kept


def _is_bare(text: str, block: Block) -> bool:
    line = text[block.start : block.end]
    if block.listed or ends_sentence(line) or line[-1] in ",;:":
        return False
    return not (line[:2].islower() or _PERSONAL.match(line))


def _size(blocks: list[Block]) -> int:
    return sum(block.end - block.start for block in blocks)


def _length(text: str, block: Block) -> float:
    """In words; where a word is counted as a character, two make a real one."""
    line = text[block.start : block.end]
    return (count_words(line) + len(line.split())) / 2
