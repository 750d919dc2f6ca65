"""The signs that a sentence would read badly on its own."""

import re
import unicodedata

import sumfw
from sumfw.toolkit.words import ATTRIBUTIONS

FEWEST_WORDS = 4
WHOLE_WORDS = 15
MOST_WORDS = 65

# Personal pronouns of the third person, and demonstratives that stand alone.
_PRONOUNS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "he she they his her their its it he's she's they're he'd she'd they'd he'll she'll"
        " they'll they've it's these this that that's",
        "cs": "on ona oni jeho její jejich",
        "de": "er ihm ihn ihnen seine",
        "el": "αυτός αυτή αυτοί αυτές εκείνος εκείνη",
        "es": "él ella ellos ellas",
        "fr": "il elle ils elles cela celui celle ceux celles",
        "he": "הוא היא הם הן",
        "hi": "वह वे उसने उन्होंने उन्होने उसे उन्हें उसका उसकी उसके उनका उनकी उनके",
        "it": "egli lui lei essi esse",
        "nl": "hij zij",
        "pt": "ele ela eles elas",
        "ru": "он она они его её их",
    }.items()
}
# Openings in which the pronoun points at nothing, or at the present.
_IMPERSONAL = re.compile(
    r"it(?:'s| is| was| has been| had been| will be| would be| remains| became)"
    r"(?: not| now| still| also| yet| \w+ly)* "
    r"(?:\w+ (?:that|whether|how|why|if)|un\w+|\w*possible|believed|thought|feared|too|time)\b"
    r"|it (?:seems|appears|emerged|turns out|turned out|rained|snowed)"
    r"|(?:this|these) (?:morning|afternoon|evening|week|month|year|spring|summer|autumn|winter|days"
    r"|\w+day)"
    r"|il (?:y |n y |faut|faudra|fallait|s agit|s agissait|semble|existe|reste|pleut"
    r"|est \w+ (?:que|qu|de|d) )"
)
_TAG = re.compile(r"[\"”’'],? (?:s?he|they) (?:also )?(\w+)")
_QUOTES = re.compile(r"[\"“”„«»「」](?!(?<=[א-ת]\")[א-ת])(?!(?<=\d\") ?[x×])")

_PICTURE_CREDIT = re.compile(
    r"(?:image|photo|photograph|picture)(?: credit)? ?: ?\w", re.IGNORECASE
)
_BOILERPLATE_OPENING = re.compile(
    r"\W*(?:(?:follow|like|find|contact|email) us\b|share (?:this|on)\b|advertisement\b"
    r"|(?:read (?:more|also|next)|see also|related(?: \w+)?|images?|photos?|photograph|credit"
    r"|sources?|watch|video) ?:"
    r"|(?:sign up|subscribe|log in) (?:for|to|now|today|here)\b|copyright\W+(?:c\W+)?\d{4}"
    r"|(?:additional )?(?:reporting|editing|writing) by |sent from my "
    r"|this (?:article|story) (?:was|has been|first|originally) )",
    re.IGNORECASE,
)
# Each under one of its tokens, so that few sentences are searched at all.
_BOILERPLATE_PHRASES = {
    "reserved": "all rights reserved",
    "réservés": "tous droits réservés",
    "vorbehalten": "alle rechte vorbehalten",
    "reservados": "todos los derechos reservados",
    "click": "click (?:here|(?:on )?the link)",
    "javascript": "(?:enable|turn on) javascript",
    "browser": "your browser",
    "cookies": "(?:we|site) uses? cookies|accept (?:all )?cookies|use of cookies",
    "newsletter": "our (?:\\w+ ){,2}newsletter",
    "inbox": "your inbox",
    "unsubscribe": "to unsubscribe",
    "privacy": "our privacy (?:policy|notice)",
    "contributed": "contributed (?:to this (?:report|story|article)|reporting)",
    "redistributed": "may not be published",
}
_CUES = frozenset(_BOILERPLATE_PHRASES)


def length(sentence: sumfw.Sentence) -> float:
    """In words; where each character counts as one, two to four make a real word."""
    spaced = sentence.text.count(" ") + 1
    return spaced + (sentence.words - spaced) / 2.5


def lacks_stop(sentence: sumfw.Sentence) -> bool:
    last = sentence.text.rstrip("\"'”“’‘»«)]」』 ")[-1:]
    return last in ",;:-–—" or not unicodedata.category(last).startswith("P")


def lacks_capital(sentence: sumfw.Sentence) -> bool:
    """Whether its first word is all in lower case, as "iPhone" is not."""
    return sentence.text[0].islower() and sentence.text.partition(" ")[0].islower()


def is_cut_short(sentence: sumfw.Sentence) -> bool:
    """Whether a sentence with no stop lacks more than that: a long one is likely whole."""
    return sentence.text[-1] in ",;:-–—" or length(sentence) < WHOLE_WORDS


def is_question(sentence: sumfw.Sentence) -> bool:
    return sentence.text.endswith(("?", "？", "؟"))


def opens_on_pronoun(sentence: sumfw.Sentence, language: str) -> bool:
    """Whether its subject or its speaker is named only in an earlier sentence."""
    if language == "en" and sentence.text[0] in "\"“'‘":
        return any(v in ATTRIBUTIONS or v.endswith("ed") for v in _TAG.findall(sentence.text))
    if not sentence.tokens or sentence.tokens[0] not in _PRONOUNS.get(language, ()):
        return False
    acronym = sentence.text[:2].isupper() and not sentence.text.isupper()  # IT, HIS
    return not (acronym or _IMPERSONAL.match(" ".join(sentence.tokens[:8])))


def quotation_marks(sentence: sumfw.Sentence) -> int:
    return len(_QUOTES.findall(sentence.text))


def leaves_open(sentence: sumfw.Sentence) -> bool:
    """Whether its last quotation mark is an opening one."""
    *_, last = _QUOTES.finditer(sentence.text)
    return last[0] in "„«「" or sentence.text[last.end() : last.end() + 1].isalnum()


def is_caption(sentence: sumfw.Sentence, following: sumfw.Sentence) -> bool:
    """Whether a picture's credit follows it with no blank line between."""
    gap = sentence.document.text[sentence.end : following.start]
    return bool(_PICTURE_CREDIT.match(following.text)) and gap.count("\n") < 2


def is_boilerplate(sentence: sumfw.Sentence) -> bool:
    text = sentence.text
    if "://" in text or "|" in text:
        links = sum(len(chunk) for chunk in text.split() if "://" in chunk)
        if links > len(text) / 2 or text.count(" | ") > 1:
            return True
    if "©" in text or _BOILERPLATE_OPENING.match(text):
        return True
    cues = _CUES.intersection(sentence.tokens)
    return bool(cues) and any(re.search(_BOILERPLATE_PHRASES[cue], text.lower()) for cue in cues)
