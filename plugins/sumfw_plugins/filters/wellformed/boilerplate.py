"""Recognise the sentences in which a page or a mailing speaks of itself."""

import re

from sumfw import Sentence
from sumfw.toolkit.words import stop_words

# Phrases as tokens. A ^ stands for the start of the sentence.
_NOTICES = """all rights reserved, tous droits réservés, alle rechte vorbehalten,
    todos los derechos reservados, may not be published, we use cookies, site uses cookies,
    contributed to this report, contributed to this story, contributed to this article,
    contributed reporting, ^ additional reporting by, ^ reporting by, ^ sent from my,
    ^ you are receiving this, ^ you're receiving this, ^ you received this, to unsubscribe,
    ^ this email was sent to, ^ follow us on, ^ like us on, ^ share this, ^ advertisement,
    enable javascript, for our newsletter, to our newsletter, ^ sign up for our,
    ^ subscribe to our"""
# News has these too, as in "Update your browser before Friday".
_HINTS = """click here, click the link, click on the link, your browser, your inbox, our newsletter,
    our privacy policy, our use of cookies, accept cookies, accept all cookies, ^ contact us,
    ^ email us, ^ sign up for, ^ sign up to, ^ subscribe to, ^ subscribe now, ^ log in to,
    ^ this article was, ^ this article first, ^ this story was, ^ this story has been"""
_LABEL = re.compile(
    r"""\W* (?: (?: read\ (?:more|also|next) | see\ also | related(?:\ \w+)? | images? | photos?
                  | photograph | credit | graphic | sources? | watch | video ) \ ?:
              | [\w-]+\.(?:svg|png|jpe?g|gif)\b | copyright\W+(?:c\W+)?\d{4} )""",
    re.VERBOSE | re.IGNORECASE,
)
_PICTURE_CREDIT = re.compile(r"(?i)(?:image|photo|photograph|picture)(?: credit)? ?: ?\w")
_OWN_WORDS = 3  # A notice has at most this many more content words, names aside.

_NOTICE_PHRASES, _HINT_PHRASES = (
    [f" {phrase.strip()} " for phrase in phrases.split(",")] for phrases in (_NOTICES, _HINTS)
)
_PHRASES = _NOTICE_PHRASES + _HINT_PHRASES
_CUES = frozenset(max(phrase.split(), key=len) for phrase in _PHRASES)  # For a quick first test.


def resembles_boilerplate(sentence: Sentence) -> bool:
    """Return whether it is mostly a link, or has a phrase or mark of a menu, credit or notice."""
    text = sentence.text
    if "://" in text and sum(len(word) for word in text.split() if "://" in word) > len(text) / 2:
        return True
    if "©" in text or text.count(" | ") > 1 or _LABEL.match(text) or _has_inner_credit(text):
        return True
    return not _CUES.isdisjoint(sentence.tokens) and bool(_find_phrase(sentence, _PHRASES))


def is_boilerplate(sentence: Sentence, language: str) -> bool:
    """Return whether what resembles boilerplate says nothing else."""
    text, notice = sentence.text, _find_phrase(sentence, _NOTICE_PHRASES)
    words = re.findall(r"(?<!\S)[a-zà-ÿ]{2,}\b(?![@:.]\S)", text)  # No names or addresses.
    own = set(words).difference(stop_words(language), notice.split())
    if notice or "©" in text:
        return len(own) <= _OWN_WORDS
    # A label or a menu with only names. A link or a figure may be the point of a mail.
    return not own and (bool(_PICTURE_CREDIT.match(text)) or " | " in text) and "://" not in text


def is_caption(sentence: Sentence, following: Sentence) -> bool:
    """Return whether a picture's credit follows it with no blank line between."""
    if not _PICTURE_CREDIT.match(following.text):
        return False
    return sentence.document.text.count("\n", sentence.end, following.start) < 2


def _has_inner_credit(text: str) -> bool:
    return " Image: " in text or " Photo: " in text


def _find_phrase(sentence: Sentence, phrases: list[str]) -> str:
    """Return the first of `phrases` that the sentence has, or an empty string."""
    return next(filter(f" ^ {' '.join(sentence.tokens)} ".__contains__, phrases), "")
