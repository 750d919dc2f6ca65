"""The dots that sentencex misjudges: those of some abbreviations, and of German ordinals."""

import re

from sumfw.toolkit.words import stop_words

# Abbreviations that lead into what follows, and that sentencex does not list.
_LEADING = {
    "en": "Amb|Atty|Cdr|Cllr|Const|Gens|Lieut|Mx|Ofc|Spe?c|[Aa]pprox|esp|excl|incl|resp",
    # No German adjective or verb ends as "inkl.", "zzgl." and "jährl." do.
    "de": r"[a-zäöüß]+(?:[bdfgkmnprstz]|sch)l|(?:Ab|Be|Ex|In|Zz)[a-zü]*[gk]l|\S+\.-\w+|allg|bspw"
    "|ehem|geb|gem|gest|insb|insbes|insg|max|mind|rd|sog|stellv|urspr|zus|Hr|Fr|Tel",
    "es": "aprox|Avda|dcha|Dña|Excm[oa]|Ing|izq|Lic|máx|mín|núm|págs?|tel",
    "fr": "apr|av|bd|boul|chap|env|hab|tél",
    "it": "art|avv|ca|dott|ing|pagg?|sig|tel",
    "nl": "ca|dhr|excl|incl|mevr|nr|ong|resp|zgn",
    "pt": "aprox|Av|Eng|Exm[oa]|máx|mín|págs?|tel",
}
_LABEL = re.compile(r"(?:\d+|[IVX]+|[A-Z][b-df-hj-np-tv-xz]{1,3})\.")  # 7. IV. Sgt.
_ZONE_OR_DAY = re.compile(r"[(\[]|[A-Z]{2,4}\b|\w+day\b|Eastern|Central|Pacific")
# The short months of Dutch, French, German, Italian, Portuguese, Russian and Spanish.
_MONTHS = """janv? ene gen febr? févr? fev mär mrz mrt apr abr avr jun giu jul juill? lug aug ago
    sept? sett? okt oct ott out nov dez dec déc dic янв февр? апр авг сент? окт нояб? дек"""
_DATE = rf"\d(?:\.|er|º)?\s(?:de\s)?(?i:{'|'.join(_MONTHS.split())})\."
_DATE_AT_END = re.compile(f"{_DATE}$")
_DATE_AND_WORD = re.compile(rf"{_DATE}(?=\s+(\w+))")
_GERMAN_MONTH = re.compile(
    r"""(?: J[aä]n(?:uar|ner)? | Feb(?:r|ruar)? | März? | Mrz | Apr(?:il)? | Mai | Ju[nl]i?
          | Aug(?:ust)? | Sept? | Okt | Nov | Dez | (?:Septem|Okto|Novem|Dezem)ber )\b""",
    re.VERBOSE,
)
_GERMAN_ORDINAL = re.compile(
    r"""\b (?: d(?:e[mnrs]|ie|as) | [ai]m | ins | beim | vom | zu[mr]  # An article,
             | (?:[dkms]?ein|ihr|unser|jed) (?:e[mnrs]?)? ) \s         # or another determiner.
        (?: \d+\. (?:\W+|\s(?:und|bis|oder)\s) )? \d{1,3}\.$""",
    re.VERBOSE | re.IGNORECASE,
)
# sentencex cuts no German before a figure. No abbreviation ends as "Jahre" and "Eier" do.
_GERMAN_WORD_AND_FIGURE = re.compile(r"\w\w(?:\w[aeou]|e[nr])\.(?=\s\d)")
# English words that sentencex takes for abbreviations.
_WORDS = "May may no me us Fed fed art ill ore miss arc con ID OK DC LA HR"
_WHOLE_WORDS = tuple(f" {word}." for word in _WORDS.split())
_BEFORE_CAPITAL = re.compile(r"\.(?= +[A-Z])")
# A capital that stands alone. Several in a row are a name: "U.S. Supreme Court".
_LONE_CAPITAL = re.compile(r" +([A-Z][a-z]+)(?:['’]s)?,? (?!(?:of|for|and|on) [A-Z])[a-z]")
_END_OF_NAME = re.compile(r"(?:, [DNS]\.[CDHJMY]| (?:Inc|Ltd|Corp|etc))\.$")  # A town, a firm.
_INITIALS = re.compile(r"\w (?:the|in) (?:[A-Z]\.){2,}$| Co\.$")  # Not a person's.
_TITLE_OR_DAY = re.compile(r"\w+day|Chair\w*|President|Chief|Mayor|Director|Founder|Board|Council")
_PLURAL_OR_ADVERB = re.compile(
    r"(?!(?:Marine|Force|Marshal|Custom|Olympic|Airway)s|Assembly)"  # These follow "U.S." too.
    r"(?:\w+(?:[^aiosuxz]s|ly)|Police|People|Staff|Men|Women|Children)"
)


def find_final_dots(text: str, language: str) -> list[int]:
    """Return the offsets after the dots that end a sentence, but seem to abbreviate."""
    if language == "en":
        return [dot.end() for dot in _BEFORE_CAPITAL.finditer(text) if _is_final(text, dot.end())]
    dots = [date for date in _DATE_AND_WORD.finditer(text) if _is_opener(date[1], language)]
    dots += _GERMAN_WORD_AND_FIGURE.finditer(text) if language == "de" else ()
    return [dot.end() for dot in dots]


def _is_final(text: str, end: int) -> bool:
    before = text[max(0, end - 16) : end]
    if before.endswith(_WHOLE_WORDS):
        return True
    if not (capital := _LONE_CAPITAL.match(text, end)):
        return False
    if _END_OF_NAME.search(before):
        return not _TITLE_OR_DAY.fullmatch(capital[1])
    # Initials may open a name, which mostly goes on in the singular: "the U.S. Navy".
    return bool(_INITIALS.search(before) and _PLURAL_OR_ADVERB.fullmatch(capital[1]))


def is_abbreviated(before: str, following: str, language: str) -> bool:
    """Return whether the dot that ends `before` belongs to its word, and the sentence goes on."""
    *earlier, word = before.split()
    if len(word) == 2 and word[0].isalpha() and not word.islower():  # An initial.
        return language != "en"  # In English, sentencex tells it from "plan B."
    if word.lower() in ("a.m.", "p.m."):
        return bool(_ZONE_OR_DAY.match(following))
    if language != "en" and _DATE_AT_END.search(before):
        return not _is_opener(following.split()[0], language)
    if language == "de" and word[-2:-1].isdigit():
        return _is_german_ordinal(before, following)
    if language in _LEADING and re.fullmatch(rf"\W*(?:{_LEADING[language]})\.", word):
        return True
    return not earlier and bool(_LABEL.fullmatch(word))


def _is_german_ordinal(before: str, following: str) -> bool:
    """Return whether a number is an ordinal, as in "im 19. Jahrhundert" or "ab 3. Okt.".

    Other languages need no such rule, because their nouns have no capital.
    """
    if _GERMAN_MONTH.match(following) and not before[-4:-1].isdigit():
        return True
    return not _is_opener(following.split()[0], "de") and bool(_GERMAN_ORDINAL.search(before))


def _is_opener(word: str, language: str) -> bool:
    """Return whether it is a function word with a capital, which only a sentence's first has."""
    return word.istitle() and word.lower().rstrip(",") in stop_words(language)
