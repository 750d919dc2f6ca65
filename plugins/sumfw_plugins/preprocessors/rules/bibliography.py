"""Find a list of references by what its entries are made of.

An entry has the marks of a citation (authors, a year, a source) where prose has function words.
A run of such blocks is a bibliography if it cites two works, or stands under such a heading.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import stop_words

from .layout import Block

_HEADING = r"""(?im) ^[\W\d]* (?: references? | bibliograph?(?:y|ie|[ií]a) | works\ cited | sources
    | literature(?:\ cited)? | citations | further\ reading | literatur(?:verzeichnis)? | quellen
    | références | refer[eê]ncias ) [^\w.]* \n [\W\d]* \Z"""
_CAPITAL = "[A-ZÀ-ÞČŁŠŽΑ-ΩА-Я]"
_SURNAME = rf"{_CAPITAL}[\w'’-]{{1,30}}+"
_MARKS = rf"""
    (?P<in_text> \( [^()]{{,100}}? [^\W\d]\.?,?\s \d{{4}} [^()]{{,100}}+ \) )  # (Hale, 2004)
  | (?P<author>
        \b {_SURNAME} ,\s {_CAPITAL}\. (?:[\s-]?{_CAPITAL}\.){{,3}}             # Hale, P.
      | \b (?:{_CAPITAL}\.[\s-]?){{1,3}} {_SURNAME} (?=[,.:]|\s(?:and|&|\())    # P. Hale,
      | \b {_SURNAME} \s [A-Z]{{1,2}} (?=[,.]\s[A-Z]|,\set\b|\.?\s\(\d)         # Hale PJ,
      | (?m:^) {_SURNAME} ,\s {_SURNAME} (?=(?:\s[A-Z])?[.:;]|,\s(?:and|et)\b)  # Hale, Peter.
      | (?m:^) (?:{_SURNAME}\s){{1,2}} {_SURNAME} (?:,|\sand) \s (?={_SURNAME}\s{_CAPITAL})
      | \b {_SURNAME} \s {_SURNAME} (?=\.\s\d{{4}}[a-z]?\.)                     # Peter Hale. 2004.
      | \b et\sal\b (?![.\s]*(?:\(\d+\)|\[\d+\])?,?\s[a-z]) )                   # Not as a subject.
  | (?P<year> \b (?:1[6-9]|20)\d\d (?:[a-z]|-\d\d-\d\d)?
        (?= \)?(?:[.,;:](?!\s[a-z]{{3}}\s)|\s*$) | \)\s+[^a-z] ) )
  | (?P<source>
        \b\d+\s?\(\d{{1,3}}\) | (?:(?<=[,:])\s?|\bpages\s)\d+[-–]+\d+\b
      | \b(?:pp?|[Vv]ol|[Ee]ds?|Hrsg)\. | (?i:\bdoi\b|\barxiv\b|\bISBN\b) | https?://\S+
      | (?<=\.\s){_SURNAME}:\s(?={_CAPITAL})                                    # London: Penguin
      | \b(?:Proceedings|Journal)\sof\s[^.,]{{,120}}
      | \b(?:Journal|Proc|Conference|Transactions|Press|Verlag|Retrieved)\b )
  | (?P<label> (?m:^) \W{{,3}}? (?:\[[^\W_]{{1,12}}\](?![:(\[])|[\^↑]\s) )
"""
# Each pattern opens with a literal, which makes the search of a whole document quick.
_YEARS = [re.compile(rf"{century}\d\d[a-z]?[-).,;:\n]") for century in ("19", "20")]
_NEAR = 800  # Characters between the years of two entries, at most.
_PIECES = 4  # The blocks that a PDF's lines may cut one entry into.
_LONGEST_PIECE = 200  # Characters.
_MARK_WEIGHT = 2.5  # In function words, of which a cited title has a few.

Marks = Counter[str]


def drop_bibliography(text: str, blocks: list[Block], language: str) -> list[Block]:
    """Return the blocks that are no part of a list of references."""
    dropped: set[int] = set()
    for run in _find_runs(text, blocks, _list_prose_words(language)):
        first, last, marks = min(run), max(run), sum(run.values(), Marks())
        # A changelog has dates and links too, but few authors for its length.
        works = min(marks["year"], marks["author"] + marks["label"]) if marks["source"] else 0
        if len(marks) > 1 and (heading := _find_heading(text, blocks[first])):
            has_own_block = first > 0 and blocks[first - 1].start >= heading.start()
            dropped.update(range(first - has_own_block, last + 1))
        # A paper's title block has the same marks, but stands above all prose.
        elif works >= max(2, (last - first) / _PIECES) and any(
            _is_prose(text, block) for block in blocks[:first]
        ):
            dropped.update(range(first, last + 1))
    return [block for at, block in enumerate(blocks) if at not in dropped]


def _find_runs(
    text: str, blocks: list[Block], function_words: frozenset[str]
) -> Iterator[dict[int, Marks]]:
    """Yield the marks of each run of entries, by block. A piece of an entry may lie between two."""
    run: dict[int, Marks] = {}
    openers = _find_openers(text, blocks)
    for at, block in enumerate(blocks):
        if not run and at not in openers:
            continue
        marks = _count_marks(text[block.start : block.end], function_words)
        # "The trial ended in 2022." has a mark too.
        is_entry = marks and not block.is_whole and (len(marks) > 1 or not _is_prose(text, block))
        if run:
            is_piece = at - 1 in run and not _is_prose(text, block)
            is_under_marked_heading = any(map(str.isalpha, text[blocks[at - 1].end : block.start]))
            if not (is_entry or is_piece) or is_under_marked_heading or _find_heading(text, block):
                yield run
                run = {}
        if is_entry:
            run[at] = marks
    if run:
        yield run


def _find_openers(text: str, blocks: list[Block]) -> set[int]:
    """Return the blocks that may open a bibliography: those just before years that lie close."""
    years = sorted(year.start() for pattern in _YEARS for year in pattern.finditer(text))
    close = (at for at, following in pairwise([*years, len(text)]) if following - at < _NEAR)
    return {bisect_right(blocks, (at + 1,)) - 1 - back for at in close for back in range(_PIECES)}


def _count_marks(block: str, function_words: frozenset[str]) -> Marks:
    """Return the marks of a citation in a block, by kind; none if function words prevail."""
    count = sum(map(function_words.__contains__, block.split()))
    if count > 2 * block.count(".") + block.count(",") + 1:
        return Marks()  # Most prose ends here, and never meets the slow pattern.
    marks = [m for m in re.finditer(_MARKS, block, re.VERBOSE) if m.lastgroup != "in_text"]
    count -= sum(word in function_words for mark in marks for word in mark[0].split())
    return Marks(str(mark.lastgroup) for mark in marks if _MARK_WEIGHT * len(marks) > count)


@cache
def _list_prose_words(language: str) -> frozenset[str]:
    """Return the words that show prose. Titles are often in English, whatever text cites them."""
    return (stop_words(language) | stop_words("en")) - {"and"}


def _find_heading(text: str, block: Block) -> re.Match[str] | None:
    """Return the line above a block, if it is a heading such as "References"."""
    return re.compile(_HEADING, re.VERBOSE).search(text, max(0, block.start - 80), block.start)


def _is_prose(text: str, block: Block) -> bool:
    """Return whether a block is long, or is a paragraph of its own that ends in a stop."""
    start, end, _, is_whole = block
    is_paragraph = text[max(0, start - 2) : start].count("\n") == min(start, 2)
    is_sentence = text[start].isupper() and ends_sentence(text[start:end])
    return is_whole or end - start > _LONGEST_PIECE or (is_paragraph and is_sentence)
