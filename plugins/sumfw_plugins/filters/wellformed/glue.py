"""Recognise a sentence into which a headline, caption or byline with no stop has run."""

import re
from functools import cache

from sumfw import Sentence
from sumfw.toolkit.words import ATTRIBUTIONS, stop_words

_ALSO_NAMES = {"I", "May", "Will", "Per", "Us", "Can"}
_BEFORE_NAMES = stop_words("en") | ATTRIBUTIONS
_FRONT_MATTER = re.compile(
    r"""^(?!The\ ) (?: [A-Z][^\ ,]*+\ (?:(?:of|for|to|on|in|as|[^\sA-Za-z]++)\ )*+ ){7}  # A title.
      | (?:\ [A-Z]+\b){5} | [Ll]ast\ updated | \ \|\s
      | ^By\ (?:the\ )? (?![A-Z]\w+day) [A-Z][\w.]+\ [A-Z]""",
    re.VERBOSE,
)
_LONE_CAPITAL = re.compile(r" ([a-z]+) ([A-Z][a-z]+) (?=[a-z])")


def is_glued(sentence: Sentence, language: str) -> bool:
    """Return whether a word that is no name, such as "The", has a capital within the sentence."""
    words, openers = sentence.text.split(" "), _list_openers(language)
    if not openers.isdisjoint(words[1:]):
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            # As in "Lord Of Misrule", "in The Hague" and "told The Times".
            may_name = before in _BEFORE_NAMES or (word != "The" and not before.islower())
            if word in openers and before[-1].isalnum() and (after.islower() or not may_name):
                return True
    return sentence.position == 0 and _has_front_matter(sentence, language)


def _has_front_matter(first: Sentence, language: str) -> bool:
    """Return whether it has a byline, or a capital on a word that is mostly in lower case."""
    text = first.document.text
    capitals = _LONE_CAPITAL.findall(first.text) if language == "en" else []
    return bool(_FRONT_MATTER.search(first.text)) or any(
        before not in _BEFORE_NAMES and text.count(f" {word.lower()} ") >= text.count(f" {word} ")
        for before, word in capitals
    )


@cache
def _list_openers(language: str) -> frozenset[str]:
    closed = stop_words(language)
    return frozenset({word.capitalize() for word in closed}.difference(closed, _ALSO_NAMES))
