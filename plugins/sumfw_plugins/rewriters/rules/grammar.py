"""What spelling and punctuation show of a sentence: its English verbs, and its quotations."""

import re

from sumfw import Sentence
from sumfw.toolkit.lexicon import WEEKDAYS

_IRREGULAR = """arose ate beat became began blew bought broke brought built burst came caught chose
    did drew drove fell felt fled flew fought found gave got grew had heard held hit kept knew led
    left lost made meant met paid quit ran rose said sang sank sat saw sent shook shot slid sold
    sought spent spoke stole stood struck swept swore taught thought threw told took tore was went
    were withdrew won wore wrote"""
_PRESENT = """is are has have does do says say appears believes calls comes contains continues
    expects faces includes insists lives makes means needs provides remains requires seems takes
    wants"""

MODAL = r"(?:will|would|shall|should|can|cannot|could|may|might|must|won['’]t)"
PRESENT = rf"(?:{'|'.join(_PRESENT.split())})"
PAST = rf"(?:{'|'.join(_IRREGULAR.split())}|agreed|(?!hundred)[a-z]{{2,}}[a-df-z]ed)"
FINITE = rf"(?:{MODAL}|{PRESENT}|{PAST})(?:n['’]t)?(?![\w-])"
WEEKDAY = rf"(?:{'|'.join(map(str.title, WEEKDAYS))})"

# After an article or a preposition, and before "by", such a word is a participle.
_NO_SUBJECT = "a|an|the|its|his|her|their|of|in|on|for|with|by|to|from|[a-z]+ly"
_VERB = re.compile(rf"(?P<participle>\b(?i:{_NO_SUBJECT}) )?(?<![\w-]){FINITE}(?P<agent> by\b)?")

_REACH = 1000  # Characters. A quotation may have opened some sentences before.
_MARK = re.compile(
    r"""(?P<opens>``|[“«„‘「]|(?<![^\s(\[])["'](?=[^\W\d]|[.\[$])|(?<![^\s(\[])"(?=\S))"""
    r"""|''|["”»」]|(?<=[^s\s])['’](?!\w)|\n\s*\n|\n(?<=[.!?]\n)"""
)


def has_verb(text: str) -> bool:
    """Return whether `text` seems to have a finite verb. Most present tenses are missed.

    >>> has_verb("The dam held"), has_verb("The damaged dam, built by hand")
    (True, False)
    """
    return any(not (verb["participle"] or verb["agent"]) for verb in _VERB.finditer(text))


def is_quoted(sentence: Sentence, at: int) -> bool:
    """Return whether the place `at` in the sentence's text is within quotation marks."""
    earlier = sentence.document.text[max(0, sentence.start - _REACH) : sentence.start]
    marks = list(_MARK.finditer(earlier + sentence.text[: at + 1]))
    marks = [mark for mark in marks if mark.start() < len(earlier) + at]
    return bool(marks and marks[-1]["opens"])
