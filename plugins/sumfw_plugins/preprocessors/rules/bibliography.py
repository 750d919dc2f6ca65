"""Find a list of references: blocks that open on an author, and cite a year in few function words.

It takes two such entries, or one under a heading such as "References".
"""

import re
from itertools import groupby, pairwise

from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import stop_words

from .layout import Block

_HEADING = r"""(?imx) ^[\W\d]* (?: references? | bibliograph?(?:y|ie|[ií]a) | works\ cited | sources
    | literature(?:\ cited)? | citations | further\ reading | literatur(?:verzeichnis)? | quellen
    | références | refer[eê]ncias ) [^\w.]* \n [\W\d]* \Z"""
_CAPITAL = "[A-ZÀ-ÞČŁŠŽΑ-ΩА-Я]"
_NAME = rf"{_CAPITAL}[\w'’-]{{1,30}}+"
_AUTHOR = re.compile(
    rf"""\[[^\W_]{{1,12}}\]\s | [\^↑]\s                                     # [12]
      | (?:{_CAPITAL}\.[\s-]?){{1,3}} {_NAME} (?:[,.:]|\s(?:and|et|&|\())   # P. Hale,
      | {_NAME} (?: ,\s{_CAPITAL}\. | \set\sal\b                            # Hale, P.  Hale et al.
          | \s[A-Z]{{1,2}} (?:[,.]\s|\s\(|\sand\s{_NAME}\s[A-Z]{{1,2}}\b)   # Hale PJ,
          | ,\s{_NAME} (?:(?:\s[A-Z])?[.:;]|,\s(?:and|et)\b|\s\(\d)         # Hale, Peter.
          | (?:\s[A-Z]\.)? \s{_NAME} (?:\.\s\d{{4}}|(?:,|\sand)\s{_NAME}\s{_CAPITAL})  # Peter Hale
        )""",
    re.VERBOSE,
)
# Prose puts a word such as "in" before a year, or goes on after it in lower case.
_YEAR = re.compile(r"(?:19|20)\d\d(?<![a-z]\s....)[a-z]?(?:\)?[.,;:]|\)?$|\)\s)(?!\s?[a-z]{3})")
_BRACKETED_YEAR = re.compile(r"\((?:19|20)\d\d[a-z]?\)[.:]")  # After an author of any kind.
_PROSE = 0.33  # The least share of function words in prose. A cited title has a few.
_LONGEST_PIECE = 200  # Characters. A PDF's lines may cut an entry into pieces with no year.


def drop_bibliography(text: str, blocks: list[Block], language: str) -> list[Block]:
    """Return the blocks that are no part of a list of references."""
    if not (_BRACKETED_YEAR.search(text) or any(_opens_entry(text, block) for block in blocks)):
        return blocks
    # Titles are often in English, whatever the text that cites them.
    function_words = (stop_words(language) | stop_words("en")) - {"and"}
    dropped: set[Block] = set()
    follows_prose = False  # A paper's title block looks like entries, but stands above all prose.
    for section in _split_sections(text, blocks):
        for is_prose, group in groupby(section, lambda b: _is_prose(text, b, function_words)):
            if not is_prose:
                dropped.update(_find_entries(text, list(group), follows_prose))
            follows_prose |= is_prose
    return [block for block in blocks if block not in dropped]


def _opens_entry(text: str, block: Block) -> bool:
    return bool(
        _AUTHOR.match(text, block.start)
        and _YEAR.search(text, block.start, block.end + _LONGEST_PIECE)
    )


def _split_sections(text: str, blocks: list[Block]) -> list[list[Block]]:
    """Return the blocks in runs, cut wherever a marked heading was taken out from between two."""
    sections = [blocks[:1]]
    for previous, block in pairwise(blocks):
        if any(map(str.isalpha, text[previous.end : block.start])):
            sections.append([])
        sections[-1].append(block)
    return sections


def _is_prose(text: str, block: Block, function_words: frozenset[str]) -> bool:
    line = text[block.start : block.end]
    if block.is_whole or not (_AUTHOR.match(line) or _YEAR.search(line)):
        is_paragraph = text[max(0, block.start - 2) : block.start].count("\n") == min(
            block.start, 2
        )
        is_sentence = line[0].isupper() and ends_sentence(line)
        return block.is_whole or len(line) > _LONGEST_PIECE or (is_paragraph and is_sentence)
    words = line.split()
    return sum(map(function_words.__contains__, words)) >= _PROSE * len(words)


def _find_entries(text: str, run: list[Block], follows_prose: bool) -> list[Block]:
    """Return the part of a run without prose that is a bibliography, with its heading."""
    lines = [text[block.start : block.end] for block in run]
    authors = [at for at, block in enumerate(run) if _opens_entry(text, block)]
    entries = authors + [at for at, line in enumerate(lines) if _BRACKETED_YEAR.search(line)]
    if not entries:
        return []
    end = max(at for at, line in enumerate(lines, 1) if _AUTHOR.match(line) or _YEAR.search(line))
    for block in run[: max(entries) + 1]:
        above = max(0, block.start - 80)
        if heading := re.search(_HEADING, text[above : block.start]):
            return [each for each in run[:end] if each.start >= above + heading.start()]
    # Entries on adjacent lines may be one block. A changelog has dates too, but few authors.
    works = sum(bool(_AUTHOR.match(line)) for at in authors for line in lines[at].splitlines())
    is_list = works >= 2 and works >= (end - authors[0]) / 4
    return run[authors[0] : end] if is_list and follows_prose else []
