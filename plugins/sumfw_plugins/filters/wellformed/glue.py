"""Find a headline, caption or byline with no stop that runs into the sentence after it."""

import re
from functools import cache

from sumfw import Sentence
from sumfw.toolkit.words import ATTRIBUTIONS, stop_words

_ALSO_NAMES = {"I", "May", "Will", "Per", "Us", "Can"}
_BEFORE_NAMES = stop_words("en") | ATTRIBUTIONS
_FRONT_MATTER = re.compile(  # More capitals in a row than any name has, a time or a byline.
    r"^(?!The )(?:[A-Z][^ ,]*+ (?:(?:of|for|to|on|in|as|[^\sA-Za-z]++) )*+){7}"
    r"|(?: [A-Z]+\b){5}|ast updated| \| |^By (?:the )?(?![A-Z]\w+day)[A-Z][\w.]+ [A-Z]"
)
_RESTART = re.compile(r" ([a-z]+) ([A-Z][a-z]+) (?=[a-z])")


def is_glued(sentence: Sentence, language: str) -> bool:
    """Whether a word that is no name has a capital within it, as "The" does in a new sentence."""
    words, openers = sentence.text.split(" "), _openers(language)
    if not openers.isdisjoint(words[1:]):
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            # As in "Lord Of Misrule", "in The Hague" and "told The Times".
            may_name = before in _BEFORE_NAMES or (word != "The" and not before.islower())
            if word in openers and before[-1].isalnum() and (after.islower() or not may_name):
                return True
    return sentence.position == 0 and _has_front_matter(sentence, language)


def _has_front_matter(first: Sentence, language: str) -> bool:
    """The text shows that a word is no name, by having it mostly in lower case."""
    text = first.document.text
    restarts = _RESTART.findall(first.text) if language == "en" else []
    return bool(_FRONT_MATTER.search(first.text)) or any(
        before not in _BEFORE_NAMES and text.count(f" {word.lower()} ") >= text.count(f" {word} ")
        for before, word in restarts
    )


@cache
def _openers(language: str) -> frozenset[str]:
    closed = stop_words(language)
    return frozenset({word.capitalize() for word in closed}.difference(closed, _ALSO_NAMES))
