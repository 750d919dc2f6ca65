"""Short asides: an abbreviation or a conversion in brackets, and the weekday of the report."""

import re
from collections.abc import Iterator

from sumfw import Edit, Sentence
from sumfw.toolkit.lexicon import WEEKDAYS
from sumfw.toolkit.words import stop_words

from .days import settled_days

_BRACKET = re.compile(r"(?:(?<=\w) \(|（)([^()（）]{2,})(?:\)(?![\w-])|）)")
_ABBREVIATION = re.compile(r"(?!FALSE|MAYBE|SIC|LIE)(?:[A-Z][\d.&-]*){2,7}s?")
_UNITS = """(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re)) km cm mm m kg mile mi feet foot
    ft inch inche yard acre hectare pound lb ounce oz ton tonne gallon knot mph kph km/h °?[CF]
    degree Celsius Fahrenheit dollar euro yen dlr [ap]\\.?m\\.? [A-Z]{3,4} thousand [mb]illion bn
    square sq percent year month per hour local time about around roughly approximately"""
_UNIT = rf"(?:{'|'.join(_UNITS.split())})s?"
_FIGURE = rf"(?:[A-Z]{{0,3}}[$£€¥])?[-−]?\d[\d.,:]*(?:{_UNIT})?"
_MEASURE = re.compile(rf"(?=.*\d)(?=.*[^\d.,: ])(?:(?:{_FIGURE}|{_UNIT})(?:[\s,;-]+|$))++")
_ENDS_IN_QUANTITY = re.compile(r"\d\S*(?:\s\S+){0,3}$")

_BEFORE_A_DAY = re.compile(r"(?<![\w'’-])(?!on )([\w-]+)(?: on)? $")
_NEEDS_A_TIME = re.compile("c[ao]me|occurred|happened|place|later?|earl(?:y|ier)")
_PREDICATED = re.compile(r" (?:as|an?|is|was)\b")  # As in "declared Friday a holiday".


def brackets(sentence: Sentence, english: bool) -> Iterator[Edit]:
    """Any other bracket stays, since it may hold a doubt, a condition or a source."""
    text = sentence.text
    for found in _BRACKET.finditer(text):
        before, aside = text[: found.start()], found[1]
        if _ABBREVIATION.fullmatch(aside):  # Optional if another sentence may need it explained.
            yield Edit(*found.span(), optional=sentence.document.text.count(aside) > 1)
        elif english and _MEASURE.fullmatch(aside) and _ENDS_IN_QUANTITY.search(before):
            yield Edit(*found.span())


def own_day(sentence: Sentence) -> Iterator[Edit]:
    """A weekday that is the document's own date, which the reader sees with the source."""
    text = sentence.text
    for found, days in settled_days(sentence, strict=False):
        if days or found[0].lower() not in WEEKDAYS or _PREDICATED.match(text, found.end()):
            continue
        before = _BEFORE_A_DAY.search(text, 0, found.start())
        if before and before[1] not in stop_words("en") and not _NEEDS_A_TIME.fullmatch(before[1]):
            yield Edit(before.end(1), found.end())
