"""The rewriter that only deletes."""

import re
from collections.abc import Iterator

import attrs

import sumfw
from sumfw import Context, Edit, Sentence
from sumfw.toolkit.lexicon import ROLES, WEEKDAYS, is_negation
from sumfw.toolkit.words import ATTRIBUTIONS, stop_words, tokenize

from .clauses import cut_clauses
from .dates import ends_in_past, find_days
from .grammar import is_quoted

_LIMITS = """only except excluding until whether provided providing assuming depending pending
    subject contingent conditional but yet nor actually rather instead again mostly partly
    barring unless"""
_HEDGES = {word for word, role in ROLES.items() if role in ("maybe", "if")}
_KEPT = _HEDGES.union(_LIMITS.split(), ATTRIBUTIONS - {"state", "states"})
_CONTESTED = re.compile(
    r"\b(?:accus|alleg|anonym|blam|citing|claim|contest|debunk|den[iy]|discredit|dismiss|disput"
    r"|believ|think|underst|most part|puts? it"
    r"|lie\b|lied|liar|lying|untru|false|fabricat|forge[dr]|myth|bogus|unprove|disprov|unfounded"
    r"|baseless|mislead|mistak|incorrect|exaggerat|contradict|refut|insist|assert|suspect(?:ed)?\b"
    r"|s[ck]eptic|questionable|unconfirm|[as][so] long as|at least for"
    r"|doubt|fake|hoax|purport|quot|reject|retract|rumou?r|self-|so-called|unverifi|wrong)"
)
_LONGEST = 1000  # Characters. Longer text is hardly a sentence, and would take quadratic time.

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
_NEEDS_A_TIME = re.compile(r"c[ao]me|occurred|happened|place|later?|early|earlier")
_PREDICATED = re.compile(r" (?:as|an?|is|was)\b")  # As in "declared Friday a holiday".
_INFINITIVE = re.compile(r"\bto (?!the\b|an?\b)[a-z][^,]*$")


@attrs.frozen
class Trim:
    """Cut appositions, non-restrictive clauses, and abbreviations and conversions in brackets.

    It only deletes, and never a negation, a doubt, a condition, a source or a quoted word. The
    selector decides whether an apposition or a clause is worth its words. Beyond English, only an
    abbreviation in brackets is cut.

    >>> text = "Ann Lee, who runs the ferry, has rowed 8 km (5 miles), police said."
    >>> sumfw.summarize(text, rewriters=[Trim()]).text
    'Ann Lee has rowed 8 km, police said.'

    It costs a few regular expressions for each sentence.

    After the shallow trimming of Conroy, Schlesinger and O'Leary's CLASSY.
    """

    clauses: bool = sumfw.option(True, "Also offer to cut appositions and clauses.")
    day: bool = sumfw.option(True, "Also cut a weekday that is the document's own date.")

    def rewrite(self, context: Context, sentence: Sentence) -> list[Edit]:
        text, english = sentence.text, context.language == "en"
        if len(text) > _LONGEST:
            return []
        cuts = [*_cut_brackets(sentence, english)]
        if english and self.day:
            cuts += _cut_own_day(sentence)
        if english and self.clauses:
            cuts += cut_clauses(text)
        return [cut for cut in cuts if _is_safe(sentence, cut)]


def _is_safe(sentence: Sentence, cut: Edit) -> bool:
    """Return whether a cut loses no negation, doubt, condition, source or quoted word."""
    text = sentence.text
    lost = text[cut.start : cut.end].lower()
    if _CONTESTED.search(lost) or any(w in _KEPT or is_negation(w, "en") for w in tokenize(lost)):
        return False
    # If the claim is contested, the description of its source stays.
    if cut.optional and _CONTESTED.search(text):
        near = [*tokenize(text[: cut.start])[-5:], *tokenize(text[cut.end :])[:2]]
        if any(word in ATTRIBUTIONS or _CONTESTED.match(word) for word in near):
            return False
    return not (is_quoted(sentence, cut.start) or is_quoted(sentence, cut.end))


def _cut_brackets(sentence: Sentence, english: bool) -> Iterator[Edit]:
    """Yield the cuts of abbreviations and conversions. Any other bracket may hold a doubt."""
    text = sentence.text
    for found in _BRACKET.finditer(text):
        before, aside = text[: found.start()], found[1]
        if _ABBREVIATION.fullmatch(aside):  # Optional if another sentence may need it explained.
            yield Edit(*found.span(), optional=sentence.document.text.count(aside) > 1)
        elif english and _MEASURE.fullmatch(aside) and _ENDS_IN_QUANTITY.search(before):
            yield Edit(*found.span())


def _cut_own_day(sentence: Sentence) -> Iterator[Edit]:
    """Yield the cut of a weekday that is the document's own date, which its source shows."""
    text, today = sentence.text, sentence.document.date
    for found in find_days(sentence):
        start, end = found.span()
        is_own = today and found[0].lower() == WEEKDAYS[today.weekday()]
        is_past = ends_in_past(text[:start]) and not _INFINITIVE.search(text, 0, start)
        if not (is_own and is_past) or _PREDICATED.match(text, end):
            continue
        before = _BEFORE_A_DAY.search(text, 0, start)
        if before and not (
            before[1].lower() in stop_words("en") or _NEEDS_A_TIME.fullmatch(before[1])
        ):
            yield Edit(before.end(1), end)
