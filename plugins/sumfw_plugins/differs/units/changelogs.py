"""Find the releases of a changelog, whatever the style of its headings.

A line may head a release if it holds a version number or a date, and little else. An entry such as
"Require Python 3.9" looks the same, so the first style that recurs decides which lines do.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from sumfw import Block, Document
from sumfw.toolkit.noise import DATE, NAMED_DATE, TIME
from sumfw.toolkit.outline import outlined

_PREAMBLE = 5000  # The most characters above the first release.
_OPENING = 6  # The most words before a heading's number, and in a changelog's name.
_UNRELEASED, _LOG = "unreleased", "log"  # The styles of headings that have no number.

_LINE = re.compile(
    r"""(?mx) ^(?P<margin>[ \t]*+) (?P<bullet>[-*+•]\ +)? (?:[*#=]+\ +)?
    (?P<text>\S.{,200}?) [-*#= \t\r]*+$"""
)
_MOMENT = re.compile(rf"(?x:{DATE.pattern})|{TIME.pattern}|\b(?:{NAMED_DATE})\b")
_NUMBER = re.compile(r"(?<![\w.#/$€£])(?i:[vr]\.?)?(?P<digits>\d+(?:\.\d+)*)[\w.+~-]*")
_RELEASE_WORD = re.compile(r"(?i)\b(?:versions?|releas\w+|changes|news?|v)\b")
_OTHER_NUMBERED = {"section", "article", "chapter", "clause", "part", "step", "rule", "license"}
# How a sentence goes on after a number; and how a wrapped line, a comment or an address begins.
_PROSE_AFTER = re.compile(r" +\w|[,:]? +(?:[a-z]\S* +){2}")
_PROSE_BEFORE = re.compile(r"[a-z]+ [a-z]+ |\.\. |.*://")
# The forms of Debian's changelogs, of GNU ChangeLog files and of git's log.
_LOG_ENTRY = re.compile(
    rf"""(?x) \S+\ \(.*urgency= | (?:\d{{4}}-\d\d-\d\d\s|(?:{NAMED_DATE})\ ).*\w@\w
    | commit\ [0-9a-f]{{40}}"""
)
_CHANGELOG = re.compile(r"(?i)change.?log|release.?notes|what.s.?new|(?:revision|version) history")
_COMING = re.compile(
    r"(?i)\W*(?:unreleased|upcoming|in development|next release)(?:\W+(?:changes|release|TBD))?\W*"
)
_FILE_NAMES = ("NEWS", "CHANGES", "Changes", "HISTORY")


class _Depth(NamedTuple):
    """How little a line stands out."""

    is_plain: bool
    """Whether no reader has marked it as a heading."""
    indentation: int
    is_item: bool


class _Heading(NamedTuple):
    start: int
    end: int
    number: tuple[int, ...]
    """Empty if it gives only a date or a commit."""
    style: str
    """The words before the number."""
    depth: _Depth


@lru_cache(maxsize=64)
def is_in_release(under: tuple[str, ...]) -> bool:
    """Return whether one of these headings names a release, a day or a changelog."""
    names = (name for name in under if not name.endswith("."))
    return any(_parse_heading(name, is_named=False) or _CHANGELOG.search(name) for name in names)


def find_releases(document: Document) -> list[range]:
    """Return the span of each release, the newest first; or none, if it is no changelog."""
    headings = _find_headings(document)
    starts = [heading.start for heading in headings]
    spans = [range(*ends) for ends in pairwise([*starts, _find_end(document)])]
    if _measure_descent(headings) < 0:
        return spans[::-1]
    if len(spans) > 1 and headings[0].style == _UNRELEASED:
        spans[:2] = [range(spans[0].start, spans[1].stop)]
    return spans


def outline_releases(document: Document) -> list[Block]:
    """Return a changelog's blocks, with each release as a heading. Any other document has none."""
    if not (headings := _find_headings(document)):
        return []
    text, end = document.text, _find_end(document)
    starts = [*(document.line_at(heading.start)[0] for heading in headings), end]
    blocks = _find_blocks(document, 0, starts[0])
    for heading, stop in zip(headings, starts[1:], strict=True):
        name = " ".join(text[heading.start : heading.end].split())
        own = document.block_at(heading.start)
        above = own.under if own else ()
        blocks.append(Block(heading.start, heading.end, "heading", above))
        for block in _find_blocks(document, heading.end, stop):
            below = (each for each in block.under if each not in (*above, name))
            blocks.append(block._replace(under=(*above, name, *below)))
    return blocks + _find_blocks(document, end, len(text))


def _find_blocks(document: Document, start: int, end: int) -> list[Block]:
    """Return the blocks from `start` to `end`. Those of plain text are guessed."""
    if outline := document.outline:
        first, last = (bisect_left(outline, at, key=lambda b: b.start) for at in (start, end))
        return list(outline[first:last])
    blocks: list[Block] = []
    for block in outlined(Document(document.text[start:end])).outline:
        block = block._replace(start=start + block.start, end=start + block.end)
        # An item goes on in the paragraphs below it that are indented as far as its text.
        if blocks and blocks[-1].kind == "item" and block.kind == "paragraph":
            columns = [at - document.line_at(at)[0] for at in (blocks[-1].start, block.start)]
            if 0 < columns[0] <= columns[1]:
                block = blocks.pop()._replace(end=block.end)
        blocks.append(block)
    return blocks


def _find_end(document: Document) -> int:
    return document.page.furniture if document.page else len(document.text)


def _find_headings(document: Document) -> list[_Heading]:
    """Return the lines in the main style, and those in others that go on counting down."""
    may_be_one = any(_find_candidates(document, _PREAMBLE))  # This spares most documents a scan.
    if not (may_be_one and (lines := list(_find_candidates(document, len(document.text))))):
        return []
    main = _choose_main_style(lines, document.text)
    found: list[_Heading] = []
    following = 0
    for line in lines:
        below = main[following : following + 1]
        if line in below:
            found.append(line)
            following += 1
        elif line.depth <= main[0].depth or (line.style and line.style == main[0].style):
            found += [line] if _fits_between(found[-1:], line, below) else []
    is_whole = 2 * found[0].start < _find_end(document)  # And not a last section of a README.
    is_sure = _is_named_changelog(document) or (is_whole and _look_like_releases(main, document))
    return found if is_sure else []


def _choose_main_style(lines: Sequence[_Heading], text: str) -> list[_Heading]:
    """Return the lines in the style that stands out most and recurs; of several, the first."""
    styles = defaultdict(list)
    for line in lines:
        styles[line.style, line.depth].append(line)

    def rank(own: list[_Heading]) -> tuple[bool, ...]:
        # The lines of a table of contents have no text between them.
        recurs = any(text[a.end : b.start].strip("\n\t -*•") for a, b in pairwise(own[:3]))
        first = own[0]
        return (
            first.start > _PREAMBLE,
            first.depth.is_plain,
            first.depth.indentation > 0,
            not recurs,
        )

    return min(styles.values(), key=rank)


def _fits_between(above: list[_Heading], line: _Heading, below: list[_Heading]) -> bool:
    """Return whether the number of `line` lies between those of the headings around it."""
    if line.style == _UNRELEASED:
        return not above
    numbers = [each.number for each in (*above, line, *below) if each.style != _UNRELEASED]
    return all(numbers) and all(higher > lower for higher, lower in pairwise(numbers))


def _is_named_changelog(document: Document) -> bool:
    """Return whether the file's name, the title or the first line says that it is a changelog."""
    file_name = PurePath(document.id).name.partition(".")[0]
    names = file_name, document.title or "", document.text[:80].partition("\n")[0]
    titles = (name for name in names if len(name.split()) <= _OPENING)
    return file_name in _FILE_NAMES or any(map(_CHANGELOG.search, titles))


def _look_like_releases(headings: Sequence[_Heading], document: Document) -> bool:
    """Return whether `headings` are surely releases, and not sections, prices or dated posts."""
    first = headings[0]
    if first.style == _LOG:
        entries = [each for each in headings[:5] if _LOG_ENTRY.match(document.text, each.start)]
        return len(entries) > 1 and first.start < _PREAMBLE / 10
    descent, line = _measure_descent(headings), document.text[first.start : first.end]
    if _RELEASE_WORD.search(first.style) or DATE.search(line):
        return abs(descent) > 1 / 3
    has_list = any(block.kind == "item" for block in outlined(document).outline)
    stands_out = len(first.style.split()) < 3 and not (document.outline and first.depth.is_plain)
    return descent > 1 / 2 and has_list and stands_out


def _measure_descent(headings: Sequence[_Heading]) -> float:
    """Return 1 if each number is lower than the one above it, -1 if higher, or what is between."""
    steps = list(pairwise(heading.number for heading in headings if heading.number))
    return sum((above > below) - (above < below) for above, below in steps) / max(len(steps), 1)


def _find_candidates(document: Document, stop: int) -> Iterator[_Heading]:
    """Yield the lines before `stop` that may head a release."""
    is_named = _is_named_changelog(document)
    for line in _LINE.finditer(document.text, 0, min(stop, _find_end(document))):
        if not (parsed := _parse_heading(line["text"], is_named)):
            continue
        block = document.block_at(line.start("text"))
        if block and (block.kind == "row" or block.start < line.start() or block.end > line.end()):
            continue
        is_plain = not block or block.kind != "heading"
        is_item = bool(line["bullet"]) and not _RELEASE_WORD.search(line["text"])
        depth = _Depth(is_plain, len(line["margin"].expandtabs()), is_item)
        yield _Heading(*line.span("text"), *parsed, depth)


@lru_cache(maxsize=256)
def _parse_heading(line: str, is_named: bool) -> tuple[tuple[int, ...], str] | None:
    """Return the version number and the style of a line that may head a release."""
    if _COMING.fullmatch(line):
        return (), _UNRELEASED
    if not any(map(str.isdigit, line)):
        return None
    if _LOG_ENTRY.match(line):
        return (), _LOG
    # A date with dots may be the version itself.
    undated = _MOMENT.sub(lambda date: date[0] if date[0].count(".") == 2 else "|", line)
    if not (number := _NUMBER.search(undated)):
        is_dated = undated.startswith("|") or undated.endswith("(|)")
        is_name = not any(word[0].islower() for word in undated.split())
        return ((), _LOG) if is_dated and is_name else None
    before, after = undated[: number.start("digits")], undated[number.end() :]
    words = re.findall(r"[^\W\d]+", before.casefold())
    is_announced, is_last = _RELEASE_WORD.search(before), not after.strip(" :|()[]")
    is_version = "." in number["digits"] or is_announced or (is_named and is_last)
    # Words may follow the number only beside a date, or a word such as "release".
    may_go_on = undated != line or (_RELEASE_WORD.search(line) and len(after.split()) < 3)
    is_prose = _PROSE_BEFORE.match(before) or (_PROSE_AFTER.match(after) and not may_go_on)
    if not is_version or is_prose or len(before.split()) > _OPENING or _OTHER_NUMBERED & {*words}:
        return None
    return tuple(int(part[:9]) for part in number["digits"].split(".")), " ".join(words)
