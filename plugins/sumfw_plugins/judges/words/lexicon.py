"""The closed classes of words that bear on a fact. Only negations are listed beyond English."""

import re

NEGATIONS = {
    "en": "not no never none nobody nothing neither nor without cannot",
    "ar": "لا لم لن ليس ليست غير دون ولا ولم ولن",
    "cs": "ne není nejsou nikdy nikdo žádný bez",
    "de": "nicht kein keine keinen keinem keiner nie niemand nichts ohne",
    "el": "δεν δε μην μη όχι ποτέ χωρίς",
    "es": "no nunca nadie ningún ninguna sin",
    "fr": "ne n pas jamais aucun aucune non sans",
    "he": "לא אין ללא אינו אינה אינם ולא שלא",
    "hi": "नहीं न मत बिना",
    "it": "non mai nessun nessuno nessuna senza",
    "ja": "ない ません なかった",
    "nl": "niet geen nooit niemand zonder",
    "pl": "nie nigdy bez",
    "pt": "não nunca ninguém nenhum nenhuma sem",
    "ru": "не нет ни никогда без",
    "uk": "не немає ні ніколи без",
    "zh": "不 没 未 无 非 沒 無",
}
ENGLISH_ROLES = {
    "not": "deny denies denied refuse refuses refused fail fails failed unable false untrue",
    "maybe": "may might could possibly perhaps maybe probably likely unlikely allegedly alleged"
    " reportedly apparently supposedly presumed suspected fear fears feared believed unconfirmed",
    "if": "if unless",
    "will": "will would shall",
    "must": "must should",
    "day": "monday tuesday wednesday thursday friday saturday sunday",
    "month": "january february march april june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec",
}
"""As "May" is a month only with its capital, it is not here."""

_OPPOSITES = """for/against above/below over/under before/after up/down in/out on/off more/less
    more/fewer most/least inside/outside he/she all/some many/few all/most from/to can/will"""
OPPOSITES = {frozenset(pair.split("/")) for pair in _OPPOSITES.split()}
"""Function words that change a fact when one takes the other's place."""

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = dict(zip(f"{_UNITS} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
DECIMAL_POINT = {"en", "ar", "he", "hi", "ja", "ko", "th", "zh"}  # The others write 1.500,5.

_COUNT = r"\d[\d,.]*[kKM]?"
_REACTIONS = "comments?|likes?|repl(?:y|ies)|upvotes?|downvotes?|retweets?|views?"
_TALLIES = rf"(?:{_REACTIONS}|votes?|points?|shares?)"
AGE = re.compile(
    r"\b(?:\d+|an?|one) ?(?:sec|second|min|minute|h|hr|hour|day|week|month)s? ago\b"
    r"|\b(?:il y a|vor|hace|há) \d+ (?:minut|heure|stunde|hora|jour|tag|d[ií]a)\w*",
    re.IGNORECASE,
)
COUNTER = re.compile(rf"{_COUNT} {_TALLIES}\b|\b{_TALLIES}(?:: ?| \(){_COUNT}", re.IGNORECASE)
REACTION = re.compile(rf"\b(?:{_REACTIONS}|ago)\b", re.IGNORECASE)
"""Votes and points may be news. Beside one of these, they are a page's counters."""
