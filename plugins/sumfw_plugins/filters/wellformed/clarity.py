"""How well a sentence reads alone: how much it looks like the first sentence of a news report.

It is a logistic model, fitted by scripts/fit_clarity.py. English has a weight for each function
word too; other languages have only the shape.
"""

import json
import math
import re
from functools import cache
from operator import mul
from pathlib import Path

from sumfw import Sentence
from sumfw.toolkit.lexicon import CONNECTIVES, PRONOUNS, WEEKDAYS

from . import faults

WEIGHTS = Path(__file__).with_name("clarity.json")
DAYS = frozenset([*WEEKDAYS, "today", "yesterday"])

_MARKS = re.compile(r"[:;|/#*<>»@…]|\.\.\.")
_SPEAKING = "i i'm i've me my we we're we've our you you're your"
_SPEAKERS = frozenset(_SPEAKING.split())


def clarity(sentence: Sentence, language: str) -> float:
    """From 0 to 1."""
    weights = _weights().get(language) or _weights()["other"]
    features = shape(sentence, language)
    odds = sum(map(mul, map(weights.__getitem__, features), features.values()), weights["BIAS"])
    odds += sum(map(weights.__getitem__, filter(weights.__contains__, words(sentence))))
    return 1 / (1 + math.exp(-odds))


def shape(sentence: Sentence, language: str) -> dict[str, float]:
    """The features that any language has. Their names are in capitals, as no token is."""
    text, length = sentence.text, faults.length(sentence)
    idle = 1 - len(sentence.terms) / (len(sentence.tokens) or 1)
    return {
        "SHORT": max(0, math.log(20 / length)),
        "NO STOP": faults.lacks_stop(sentence),
        "QUOTATION": faults.quotation_marks(sentence) > 0,
        "MARKS": _MARKS.search(text) is not None,
        "NO NAME": text[1:].islower(),
        "FUNCTION WORDS": max(0, 4 * (idle - 0.45)),
        "POINTS BACK": points_back(sentence, language),
        "FIRST PERSON": language == "en" and not _SPEAKERS.isdisjoint(sentence.tokens),
        "PAST": language == "en" and "ed " in text,
        "DAY": not DAYS.isdisjoint(sentence.tokens),
    }


def words(sentence: Sentence) -> list[str]:
    """Its distinct words, and its first word again as a feature of its own."""
    return [*dict.fromkeys(sentence.tokens), "^" + "".join(sentence.tokens[:1])]


def points_back(sentence: Sentence, language: str) -> bool:
    """Whether it opens on a pronoun or a connective."""
    is_acronym = sentence.text[:2].isupper()
    return not is_acronym and " ".join([*sentence.tokens[:4], ""]).startswith(_openings(language))


@cache
def _openings(language: str) -> tuple[str, ...]:
    return tuple(
        f"{words} " for words in (*PRONOUNS.get(language, ()), *CONNECTIVES.get(language, ()))
    )


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_bytes()))
