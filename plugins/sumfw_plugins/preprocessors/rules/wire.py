"""What a news agency writes into its copy: datelines, and notes to editors."""

import re
from collections.abc import Iterator

_CAPITAL = "[A-ZÀ-ÖØ-ÞĂ-ŽΑ-ΩА-Я]"
_NAME = rf"{_CAPITAL}[\w.'’-]{{,24}}+"
_CITY_WORD = rf"(?:Ma?c|De|La)?{_CAPITAL}(?:{_CAPITAL}|[.'’]|[-/](?=\w)){{1,30}}+(?!\w)"
_CITY = rf"{_CITY_WORD}(?:\s(?:de\s)?{_CITY_WORD}){{,4}}"
_PLACE = rf"{_NAME}(?:[\s/](?:(?:of|the|and|de)\s){{,2}}{_NAME}){{,3}}"
_REGION = rf"(?:,\s(?:{_PLACE}|\d+)(?:\s(?:\d+|{_NAME})){{,2}}){{1,3}}"  # Or the day.
_TAG = r"\([A-Z][\w/-]*+(?:\s[A-Z][\w/-]*+){,2}\)"
_AGENCIES = (
    "AAP AFP ANI ANSA AP Bloomberg CNA CNN CP DPA dpa EFE IANS IPS Kyodo PTI RIA Reuters REUTERS"
    " TASS UPI Xinhua Yonhap"
)
_AGENCY = rf"\((?:Thomson\s)?(?:{'|'.join(_AGENCIES.split())})\b[\w\s/-]{{,24}}\)"
_STAMP = rf"(?:{_CITY}\s\|\s)?(?:\w{{3}}\s\w{{3}}\s\d\d?,\s\d{{4}}\s\d\d?:\d\d\w*\s[A-Z]+\s+)"
# A page's date and time, glued between its headline and its lead. Prose puts "on" before a date.
_POSTED = r"""
    (?<!\S) (?<!\b(?:on|of|is|to|by)\s) (?<!\bfrom\s) (?<!\b(?:until|since)\s)
    [A-Z][a-z]{2,5}day,?\s (?:\d\d?\s[A-Z][a-z]+|[A-Z][a-z]+\.?\s\d\d?),?\s\d{4} [,;]?\s
    \d\d?[:.]\d\d (?:\s?(?:[AP]M|[A-Z]{1,3}T|UTC)\b){1,2}+ \s (?![a-z])
"""
_DASH = r"\s*(?:--?|[_–—―])"
_OPENS = r"(?:^|(?<=[.!?\"”)]\s)|(?<=\s\s))"
_LEAD = r"\s*+(?![a-zà-ÿ]+[\s,])"  # Not the lower-case word that follows a dash in prose.

_CODE = r"""\( (?:
    (?i: (?:begin|end|start) \s (?:of\s)? (?:optional|opt|bracket|ital)\b
       | optional \s (?:add|trim|material|cut|end)\b
       | (?:story|column|article) \s (?:can|may|could) \s end\b
       | (?:eds|editors|attn\s\w+) \s? [:_]
       | (?:additional\s)? (?:reporting|editing) \s by\s
    ) [^()]{,300}
  | MORE | END | ENDS | ENDIT
) \)"""
_SIGN_OFF = r"(?<!\S)(?:Endit(?:em)?|ENDIT(?:EM)?|[A-Z-]{3,6}-\d\d-\d\d-\d\d\s\d{4}[A-Z]{3})$"
_ANYWHERE = rf"""
    (?<!\S) {_STAMP}? {_CITY} (?:{_REGION})? \s? {_AGENCY} {_DASH} {_LEAD}
  | {_OPENS} {_STAMP}? (?:{_PLACE} (?:{_REGION})? \s?)? {_AGENCY} {_DASH} {_LEAD}
  | {_OPENS} {_CITY} (?:{_REGION})? (?:\s?{_TAG})? \s_(?=\s) {_LEAD}
  | ^ {_CITY} {_REGION} (?:\s?{_TAG})? (?:\s?(?:--|[–—])|\s-\s) {_LEAD}
  | (?<!\S) (?:{_NAME} {_REGION} \s)? {_AGENCY} \s--\s {_LEAD}
  | {_POSTED} | {_CODE} | {_SIGN_OFF}
"""
# Prose takes these forms too ("NATO — Russia's rival"), so they count only where an article opens.
_IN_LEAD = rf"""
    ^ {_STAMP}? (?:{_CITY} (?:{_REGION})? \s?)? {_AGENCY} \s* (?={_CAPITAL})
  | ^ (?:{_PLACE} (?:{_REGION})? \s?)? {_TAG} (?:{_DASH}|:) {_LEAD}
  | ^ (?=[^–—-]{{,20}}[A-Z]{{4}}) {_CITY} (?:\s?(?:--|[–—])|\s-\s) {_LEAD}
"""
# Those two take long to compile and to run, so only text that passes one of these meets them.
_BRACKETED = re.compile(f"{_AGENCY}|{_CODE}", re.VERBOSE)
_TIMED = re.compile(r" \d\d?[:.]\d\d ?[A-Z]{2}")
_TAGGED = re.compile(rf"{_TAG}(?:{_DASH}|:)")
_DASHED = re.compile(r"(?s)(?:Ma?c|De|La)?[^\sa-z]{2}.{,300}?(?:--|[–—]|\s-\s)")


def lead_start(text: str) -> int:
    """Where an article's first paragraph starts, after a bare dateline such as "EASTPORT — "."""
    is_likely = _DASHED.match(text) or _BRACKETED.search(text) or _TAGGED.search(text)
    # A query has no stop.
    dateline = is_likely and "." in text and re.match(_IN_LEAD, text, re.VERBOSE)
    return dateline.end() if dateline and dateline.end() < len(text) else 0


def may_have_marks(text: str) -> bool:
    """A quick test that most paragraphs fail, and none with a wire mark."""
    signs_off = text[-3:].isupper() or text.endswith(("Endit", "Enditem"))
    is_bracketed = "(" in text and _BRACKETED.search(text)
    is_timed = "day" in text and _TIMED.search(text)
    return signs_off or "_" in text or bool(is_bracketed or is_timed or _DASHED.match(text))


def copy_spans(text: str) -> Iterator[tuple[int, int]]:
    """The stretches of a paragraph that lie between its wire marks.

    >>> text = "EASTPORT, Maine (AP) _ It held. (END OPTIONAL TRIM) Crews left."
    >>> [text[start:end] for start, end in copy_spans(text)]
    ['It held.', 'Crews left.']
    """
    start, marks = 0, re.finditer(_ANYWHERE, text, re.VERBOSE)
    for end, following in (*(mark.span() for mark in marks), (len(text), 0)):
        if piece := text[start:end].lstrip():
            yield end - len(piece), end - len(piece) + len(piece.rstrip())
        start = following
