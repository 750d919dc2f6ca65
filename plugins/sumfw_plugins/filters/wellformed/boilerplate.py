"""Recognise the sentences in which a page or a mailing speaks of itself."""

import re

from sumfw import Sentence
from sumfw.toolkit.lexicon import WEEKDAYS
from sumfw.toolkit.words import stop_words

# Phrases as tokens. A ^ stands for the start of the sentence.
_SIGNS = """all rights reserved, tous droits réservés, alle rechte vorbehalten, derechos reservados,
    may not be published, use cookies, uses cookies, use of cookies, accept cookies, all cookies,
    contributed to this, contributed reporting, ^ additional reporting by, ^ reporting by,
    ^ sent from my, ^ you are receiving, ^ you received this, ^ this email was sent, to unsubscribe,
    ^ follow us, ^ like us, ^ contact us, ^ email us, ^ share this, ^ share on, ^ advertisement,
    ^ sign up, ^ subscribe, ^ log in, our newsletter, your inbox, our privacy policy, your browser,
    enable javascript, click here, click the link, click on the link, ^ you're receiving,
    ^ this article was, ^ this article first, ^ this story was, ^ this story has been"""
_PHRASES = [f" {phrase.strip()} " for phrase in _SIGNS.split(",")]
_CUES = frozenset(max(phrase.split(), key=len) for phrase in _PHRASES)  # For a quick first test.
_LABEL = re.compile(
    r"""\W* (?: (?: read\ (?:more|also|next) | see\ also | related(?:\ \w+)? | images? | photos?
                  | photograph | credit | graphic | sources? | watch | video ) \ ?:
              | [\w-]+\.(?:svg|png|jpe?g|gif)\b | copyright\W+(?:c\W+)?\d{4} )""",
    re.VERBOSE | re.IGNORECASE,
)
_PICTURE_CREDIT = re.compile(r"(?i)(?:image|photo|photograph|picture)(?: credit)? ?: ?\w")
# The other words of such notices.
_USUAL = """agree best briefing broadcast comments continuing copyright daily delivered ensure
    experience free get image improve joined latest morning news now page photo photograph please
    read redistributed report rewritten site staff stories straight updates view website weekly
    writer writers"""
_USUAL_WORDS = frozenset(f"{_SIGNS} {_USUAL}".replace(",", "").split())
_NAME_OR_YEAR = re.compile(r"[a-z]?[A-Z]|(?:19|20)\d\d$")
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:://|@)\S+")


def resembles_boilerplate(sentence: Sentence) -> bool:
    """Return whether it is mostly a link, or has a phrase or mark of a menu, credit or notice."""
    text, tokens = sentence.text, sentence.tokens
    if "://" in text and sum(len(word) for word in text.split() if "://" in word) > len(text) / 2:
        return True
    if "©" in text or text.count(" | ") > 1 or " Image: " in text or " Photo: " in text:
        return True
    line = "" if _CUES.isdisjoint(tokens) else f" ^ {' '.join(tokens)} "
    return bool(_LABEL.match(text) or (line and any(phrase in line for phrase in _PHRASES)))


def is_boilerplate(sentence: Sentence, language: str) -> bool:
    """Return whether at most a third of its words are its own, names and years aside.

    A sign alone proves nothing: "Update your browser before Friday" is news.
    """
    words = re.findall(r"\w\w+|\d", _ADDRESS.sub("", sentence.text))
    ignored = stop_words(language) | {"us"}
    content = [word for word in words if word.lower() not in ignored]
    usual = sum(word.lower() in _USUAL_WORDS for word in content)
    own = sum(
        word.lower() in WEEKDAYS or not (word.lower() in _USUAL_WORDS or _NAME_OR_YEAR.match(word))
        for word in content
    )
    # A link alone, or after a label, may be the point of a mail.
    return 2 * own <= usual and (usual > 1 or "://" not in sentence.text)


def is_caption(sentence: Sentence, following: Sentence) -> bool:
    """Return whether a picture's credit follows it with no blank line between."""
    if not _PICTURE_CREDIT.match(following.text):
        return False
    return sentence.document.text.count("\n", sentence.end, following.start) < 2
