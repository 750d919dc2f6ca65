"""How well a sentence reads alone: how much it looks like the first sentence of a news report.

It is a logistic model, fitted by tests/benchmarks/fit_clarity.py. English has a weight for each
function word too; other languages have only the sentence's shape.
"""

import json
import math
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sumfw import Sentence
from sumfw.toolkit.lexicon import CONNECTIVES, PRONOUNS, WEEKDAYS
from sumfw.toolkit.punctuation import ends_sentence

WEIGHTS = Path(__file__).with_name("clarity.json")

_DAYS = frozenset([*WEEKDAYS, "today", "yesterday"])
_MARKS = re.compile(r"[:;|/#*<>»@…]|\.\.\.")
_QUOTES = re.compile(r"""["“”„«»「」](?!(?<=[א-ת]")[א-ת])""")  # Not within a Hebrew acronym.
_PERSONAL = "i i'm i've me my we we're we've our you you're your"
_PERSONAL_PRONOUNS = frozenset(_PERSONAL.split())


class Shape(NamedTuple):
    """What both the model and the filter's rules ask about a sentence."""

    length: float
    """In words. Where each character counts as one, two to four make a real word."""
    lacks_stop: bool
    quotation_marks: int
    points_back: bool
    """Whether it opens on a pronoun or a connective."""


def measure_shape(sentence: Sentence, language: str) -> Shape:
    text = sentence.text
    spaced, is_acronym = text.count(" ") + 1, text[:2].isupper()
    return Shape(
        spaced + (sentence.words - spaced) / 2.5,
        not ends_sentence(text),
        len(_QUOTES.findall(text)) + text.count("``") + text.count("''"),
        not is_acronym and _opens_with_link(sentence.tokens, language),
    )


def rate_clarity(sentence: Sentence, shape: Shape, language: str) -> float:
    """Return the model's probability, from 0 to 1."""
    weights = _load_weights()["en" if language == "en" else "other"]
    odds = weights["BIAS"]
    for name, value in extract_features(sentence, shape, language).items():
        odds += weights[name] * value
    odds += sum(filter(None, map(weights.get, extract_words(sentence))))
    return 1 / (1 + math.exp(-odds))


def extract_features(sentence: Sentence, shape: Shape, language: str) -> dict[str, float]:
    """Return the features that any language has. Their names are in capitals, as no token is."""
    function_words = 1 - len(sentence.terms) / (len(sentence.tokens) or 1)
    return {
        "SHORT": max(0, math.log(20 / shape.length)),
        "NO STOP": shape.lacks_stop,
        "QUOTATION": shape.quotation_marks > 0,
        "MARKS": _MARKS.search(sentence.text) is not None,
        "NO NAME": sentence.text[1:].islower(),
        "FUNCTION WORDS": max(0, 4 * (function_words - 0.45)),
        "POINTS BACK": shape.points_back,
        "FIRST PERSON": language == "en" and not _PERSONAL_PRONOUNS.isdisjoint(sentence.tokens),
        "PAST": language == "en" and "ed " in sentence.text,
        "DAY": not _DAYS.isdisjoint(sentence.tokens),
    }


def extract_words(sentence: Sentence) -> list[str]:
    """Return its distinct words, and its first word again as a feature of its own."""
    return [*dict.fromkeys(sentence.tokens), "^" + "".join(sentence.tokens[:1])]


def _opens_with_link(tokens: tuple[str, ...], language: str) -> bool:
    phrases = _index_links(language).get("".join(tokens[:1]), ())
    return bool(phrases) and any(tokens[: len(phrase)] == phrase for phrase in phrases)


@cache
def _index_links(language: str) -> dict[str, list[tuple[str, ...]]]:
    """Return the pronouns and connectives of a language as tokens, by their first."""
    links = [
        tuple(s.split()) for s in (*PRONOUNS.get(language, ()), *CONNECTIVES.get(language, ()))
    ]
    return {first: [link for link in links if link[0] == first] for first, *_ in links}


@cache
def _load_weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_bytes()))
