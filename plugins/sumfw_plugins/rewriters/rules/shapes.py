"""The shapes of asides that only add detail. Any other may hold a doubt or a condition."""

import re

from .verbs import FINITE, has_verb

_UNITS = """(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re)) km cm mm m kg mile mi feet foot
    ft inch inche yard acre hectare pound lb ounce oz ton tonne gallon knot mph kph km/h °?[CF]
    degree Celsius Fahrenheit dollar euro yen dlr [ap]\\.?m\\.? [A-Z]{3,4} thousand [mb]illion bn
    square sq percent year month per hour local time about around roughly approximately"""
_UNIT = rf"(?:{'|'.join(_UNITS.split())})s?"
_FIGURE = rf"(?:[A-Z]{{0,3}}[$£€¥])?[-−]?\d[\d.,:]*(?:{_UNIT})?"
_MEASURE = re.compile(rf"(?=.*\d)(?=.*[^\d.,: ])(?:(?:{_FIGURE}|{_UNIT})(?:[\s,;-]+|$))++")
_QUANTITY = re.compile(
    r"(?:\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b)\S*(?:\s\S+){0,3}$"
)
_WORD = r"(?!\w+(?:ed|ly)\b)[A-ZÀ-Þ][\w'’.&-]*"
_NAME = re.compile(rf"{_WORD}(?:,? (?:(?:of|the|and|de|la) )*{_WORD})*")
_NAME_AT_END = re.compile(r"\b[A-ZÀ-Þ][\w'’.-]*$")
_TRANSLATION = re.compile(r"\(?[A-Z][a-z]+(?:ish|ese|ian|ench|man|abic|ean|eek|utch|ndi)\)?: .*")
_AGE = re.compile(r"aged? \d\d?|\d\d? years old")
_DETAIL = re.compile(r"(?:including|such as|(?:also|formerly) known as|the \w+est (?:in|of|on)) ")
_DESCRIPTION = re.compile(r"(?:an?|the|former|one of) ")
VERB_NEXT = rf" (?:(?:also|then|later|now|\w+ly) )?{FINITE}(?! by\b)"


def is_detail(before: str, aside: str, after: str) -> bool:
    """Whether `aside` is a conversion, an age, examples, or another name or a title for a name.

    >>> is_detail("It is 5 km", "3 miles", " long."), is_detail("It is safe", "in mice", ".")
    (True, False)
    """
    if _MEASURE.fullmatch(aside):
        return bool(_QUANTITY.search(before))
    if _DETAIL.match(aside):
        return not has_verb(aside)
    if not _NAME_AT_END.search(before):
        return False
    if _NAME.fullmatch(aside):  # At the end it may be the source.
        return bool(after.strip(". "))
    if re.fullmatch(r"\d\d?", aside) or (_DESCRIPTION.match(aside) and not has_verb(aside)):
        return bool(re.match(VERB_NEXT, after))
    return bool(_AGE.fullmatch(aside) or _TRANSLATION.fullmatch(aside))
