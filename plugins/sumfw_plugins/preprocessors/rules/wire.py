"""Set aside what a news agency writes into its copy: datelines, and notes to editors."""

import re

from .layout import Block

_CAPITAL = "[A-ZÀ-ÖØ-ÞĂ-ŽΑ-ΩА-Я]"
_CITY_WORD = rf"(?:Ma?c|De|La)?{_CAPITAL}(?:{_CAPITAL}|[.'’]|[-/](?=\w)){{1,30}}+(?!\w)"
_CITY = rf"{_CITY_WORD}(?:\s(?:de\s)?{_CITY_WORD}){{,4}}"  # In capitals.
_NAME = rf"{_CAPITAL}[\w.'’-]{{,24}}+"
_PLACE = rf"{_NAME}(?:[\s/](?:{_NAME}|\d+|of|the|and|de)\b){{,5}}"
_REGION = rf"(?:,\s(?:{_PLACE}|\d+(?:\s{_PLACE})?)){{1,3}}"  # Or the day.
_TAG = r"\([A-Z][\w/-]*+(?:\s[A-Z][\w/-]*+){,2}\)"
_AGENCIES = """AAP AFP ANI ANSA AP Bloomberg CNA CNN CP DPA dpa EFE IANS IPS Kyodo PTI RIA Reuters
    REUTERS TASS UPI Xinhua Yonhap"""
_AGENCY = rf"\((?:Thomson\s)?(?:{'|'.join(_AGENCIES.split())})\b[\w\s/-]{{,24}}\)"
_TIME_STAMP = r"\w{3}\s\w{3}\s\d\d?,\s\d{4}\s\d\d?:\d\d\s?[ap]m\s(?:[A-Z]{3}\s)?"
_OPENING = r"(?:^|(?<=[.!?\"”)]\s)|(?<=\s\s))"  # Where a sentence may start.
_DASH = r"\s*(?:--|[_–—―]|-(?![\w-]))\s*+(?![a-zà-ÿ]+[\s,])"  # In prose, lower case follows.
_NOTE_TO_EDITORS = r"""\( (?:
    (?i: (?:begin|end|start) \s (?:of\s)? (?:optional|opt|bracket|ital)\b
       | optional \s (?:add|trim|material|cut|end)\b
       | (?:story|column|article) \s (?:can|may|could) \s end\b
       | (?:eds|editors|attn\s\w+) \s? [:_]
       | (?:additional\s)? (?:reporting|editing) \s by\s
    ) [^()]{,300}
  | MORE | END | ENDS | ENDIT
) \)"""
# A page's date and time, glued between its headline and its lead. Prose puts "on" before a date.
_POSTED = r"""
    (?<!\S) (?<!\b(?:on|of|is|to|by)\s) (?<!\bfrom\s) (?<!\b(?:until|since)\s)
    [A-Z][a-z]{2,5}day,?\s (?:\d\d?\s[A-Z][a-z]+|[A-Z][a-z]+\.?\s\d\d?),?\s\d{4} [,;]?\s
    \d\d?[:.]\d\d (?:\s?(?:[AP]M|[A-Z]{1,3}T|UTC)\b){1,2}+ \s (?![a-z])
"""
_ANYWHERE = rf"""(?=[^a-z\s]) (?:
    # ORLEN, Varn (AP) --, perhaps after "ORLEN | Tue Mar 4, 2025 9:15am"
    (?<!\S) (?: {_CITY} (?:{_REGION})? \s\|\s {_TIME_STAMP} )?
    (?: (?:{_CITY}|{_OPENING}{_PLACE}|{_NAME}(?=,)) (?:{_REGION})? \s? )? {_AGENCY} {_DASH}
  | {_OPENING} {_CITY} (?:{_REGION})? (?:\s?{_TAG})? (?=\s_\s) {_DASH}  # ORLEN _
  | ^ {_CITY} {_REGION} (?:\s?{_TAG})? {_DASH}                          # ORLEN, Varn --
  | {_POSTED} | {_NOTE_TO_EDITORS}
)"""
# Prose takes these forms too ("NATO — Russia's rival"), so they count only where an article opens.
_IN_LEAD = rf"""^ (?=[^.]*\.) (?:  # A query has no stop.
    (?:{_PLACE} (?:{_REGION})? \s?)? (?: {_TAG}(?:{_DASH}|:\s) | {_AGENCY}\s(?={_CAPITAL}) )
  | (?=[^–—-]{{,20}}[A-Z]{{4}}) {_CITY} {_DASH}
)"""
# Those two are slow to compile and to run, so only text that passes a quick test meets them.
_BRACKET = re.compile(rf"{_AGENCY} | {_NOTE_TO_EDITORS} | {_TAG}(?:{_DASH}|:)", re.VERBOSE)
_DAY_AND_TIME = re.compile(r"day,?\s.{8,24}\d[:.]\d\d")
_CITY_AND_DASH = re.compile(rf"(?s){_CITY_WORD}.{{,150}}?{_DASH}")


def drop_wire_marks(text: str, blocks: list[Block], *, is_lead: bool = False) -> list[Block]:
    """Return the blocks, each cut into the stretches that lie between its wire marks."""
    copy: list[Block] = []
    for block in blocks:
        paragraph = text[block.start : block.end]
        if block.is_whole or not _may_have_mark(paragraph):
            copy.append(block)
            continue
        start, marks = 0, re.finditer(_IN_LEAD if is_lead else _ANYWHERE, paragraph, re.VERBOSE)
        for end, following in (*(mark.span() for mark in marks), (len(paragraph), 0)):
            if piece := paragraph[start:end].lstrip():
                first = block.start + end - len(piece)
                copy.append(Block(first, first + len(piece.rstrip()), block.is_item))
            start = following
    return copy


def _may_have_mark(paragraph: str) -> bool:
    return bool(
        "_" in paragraph
        or ("(" in paragraph and _BRACKET.search(paragraph))
        or ("day" in paragraph and _DAY_AND_TIME.search(paragraph))
        or (("-" in paragraph or not paragraph.isascii()) and _CITY_AND_DASH.match(paragraph))
    )
