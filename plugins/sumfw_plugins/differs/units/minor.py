"""Edits of spelling, punctuation and counters. In any doubt, an edit is not one of these."""

import re
from unicodedata import category

from rapidfuzz.distance import OSA, Indel

from sumfw.toolkit.lexicon import AGE, COUNTER, REACTION
from sumfw.toolkit.words import stop_words, tokenize

from .units import Unit, bare

# Figures and addresses, in which every mark counts.
_EXACT = re.compile(r"(?<![^\s(<])[^\s(<]*(?:@|://|www\.)\S*\w|(?:(?<!\w)[-−–.(])?\d+(?:\W\d+)*")
# All that may stand beside a counter. In "The bill passed by 52 votes" the figure is the news.
_FRAME = re.compile(
    r"(?i)\W*(?:(?:last )?(?:posted|published|updated|edited|submitted|asked)\b)?\W*"
    r"(?:(?:by|in) (?:[\w.'’-]+ ?){1,4})?(?:\W+(?:hide|reply|share|discuss))*\W*"
)
_SHORTEST = 6  # Shorter words that differ by a letter are other words: "lose" and "loose".


def is_counter(unit: Unit) -> bool:
    """Whether it is only a post's age or counts. In a list, "100 views" may be a plan's limit."""
    if len(unit.wording) > 120 or (unit.kind in ("item", "row") and " ago" not in unit.wording):
        return False
    text, rest = unit.wording, _uncounted(unit)
    is_social = REACTION.search(text) or AGE.search(text) or " vote" in text
    return bool(rest != text and is_social and _FRAME.fullmatch(rest))


def _uncounted(unit: Unit) -> str:
    return AGE.sub("", COUNTER.sub("", unit.wording))


def is_recount(old: Unit, new: Unit) -> bool:
    rests = {bare(_uncounted(unit)) for unit in (old, new)}
    return len(rests) == 1 and is_counter(old) and is_counter(new)


def is_respelling(was: str, now: str, language: str) -> bool:
    """Whether two wordings differ only in punctuation, capitals and mended words."""
    if _EXACT.findall(was) != _EXACT.findall(now) or _symbols(was) != _symbols(now):
        return False
    old, new = (re.findall(r"\w+", text) for text in (was, now))
    if len(old) == len(new):
        shouts = was.isupper() or now.isupper()
        if not all(_is_same_word(a, b, shouts) for a, b in zip(old, new, strict=True)):
            return False
    elif bare(was) != bare(now):
        return False
    # "we'll" is not "well", nor "not able" "notable".
    stop = stop_words(language)
    return [t for t in tokenize(was) if t in stop] == [t for t in tokenize(now) if t in stop]


def _symbols(text: str) -> list[str]:
    """Signs such as $ and ✓; and the marks of scripts in which a vowel is no letter."""
    return [c for c in re.findall(r"[^\w\s`]", text) if category(c)[0] in "SM" or c in "%‰"]


def _is_same_word(a: str, b: str, shouts: bool) -> bool:
    if a.casefold() == b.casefold():
        return shouts or a[1:] == b[1:]  # "MB" is not "Mb".
    shortest = min(len(a), len(b))
    if (
        shortest < _SHORTEST
        or not (a + b).isalpha()
        or not (a + b).islower()
        or OSA.distance(a, b) > 1
    ):
        return False
    # Other words often differ near an end: "employer" and "employee", "prescribe" and "proscribe".
    if a[:3] != b[:3] or a[-1] != b[-1]:
        return False
    if re.sub(r"(.)\1", r"\1", a) == re.sub(r"(.)\1", r"\1", b) or sorted(a) == sorted(b):
        return True
    steps = Indel.editops(a, b)
    odd = {a[step.src_pos] if step.tag == "delete" else b[step.dest_pos] for step in steps}
    if len(a) == len(b):
        return odd <= set("scz") or (odd <= set("aeiou") and a[-2] == b[-2])
    return odd <= set("aeiou") or shortest > 8
