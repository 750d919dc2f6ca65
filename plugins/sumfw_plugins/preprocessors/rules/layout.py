"""Find a text's blocks: the paragraphs, list items and lone lines that no sentence crosses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sumfw.toolkit.outline import BULLETS, fenced
from sumfw.toolkit.punctuation import CLOSERS, STOPS, ends_sentence

Line = re.Match[str]

_LINE = re.compile(r"[^\s\ufeff](?:.*\S)?")
_MARKER = re.compile(rf"(?:[{BULLETS}]\s*|[-*+–·]\s+|(?P<number>\(?(?:\d\d?|[a-z])[.)]\s+))(?=\S)")
_SPEAKER = re.compile(r"(?:\[?\d\d?:\d\d\S*\s+)?(?:<[^\s>]+>|\w+(?: \w+)?:)\s")
# A stop that is not the dot of "3." or "a.m.".
_STOP = re.compile(rf"[{STOPS}](?<!\d\.)(?<!\.\w\.)[{re.escape(CLOSERS)}]*(?:\s|$)|[。！？]")
_LINE_BREAK = re.compile(r"\n(?<!\n\n)(?!\n|\Z)")  # One that may lie within a paragraph.
_WIDTHS = range(30, 141)  # The widths at which text is wrapped.
_FULL_LINE = 0.85  # Of the width. Lines in a proportional font differ by about this much.


class Block(NamedTuple):
    start: int
    end: int
    is_item: bool = False
    """Whether it is a list item, a speaker's turn or the like, and so never a heading."""
    is_whole: bool = False
    """Whether it is one sentence whatever its stops, as code and a table's row are."""


def find_lines(text: str) -> list[Line]:
    """Return the lines that are not blank, without the white space around them."""
    text = text.replace("\r\n", " \n")
    for line_end in "\r\f\v\x85\u2028\u2029":
        text = text.replace(line_end, "\n")
    return list(_LINE.finditer(text))


def find_blocks(text: str, function_words: frozenset[str]) -> list[Block]:
    """Return the blocks of `text`, with wrapped lines joined and list markers left out."""
    code = [Block(start, end, is_item=True, is_whole=True) for start, end in fenced(text)]
    edges = [0, *(at for block in code for at in (block.start, block.end)), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    pieces[1::2] = ["\n" * len(piece) for piece in pieces[1::2]]  # The offsets must not move.
    lines = find_lines("".join(pieces))
    items = _find_items(lines)
    paragraphs = _find_paragraphs(lines) if lines and _LINE_BREAK.search(lines[0].string) else []
    wrapped = {at for each in paragraphs for at in _find_continuations(each, function_words)}
    indented = {
        line.start() for each in paragraphs for line in each[1:] if text[line.start() - 1] in " \t"
    }
    blocks: list[Block] = []
    for start, end in map(re.Match.span, lines):
        if start in items:
            blocks.append(Block(items[start], end, is_item=True))
        elif start in wrapped or (start in indented and blocks[-1].is_item):
            blocks[-1] = Block(blocks[-1].start, end, blocks[-1].is_item)
        else:
            blocks.append(Block(start, end))
    return sorted(blocks + code)


def _find_paragraphs(lines: list[Line]) -> list[list[Line]]:
    """Return the runs of several lines with no blank line between them."""
    paragraphs = [lines[:1]]
    for previous, line in pairwise(lines):
        if line.string.count("\n", previous.end(), line.start()) > 1:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return [paragraph for paragraph in paragraphs if len(paragraph) > 1]


def _find_items(lines: list[Line]) -> dict[int, int]:
    """Return where the content starts, for each line that opens a list item or a turn."""
    marked, turns = [], []
    for line in lines:
        text = line[0]
        if not text[:2].isalpha() and (marker := _MARKER.match(text)):
            marked.append((line.start(), marker))
        if (":" in text or "<" in text) and _SPEAKER.match(text):
            turns.append(line.start())
    # One number or dash alone is a date ("3. Mai"), or fell at the start of a wrapped line.
    if len(marked) == 1 and (marked[0][1]["number"] or marked[0][0] > lines[0].start()):
        marked = [(start, marker) for start, marker in marked if marker[0][0] in BULLETS + "*"]
    items = {start: start for start in turns} if len(turns) > max(1, len(lines) / 2) else {}
    return items | {start: start + marker.end() for start, marker in marked}


def _find_continuations(paragraph: list[Line], function_words: frozenset[str]) -> Iterator[int]:
    """Yield the starts of the lines that go on from the line before."""
    lines = [line[0] for line in paragraph]
    width = max(map(len, lines))
    stops = [at for at, line in enumerate(lines) if _STOP.search(line)]
    if ends_sentence(lines[-1]) or lines[-1].endswith(":"):
        stops.append(len(lines) - 1)
    for at, (line, following) in enumerate(pairwise(lines), 1):
        last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
        is_full = width in _WIDTHS and len(line) + 1 + min(len(first), 20) > _FULL_LINE * width
        is_unfinished = last in function_words or line.endswith((",", "，", "、", "،"))
        if ends_sentence(line):  # Whether "Dr." ends a sentence is for the splitter to say.
            goes_on = is_full or (len(last) <= 5 and last.istitle() and last.count(".") == 1)
        elif stops and (at <= stops[-1] or is_full or is_unfinished):
            is_opener = first.istitle() and first.lower() in function_words and first != "I"
            goes_on = is_unfinished or first.islower() or (is_full and not is_opener)
        else:  # Lines that reach no stop are notes or chat. Each stands alone, if it can.
            goes_on = is_full and is_unfinished
        if goes_on:
            yield paragraph[at].start()
