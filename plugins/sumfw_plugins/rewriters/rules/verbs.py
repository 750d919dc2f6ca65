"""English verbs, as far as their spelling shows them. Most present tenses are missed."""

import re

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
PART_OF_DAY = r"(?: (?:morning|afternoon|evening|night)\b)?"

# After an article or a preposition, and before "by", such a word is a participle.
_NO_SUBJECT = "a|an|the|its|his|her|their|of|in|on|for|with|by|to|from|[a-z]+ly"
_VERB = re.compile(rf"(?P<participle>\b(?i:{_NO_SUBJECT}) )?(?<![\w-]){FINITE}(?P<agent> by\b)?")


def has_verb(text: str) -> bool:
    """Whether `text` seems to have a finite verb.

    >>> has_verb("The dam held"), has_verb("The damaged dam, built by hand")
    (True, False)
    """
    return any(not (verb["participle"] or verb["agent"]) for verb in _VERB.finditer(text))
