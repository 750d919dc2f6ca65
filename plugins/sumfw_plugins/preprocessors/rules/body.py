"""Tell a document's body from its headings, bylines, date lines, wire marks and bibliography."""

import re
from itertools import groupby

import sumfw
from sumfw.toolkit.outline import is_statement
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import count_words, parse_date
from sumfw.toolkit.words import stop_words

from .bibliography import drop_bibliography
from .layout import Block, find_blocks
from .wire import drop_wire_marks

FRONT_LINES = 5  # Bylines and date lines are looked for in this many blocks.
TITLE_WORDS = 20
HEADING_WORDS = 10
ROW_WORDS = 50
CREDIT_CHARACTERS = 90

_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_BYLINE = re.compile(
    rf"(?i:(?:written |posted |story )?by|par|von|por|door)\s+{_NAME}(?:,? (?:and |& )?{_NAME})+"
    r"(?:\s*[|/•·–—].*|, [A-Z][^.]{,40})?"  # The writer's title or outlet.
    r"|(?i:(?:last |first )?(?:published|updated|posted|modified|dated?))\b(?=.*\d):?(?: on| at)?"
    r"(?:\W+(?:\d\w*|[A-Z]\w*|at|[ap]\.?m|ago|hours?|minutes?|days?))+\.?"
)
# The shape alone suits any language, and spares most documents the slow parser of dates.
_WORD, _DAY = r"[^\s\d,]+", r"(?:ה-? ?)?\d\d?(?:\.|st|nd|rd|th|er)?"
_DATE_LINE = re.compile(
    rf"(?:{_WORD}(?: {_WORD})? ?, ?|(?P<label>{_WORD}(?: {_WORD})?) )??"  # A weekday or a place.
    rf"(?:{_DAY},? {_WORD}(?:,? {_WORD})?|{_WORD} {_DAY}|\d\d?[./-] ?\d\d?[./-]),? ?"
    r"(?<!\d)\d{4}\.?"  # The year.
    r"(?:,? \d\d?:\d\d.{,12})?"  # The time.
)


def find_body(document: sumfw.Document, language: str) -> list[Block]:
    """Return the blocks that hold sentences. If none seems to, all do, so that no text vanishes."""
    text, title = document.text, (document.title or "").strip()
    blocks = find_blocks(text, stop_words(language))
    if document.outline:
        blocks = _follow_outline(document, blocks)
    body = drop_wire_marks(text, drop_bibliography(text, blocks, language))
    front = body[:FRONT_LINES]
    body[:FRONT_LINES] = [b for b in front if not _is_front_matter(text[b.start : b.end], title)]
    if not any(block.kind == "heading" for block in document.outline):
        body = _drop_headings(text, body, has_title=bool(title))
    lead = next((at for at, block in enumerate(body) if not _is_bare(text, block)), 0)
    body[lead : lead + 1] = drop_wire_marks(text, body[lead : lead + 1], is_lead=True)
    return body or blocks


def _follow_outline(document: sumfw.Document, blocks: list[Block]) -> list[Block]:
    """Return the blocks without the marked headings, and with each short row as one."""
    found: list[Block] = []
    for outer, inner in groupby(blocks, key=lambda block: document.block_at(block.start)):
        if not outer or outer.kind not in ("row", "heading"):
            found += inner
            continue
        words = count_words(document.text[outer.start : outer.end])
        if outer.kind == "row" and words <= ROW_WORDS:
            found.append(Block(outer.start, outer.end, is_item=True, is_whole=True))
        elif words > TITLE_WORDS:
            found += (block._replace(is_item=True) for block in inner)
    return found or blocks


def _is_front_matter(line: str, title: str) -> bool:
    """Return whether `line` is the title, a byline, or a date in any language."""
    if line == title:
        return not line.endswith(".")
    if len(line) > CREDIT_CHARACTERS:
        return False
    if _BYLINE.fullmatch(line):
        return True
    # "12 died in 2007." and "Due 4 March 2025" have the shape of a date line too.
    if not (found := _DATE_LINE.fullmatch(line)) or not stop_words("en").isdisjoint(line.split()):
        return False
    return not found["label"] or _is_date(line)


def _is_date(line: str) -> bool:
    """Return whether a parser knows all its words, as it does a weekday in many languages."""
    try:
        return bool(parse_date(line))
    except sumfw.UserError:
        return False


def _drop_headings(text: str, blocks: list[Block], has_title: bool) -> list[Block]:
    """Return the blocks that are no headings. A heading is a short line with no stop, above prose.

    Several such lines in a row are notes, except for the few that open a document. One that states
    a fact is kept, unless it stands in the place of a title.
    """

    def is_kept(block: Block, longest: int) -> bool:
        may_be_title = block is blocks[0] and not has_title
        is_long = _measure_length(text, block) > longest
        return is_long or (not may_be_title and is_statement(text[block.start : block.end]))

    runs = [(is_bare, list(run)) for is_bare, run in groupby(blocks, lambda b: _is_bare(text, b))]
    kept: list[Block] = []
    for index, (is_bare, run) in enumerate(runs):
        is_introduced = kept and text[kept[-1].end - 1] == ":"
        if is_bare and index + 1 < len(runs) and not is_introduced:
            most, longest = (3, TITLE_WORDS) if index == 0 else (2, HEADING_WORDS)
            is_title = index == 0 and len(run) == 1
            is_above_more = _count_characters(runs[index + 1][1]) > _count_characters(run)
            if len(run) <= most and (is_title or is_above_more):
                run = [block for block in run if is_kept(block, longest)]
        kept += run
    return kept


def _is_bare(text: str, block: Block) -> bool:
    """Return whether a block lacks all that marks a sentence."""
    if block.is_item or text[block.end - 1] in ".,;:":
        return False
    lines = text[block.start : block.end].splitlines()
    return not (any(map(ends_sentence, lines)) or lines[0][:2].islower())


def _count_characters(blocks: list[Block]) -> int:
    return sum(block.end - block.start for block in blocks)


def _measure_length(text: str, block: Block) -> float:
    """Return a block's length in words. In a script without spaces, two characters make one."""
    line = text[block.start : block.end]
    return (count_words(line) + len(line.split())) / 2
