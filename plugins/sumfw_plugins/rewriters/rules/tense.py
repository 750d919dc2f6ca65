"""Whether the words around a day put it in the past or in the future."""

import re

from .verbs import MODAL, PAST, PRESENT

_CLAUSE_START = re.compile(r"[;:]|\b(?:that|which|who|when|where|while|after|but|because)\b")
_OPENS = re.compile(r"(?:(?i:but|and|however,|meanwhile,|also|earlier|early|late|later|on) )*")
_FUTURE = r"will|shall|won['’]t|(?:is|are) (?:(?:due|set|scheduled|expected|going) )?(?:to|for)"
_SIGN = re.compile(
    rf"(?<![\w-])(?:(?P<future>(?:{_FUTURE})(?: not| also| \w+ly)?(?: be(?: \w+ly)?)? \w+)"
    # A plan, an order or an infinitive may be past, while its day is still to come.
    r"|(?P<plan>(?:schedul|plann|postpon|delay|cancel|expect|order|call|book|slat|forecast)\w*"
    r"|due|set|until|till|by$|for$|before|ahead|from$|to$|to (?!the\b|an?\b)[a-z]+"
    rf"|{MODAL}|(?:was|were) to)"
    rf"|(?P<present>(?:is|are|be|being)(?: \w+ly)? \w+|{PRESENT})|(?P<past>{PAST}))(?![\w-])"
)

_NAME = r"[A-Z][\w'’.-]*(?: [A-Z][\w'’.-]*)*"
_NOUN = r"(?!\w+ing\b|(?:\w*taken|given|\w+[oa]wn|done|seen|written|chosen|begun)\b)[\w-]+"
_THING = rf"(?:(?:the|an?|its|his|her|their|\d[\d,]*) )?(?:{_NAME}|(?!of\b|for\b|to\b){_NOUN})"
_WHERE = rf"(?: (?:in|into|onto|across|at|near|outside) {_THING}(?:, {_NAME},?)?)*"
_WHEN = r"(?: (?:here|early|earlier|late|later))?(?: on)? "
_NEXT_TO_VERB = re.compile(rf"(?: (?:up|down|out|off))?(?: {_THING})?{_WHERE}{_WHEN}")
_NEXT_TO_SPEECH = re.compile(rf"(?:(?<=told) {_THING})?{_WHERE}{_WHEN}")
# After these verbs, a day may belong to what was said, and not to the saying.
_SPEECH = re.compile(
    r"\b(?:said|told|wrote|thought|(?:announc|report|confirm|stat|add|declar|warn|predict|promis"
    r"|threaten|propos|urg|fear|hop|pledg|vow|request|demand|anticipat)ed)$"
)
_ONE_VERB = re.compile(r"(?:was|were|had)(?: been| not| also| \w+ly)* |\w+ and ")


def direction(before: str, after: str) -> int:
    """-1 for the past, 1 for the future, and 0 if the words `before` and `after` leave it open.

    >>> direction("It fell on ", "."), direction("It will end on ", "."), direction("On ", " we go")
    (-1, 1, 0)
    """
    signs = _signs(_CLAUSE_START.split(before)[-1].rstrip())
    if _OPENS.fullmatch(before) or (not signs and _SIGN.match(after, 1)):  # The verb is to come.
        signs = _signs(_CLAUSE_START.split(after)[0])[:2]
        signs = signs if signs[1:] == ["plan"] else signs[:1]
    if signs[-1:] == ["future"]:
        return 1
    return -1 if set(signs) == {"past"} else 0


def is_attached(before: str, after: str) -> bool:
    """Whether the day belongs to the verb: at most a plain object and a place lie between them.

    >>> is_attached("It hit the dam on ", "."), is_attached("They warned of snow on ", ".")
    (True, False)
    """
    clause = _CLAUSE_START.split(before)[-1]
    verbs = list(_SIGN.finditer(clause))
    if not verbs:
        return _leads_to_its_verb(after)
    verb = verbs[-1]
    if len(verbs) > 1 and verb["past"]:  # After another verb, it may be a participle.
        other = verbs[-2]
        if not (
            _SPEECH.search(other[0]) or _ONE_VERB.fullmatch(clause, other.start(), verb.start())
        ):
            return False
    between = _NEXT_TO_SPEECH if _SPEECH.search(verb[0]) else _NEXT_TO_VERB
    return bool(between.fullmatch(clause, verb.end()))


def _leads_to_its_verb(after: str) -> bool:
    """Not so in "On Monday schools reopen, she said" or "On Monday roads hit by snow reopen"."""
    verb = _SIGN.search(after)
    if not verb or after.startswith(" by ", verb.end()):
        return False
    return not (_SPEECH.search(verb[0]) and after[1 : verb.start()].count(", ") % 2)


def _signs(clause: str) -> list[str | None]:
    return [sign.lastgroup for sign in _SIGN.finditer(clause)]
