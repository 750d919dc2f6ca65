"""The rewriter that says which day is meant, from the document's date and the tense."""

import datetime
import re
from collections.abc import Iterator

import attrs

from sumfw import Context, Edit, Sentence
from sumfw.toolkit.lexicon import MONTHS, WEEKDAYS

from .grammar import MODAL, PAST, PRESENT, WEEKDAY, is_quoted

_MONTH = rf"\b(?:{'|'.join(f'{m.title()}|{m.title()[:3]}' for m in MONTHS)}|Sept)\b"
_RELATIVE_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_DAY = re.compile(
    rf"\b(?P<day>{WEEKDAY}|{'|'.join(_RELATIVE_DAYS)}|^(?i:{'|'.join(_RELATIVE_DAYS)}))\b"
    r"(?: (?:morning|afternoon|evening|night)\b)?+"
    # Not part of a name, a date or a range.
    rf"(?![-/]|['’]s|,? (?:the )?\d+(?:st|nd|rd|th)\b|,? (?:\d+ )?{_MONTH}| [(\[]| week| of\b"
    r"| and \w+day| or\b| to \w+day| through| [A-Z])"
)
# As in "the day before yesterday", "a week ago today", "every Friday" and "Good Friday".
_SHIFTED = re.compile(
    r"(?:\b(?i:day before|day after|ago|weeks?(?: from| on)?|years?(?: from)?|last|next|this|that"
    r"|every|each|an?|the|one|previous|following|first|second|third|of|and|or"
    r"|his|its|our|their|your)"
    r"|\b(?:Good|Black|Easter|Palm|Ash|Super|Bloody|Cyber)) $"
)
_OTHER_TIME = re.compile(
    rf"{_MONTH}|\b(?:1\d|20)\d\ds?\b|\bago\b|\b(?i:last|next|that|every|each) (?:week|month|year)"
    r"|\b(?i:at th(?:e|at) time|back then|that (?:day|night)|once (?:said|wrote|told)|diary"
    r"|(?:years?|decades?|century|centuries|months?|weeks?) (?:earlier|before|later)|as a child)\b"
    r"|\b(?:I|me|[Mm]y)\b"  # An interview may be older than its article.
)

_CLAUSE_START = re.compile(r"[;:]|\b(?:that|which|who|when|where|while|after|but|because)\b")
_OPENS = re.compile(r"(?:(?i:but|and|however,|meanwhile,|also|earlier|early|late|later|on) )*")
_FUTURE = r"will|shall|won['’]t|(?:is|are) (?:(?:due|set|scheduled|expected|going) )?to"
_ADVERBS = r"(?: (?:not|also|be|been|\w+ly))*"
# A plan or an order may be past, while its day is still to come.
_PLAN = r"(?:schedul|plann|postpon|delay|cancel|expect|order|call|book|slat|forecast)\w*|due|set"
_VERB = re.compile(
    rf"(?<![\w-])(?:(?P<future>(?:{_FUTURE}){_ADVERBS} \w+)"
    rf"|(?:(?:was|were|had){_ADVERBS} )?(?:{_PLAN}|(?<!\bto )(?P<past>{PAST}))"
    rf"|(?:is|are|be|being){_ADVERBS} \w+|{MODAL}|{PRESENT})(?![\w-])"
)
# After these verbs, a day may belong to what was said, and not to the saying.
_SPEECH = re.compile(
    r"\b(?:said|told|wrote|thought|(?:announc|report|confirm|stat|add|declar|warn|predict|promis"
    r"|threaten|propos|urg|fear|hop|pledg|vow|request|demand|anticipat)ed)$"
)
# At most a plain object and a place lie between a verb and its day.
_NAME = r"[A-Z][\w'’.-]*(?: [A-Z][\w'’.-]*)*"
_NOUN = r"(?!(?:of|for|to|by|from|until|till|before|\w+ing|\w*taken|given|\w+[oa]wn)\b)[\w-]+"
_THING = rf"(?:(?:the|an?|its|his|her|their|\d[\d,]*) )?(?:{_NAME}|{_NOUN})"
_GAP = re.compile(
    rf"(?: (?:up|down|out|off))?(?P<object> {_THING})??"
    rf"(?: (?:in|into|onto|across|at|near|outside) {_THING}(?:, {_NAME},?)?)*"
    r"(?: (?:here|early|earlier|late|later))?(?: on)? "
)


