"""Warn when the language that was named cannot be the text's."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import sumfw
from sumfw.toolkit.words import stemmer, stop_words

# By the first word of a letter's Unicode name. The first language of a script is its example.
_WRITTEN_IN = {
    "LATIN": "en af az br bs ca cs cy da de eo es et eu fi fr ga gl ha hr hu id is it ku la lt lv"
    " ms mt nb nl nn no pl pt ro sk sl so sq sr st sv sw tl tr uz vi yo zu",
    "CYRILLIC": "ru be bg bs kk ky mk mn sr tg uk uz",
    "ARABIC": "ar fa ku ps ur",
    "DEVANAGARI": "hi mr ne sa",
    "HEBREW": "he yi",
    "CJK": "zh ja ko",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "ARMENIAN": "hy",
    "BENGALI": "bn as",
    "ETHIOPIC": "am ti",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "KANNADA": "kn",
    "KHMER": "km",
    "LAO": "lo",
    "MALAYALAM": "ml",
    "MYANMAR": "my",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
    "TIBETAN": "bo",
}
_SAMPLE = 400  # Characters of each document.
_ENOUGH = 8  # Letters; fewer may be a name or a symbol.


def check_language(documents: Sequence[sumfw.Document], language: str) -> None:
    scripts = [script for script, codes in _WRITTEN_IN.items() if language in codes.split()]
    if not scripts:
        if stemmer(language) is str and not stop_words(language):
            sumfw.warn(
                f"--language {language} is not a code that sumfw knows (such as en, fr or zh);"
                " going on without stems or stop words"
            )
        return
    for document in documents:
        # A query may well be a foreign name.
        if document.id != "query" and (script := _foreign_script(document.text, scripts)):
            sumfw.warn(
                f"{document.id or 'the text'} is not in the script of --language {language};"
                f" name its language, such as --language {_WRITTEN_IN[script][:2]}"
            )
            return


def _foreign_script(text: str, expected: list[str]) -> str | None:
    """The script of `text`, if hardly any of its letters are in an expected one."""
    sample = text[:: len(text) // _SAMPLE + 1]
    if "LATIN" in expected and len(sample.encode("ascii", "ignore")) > 0.8 * len(sample):
        return None
    letters: Counter[str] = Counter()
    for character, count in Counter(filter(str.isalpha, sample)).items():
        letters[unicodedata.name(character, "?").split()[0]] += count
    if letters.total() < _ENOUGH or sum(letters[s] for s in expected) > letters.total() / 4:
        return None
    script = "HIRAGANA" if letters["HIRAGANA"] else letters.most_common(1)[0][0]
    return script if script in _WRITTEN_IN else None
