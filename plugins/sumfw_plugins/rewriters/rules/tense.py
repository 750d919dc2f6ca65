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


def _signs(clause: str) -> list[str | None]:
    return [sign.lastgroup for sign in _SIGN.finditer(clause)]
