"""From printed lines to paragraphs, without the hyphens that only split a word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from sumfw.toolkit.outline import BULLETS
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.spelling import is_english
from sumfw.toolkit.text import UNSPACED

from ..content.markup import make_item
from .lines import find_body_size
from .words import Span

_BULLETS = f"{BULLETS}∙\uf0a7\uf0b7"  # The last two are those of symbol fonts.
_NUMBERED = re.compile(r"(?:[-–*]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\]) ")
_CONTENTS = re.compile(r"(?:\. ?){5} ?[\divx]+$")  # A row of dots, and a page's number.
_NEAR = 3  # The lines above and below that show how wide a column is.
_ASIDES = 12  # The most footnotes and captions that can stand inside one sentence.

_WORD = r"\w+(?:-\w+)*"
_CUT_WORD = re.compile(rf"(?<![\w-])(?P<head>{_WORD})(?P<hyphen>[-\u2010\xad])\n(?P<tail>{_WORD})")
_UNSPACED = f"[{UNSPACED}\u3001-\u303f\uff01-\uff1f]"
_TIGHT_BREAK = re.compile(rf"\n(?:(?<=\S[-–—/]\n)|(?<={_UNSPACED}\n)(?={_UNSPACED}))")
_CONJUNCTIONS = ("and", "or", "und", "oder", "och", "og")  # As in "short- and long-term".
_ENDINGS = ("backed", "based", "owned", "related")  # These follow names too, as in "Wuhan-based".


def find_paragraphs(lines: Sequence[Span]) -> list[Span]:
    """Return each paragraph as its first line with the whole text. Skip tables of contents."""
    leading, body = _measure_leading(lines), find_body_size(lines)
    blocks: list[list[Span]] = []
    for index, line in enumerate(lines):
        if index and _continues(lines, index, leading):
            blocks[-1].append(line)
        elif line.size == body and (interrupted := _find_interrupted(blocks, line)):
            blocks.append([*blocks.pop(interrupted), line])
        else:
            blocks.append([line])
    blocks = [block for block in blocks if not _CONTENTS.search(block[-1].text)]
    texts = _unwrap(["\n".join(line.text for line in block) for block in blocks])
    return [
        block[0]._replace(text=make_item(text[1:]) if text[0] in _BULLETS else text)
        for block, text in zip(blocks, texts, strict=True)
    ]


def _is_below(line: Span, above: Span) -> bool:
    """Return whether `line` is further down the same column."""
    overlaps = line.left < above.right + 4 * line.size and above.left < line.right + 4 * line.size
    return line.page == above.page and line.baseline < above.baseline - line.size / 2 and overlaps


def _measure_leading(lines: Sequence[Span]) -> dict[float, float]:
    """Return the distance between two lines of a paragraph, for each size of type."""
    gaps, sure = defaultdict(list), defaultdict(list)
    for above, line in pairwise(lines):
        if line.size == above.size and _is_below(line, above):
            gaps[line.size].append(above.baseline - line.baseline)
            if line.text[0].islower():  # Surely inside a paragraph.
                sure[line.size].append(above.baseline - line.baseline)
    return {
        size: median(sure[size]) if sure[size] else min(2.4 * size, *gaps[size]) for size in gaps
    }


def _continues(lines: Sequence[Span], index: int, leading: dict[float, float]) -> bool:
    """Return whether the line at `index` belongs to the paragraph of the one before it."""
    above, line = lines[index - 1], lines[index]
    is_below, is_open = _is_below(line, above), not ends_sentence(above.text)
    # Within a column, a line that is mostly code or a link may be set a little smaller.
    same_size = abs(line.size - above.size) < (0.13 if is_below else 0.06) * line.size
    if not same_size or _opens_item(line.text, above.text) or _CONTENTS.search(above.text):
        return False
    gap = above.baseline - line.baseline if is_below else 0
    is_hyphenated = above.text[-1] in "-\u2010\xad–" and above.text[-2:-1].isalnum()
    is_resumed = is_open and line.text[0].islower() and not _NUMBERED.match(line.text)
    if is_hyphenated or is_resumed:
        return gap < 2.6 * line.size
    is_close = gap <= 1.2 * leading.get(line.size, 1.3 * line.size)
    first_word = len(line.text.split()[0][:20]) * (line.right - line.left) / len(line.text)
    return is_close and _measure_room_after(lines, index - 1) < 1.3 * first_word + 2 * line.size


def _opens_item(text: str, above: str) -> bool:
    """Return whether `text` opens a list's item, or the next row of a table that counts them."""
    previous, first = above.split()[0][:5], text.split()[0]
    is_next_row = previous.isdecimal() and first == str(int(previous) + 1)
    is_numbered = bool(_NUMBERED.match(text)) and (ends_sentence(above) or above[-1] in ":;")
    return text[0] in _BULLETS or is_numbered or is_next_row


