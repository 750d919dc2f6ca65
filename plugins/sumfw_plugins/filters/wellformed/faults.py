"""The signs that a sentence is no whole sentence of the text's own prose."""

import re

import sumfw
from sumfw.toolkit.punctuation import ends_sentence

_QUOTES = re.compile(r"[\"“”„«»「」](?!(?<=[א-ת]\")[א-ת])(?!(?<=\d\") ?[x×])")
_PICTURE_CREDIT = re.compile(r"(?i)(?:image|photo|photograph|picture)(?: credit)? ?: ?\w")
_BOILERPLATE_OPENING = re.compile(
    r"(?i)\W*(?:(?:follow|like|find|contact|email) us\b|share (?:this|on)\b|advertisement\b"
    r"|(?:read (?:more|also|next)|see also|related(?: \w+)?|images?|photos?|photograph|credit"
    r"|graphic|sources?|watch|video) ?:"
    r"|(?:sign up|subscribe|log in) (?:for|to|now|today|here)\b|copyright\W+(?:c\W+)?\d{4}"
    r"|(?:additional )?(?:reporting|editing|writing) by |sent from my "
    r"|[\w-]+\.(?:svg|png|jpe?g|gif)\b"
    r"|you(?: are|['’]re)? receiv(?:ing|ed) this |this e-?mail was sent to"
    r"|this (?:article|story) (?:was|has been|first|originally) )"
)
_BOILERPLATE_MARK = re.compile(r"©| \| .* \| | (?:Image|Photo): [A-Z]")
# Each phrase stands under one of its tokens, so that few sentences are searched at all.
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
_WHOLE_WORDS = 15


def length(sentence: sumfw.Sentence) -> float:
    """In words; where each character counts as one, two to four make a real word."""
    spaced = sentence.text.count(" ") + 1
    return spaced + (sentence.words - spaced) / 2.5


def lacks_stop(sentence: sumfw.Sentence) -> bool:
    return not ends_sentence(sentence.text)


def lacks_capital(sentence: sumfw.Sentence) -> bool:
    """Whether its first word is all in lower case, as "iPhone" is not."""
    return sentence.text[0].islower() and sentence.text.partition(" ")[0].islower()


def is_cut_short(sentence: sumfw.Sentence) -> bool:
    """Whether a sentence with no stop lacks more than that: a long one is likely whole."""
    return sentence.text[-1] in ",;:-–—" or length(sentence) < _WHOLE_WORDS


def is_question(sentence: sumfw.Sentence) -> bool:
    return sentence.text.endswith(("?", "？", "؟"))


def quotation_marks(sentence: sumfw.Sentence) -> int:
    return len(_QUOTES.findall(sentence.text))


def is_caption(sentence: sumfw.Sentence, following: sumfw.Sentence) -> bool:
    """Whether a picture's credit follows it with no blank line between."""
    gap = sentence.document.text[sentence.end : following.start]
    return bool(_PICTURE_CREDIT.match(following.text)) and gap.count("\n") < 2


def is_boilerplate(sentence: sumfw.Sentence) -> bool:
    text = sentence.text
    if "://" in text and sum(len(word) for word in text.split() if "://" in word) > len(text) / 2:
        return True
    if _BOILERPLATE_OPENING.match(text) or _BOILERPLATE_MARK.search(text):
        return True
    cues = _CUES.intersection(sentence.tokens)
    return bool(cues) and any(re.search(_BOILERPLATE_PHRASES[cue], text.lower()) for cue in cues)