@attrs.frozen
class Dates:
    """Put the date after "yesterday" or "on Tuesday", in brackets.

    It does so only in English, outside quotations, and where the document's date and the tense
    settle which day is meant.

    >>> import sumfw
    >>> text = "The bridge fell on Tuesday and crews will return on Monday."
    >>> sumfw.summarize(sumfw.Document(text, date="2025-03-06"), rewriters=[Dates()]).text
    'The bridge fell on Tuesday [4 March] and crews will return on Monday [10 March].'

    It costs a regular expression for each sentence.
    """

    def rewrite(self, context: Context, sentence: Sentence) -> list[Edit]:
        today = sentence.document.date
        if not today or context.language != "en" or not 1 < today.year < datetime.MAXYEAR:
            return []
        edits = []
        for found in find_days(sentence):
            days = _count_days_ahead(found, today)
            if days is not None and not is_quoted(sentence, found.start()):
                date = today + datetime.timedelta(days)
                year = f" {date.year}" * (date.year != today.year)
                spelt = f"{date.day} {MONTHS[date.month - 1].title()}{year}"
                # The edit covers the day's name, so that a cut of the name drops the date too.
                edits.append(Edit(*found.span(), f"{found[0]} [{spelt}]"))
        return edits


def find_days(sentence: Sentence) -> Iterator[re.Match[str]]:
    """Yield each mention of a day that no other word moves to another week."""
    text = sentence.text
    for found in _DAY.finditer(text):
        if not (_SHIFTED.search(text, 0, found.start()) or _OTHER_TIME.search(text)):
            yield found


def ends_in_past(text: str) -> bool:
    """Return whether the last verb that shows in the last clause of `text` is in the past."""
    verbs = list(_VERB.finditer(_CLAUSE_START.split(text)[-1]))
    return bool(verbs and verbs[-1]["past"])


def _count_days_ahead(found: re.Match[str], today: datetime.date) -> int | None:
    """Return the number of days until the day that is mentioned, unless there is a doubt."""
    day, after = found["day"].lower(), found.string[found.end() :]
    direction = _find_direction(found.string[: found.start()], after)
    if day in _RELATIVE_DAYS:  # In the present tense, "today" may mean these days.
        return _RELATIVE_DAYS[day] if direction or day != "today" else None
    days = direction * (WEEKDAYS.index(day) - today.weekday()) % 7
    # Six days back may be tomorrow in another time zone. On a Friday, "will open Friday" may be
    # today or in a week.
    return None if days == (6 if direction < 0 else 0) else direction * days


def _find_direction(before: str, after: str) -> int:
    """Return -1 if a day's own verb is past, 1 if it is future, and 0 if there is a doubt.

    >>> _find_direction("It hit the dam on ", "."), _find_direction("It warned of snow on ", ".")
    (-1, 0)
    """
    clause = _CLAUSE_START.split(before)[-1]
    if verbs := list(_VERB.finditer(clause)):
        *others, verb = verbs
        gap = _GAP.fullmatch(clause, verb.end())
        if not gap or (gap["object"] and _SPEECH.search(verb[0]) and verb[0] != "told"):
            return 0
        # After another verb, it may be a participle: "listed the roads closed on Sunday".
        is_own = verb["future"] or all(_SPEECH.search(other[0]) for other in others)
    elif following := _VERB.search(_CLAUSE_START.split(after)[0]):
        verb = following
        is_tag = _SPEECH.search(verb[0]) and after[1 : verb.start()].count(", ") % 2
        is_main = not is_tag and not after.startswith((" by ", " to "), verb.end())
        is_own = is_main and (_OPENS.fullmatch(before) or verb.start() == 1)
    else:
        return 0
    return {"past": -1, "future": 1}.get(verb.lastgroup or "", 0) if is_own else 0