def _measure_room_after(lines: Sequence[Span], index: int) -> float:
    """Return how far the line stops short of the edge of its column."""
    line = lines[index]
    column = [
        other
        for other in lines[max(0, index - _NEAR) : index + _NEAR + 1]
        if other.page == line.page and other.size <= 1.06 * line.size
        if other.left <= line.right and line.left <= other.right
    ]
    if len(re.findall("[\u0590-\u08ff]", line.text)) > len(line.text) / 2:  # Hebrew or Arabic.
        return line.left - min(other.left for other in column)
    return max(other.right for other in column) - line.right


def _find_interrupted(blocks: Sequence[Sequence[Span]], line: Span) -> int:
    """Return the negative index of a paragraph that `line` resumes after smaller type, or 0."""
    for back, block in enumerate(reversed(blocks[-_ASIDES:]), 1):
        last = block[-1]
        if last.size > 0.94 * line.size:
            is_cut = last.size < 1.06 * line.size and not ends_sentence(last.text)
            resumes = line.text[0].islower() or (len(block) > 1 and not _is_below(line, last))
            return -back if back > 1 and is_cut and resumes else 0
    return 0


def _unwrap(paragraphs: Sequence[str]) -> list[str]:
    """Return each paragraph on one line. The document's own spelling settles the hyphens.

    >>> _unwrap(["The dam is well-\\nbuilt, and govern-\\nment is slow."])
    ['The dam is well-built, and government is slow.']
    """
    text = " ".join(paragraphs)
    words = set(re.findall(_WORD, _CUT_WORD.sub(" ", text).lower()))
    verdicts = [_splits_a_word(cut, words) for cut in _CUT_WORD.finditer(text)]
    # Browsers and word processors seldom split words; TeX often does.
    hyphenates = True in verdicts or len(verdicts) > text.count("\n") / 30

    def join(cut: re.Match[str]) -> str:
        splits = _splits_a_word(cut, words)
        if splits or (splits is None and hyphenates):
            return cut["head"] + cut["tail"]
        return cut[0].replace("\n", " " if cut["tail"] in _CONJUNCTIONS else "")

    joined = (_CUT_WORD.sub(join, paragraph) for paragraph in paragraphs)
    return [_TIGHT_BREAK.sub("", paragraph).replace("\n", " ") for paragraph in joined]


def _splits_a_word(cut: re.Match[str], words: set[str]) -> bool | None:
    """Return whether the hyphen is only the printer's; None if nothing tells."""
    head, tail = cut["head"].lower(), cut["tail"].lower()
    if cut["hyphen"] == "\xad":
        return True
    if f"{head}-{tail}" in words or not (head[-1] + tail[0]).isalpha():
        return False
    if head + tail in words:
        return True
    changes_case = cut["head"][-1].islower() != cut["tail"][0].islower()
    if changes_case or "-" in head + tail or tail in _CONJUNCTIONS:
        return False
    may_be_english = "the" in words and min(len(head), len(tail)) > 2
    is_compound = may_be_english and (tail in _ENDINGS or (is_english(head) and is_english(tail)))
    return False if is_compound and not is_english(head + tail) else None
