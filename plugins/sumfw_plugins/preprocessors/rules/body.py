"""Tell a document's body from its headings, bylines, date lines, wire marks and bibliography."""

import re
from functools import partial
from itertools import groupby, takewhile

import sumfw
from sumfw.toolkit.outline import is_statement, outlined
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import count_words, parse_date
from sumfw.toolkit.words import stop_words

from .bibliography import drop_bibliography
from .layout import Block, find_blocks
from .wire import drop_wire_marks

FRONT_LINES = 5  # Bylines and date lines are looked for in this many blocks.
TITLE_LINES, TITLE_WORDS = 3, 20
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
        body = _drop_headings(document, body)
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


def _drop_headings(document: sumfw.Document, blocks: list[Block]) -> list[Block]:
    """Return the blocks without a title's lines, and without the headings of a guessed outline.

    The outline decides, so that what is set aside can still be shown above its sentences.
    """
    text = document.text
    top = [*takewhile(partial(_is_bare, text), blocks)]
    rest = blocks[len(top) :]
    if rest and len(top) <= TITLE_LINES and (not top[1:] or _measure(rest) > _measure(top)):
        top = [b for b in top if not _may_be_title(text[b.start : b.end], b is top[0], document)]
    if not (bare := [block for block in rest if _is_bare(text, block)]):
        return top + rest
    find_outer = outlined(document).block_at
    headings = {b for b in bare if (outer := find_outer(b.end - 1)) and outer.kind == "heading"}
    return top + [block for block in rest if block not in headings]


def _may_be_title(line: str, is_first: bool, document: sumfw.Document) -> bool:
    """Return whether it is short. One that states a fact must also be where a title is missing."""
    length = (count_words(line) + len(line.split())) / 2  # Two unspaced characters make a word.
    return length <= TITLE_WORDS and ((is_first and not document.title) or not is_statement(line))


def _is_bare(text: str, block: Block) -> bool:
    """Return whether a block lacks all that marks a sentence."""
    if block.is_item or text[block.end - 1] in ".,;:":
        return False
    lines = text[block.start : block.end].splitlines()
    return not (any(map(ends_sentence, lines)) or lines[0][:2].islower())


def _measure(blocks: list[Block]) -> int:
    return sum(block.end - block.start for block in blocks)
