"""The rewriter that only deletes."""

import re

import attrs

import sumfw
from sumfw import Context, Edit, Sentence
from sumfw.toolkit.lexicon import ROLES, is_negation
from sumfw.toolkit.words import ATTRIBUTIONS, tokenize

from . import asides, clauses
from .quotes import is_quoted

_LIMITS = """only except excluding until whether provided providing assuming depending pending
    subject contingent conditional but yet nor actually rather instead again mostly partly
    barring unless"""
_HEDGES = {word for word, role in ROLES.items() if role in ("maybe", "if")}
_KEPT = _HEDGES.union(_LIMITS.split(), ATTRIBUTIONS - {"state", "states"})
_CONTESTED = re.compile(
    r"\b(?:accus|alleg|anonym|blam|citing|claim|contest|debunk|den[iy]|discredit|dismiss|disput"
    r"|believ|think|underst|most part|puts? it"
    r"|lie\b|lied|liar|lying|untru|false|fabricat|forge[dr]|myth|bogus|unprove|disprov|unfounded"
    r"|baseless|mislead|mistak|incorrect|exaggerat|contradict|refut|insist|assert|suspect(?:ed)?\b"
    r"|s[ck]eptic|questionable|unconfirm|[as][so] long as|at least for"
    r"|doubt|fake|hoax|purport|quot|reject|retract|rumou?r|self-|so-called|unverifi|wrong)"
)
_LONGEST = 1000  # Characters. Longer text is hardly a sentence, and would take quadratic time.


@attrs.frozen
class Trim:
    """Cut appositions, non-restrictive clauses, and abbreviations and conversions in brackets.

    It only deletes, and never a negation, a doubt, a condition, a source or a quoted word. The
    selector decides whether an apposition or a clause is worth its words. Beyond English, only an
    abbreviation in brackets is cut.

    >>> text = "Ann Lee, who runs the ferry, has rowed 8 km (5 miles), police said."
    >>> sumfw.summarize(text, rewriters=[Trim()]).text
    'Ann Lee has rowed 8 km, police said.'

    It costs a few regular expressions for each sentence.

    After the shallow trimming of Conroy, Schlesinger and O'Leary's CLASSY.
    """

    clauses: bool = sumfw.option(True, "Also offer to cut appositions and clauses.")
    day: bool = sumfw.option(True, "Also cut a weekday that is the document's own date.")

    def rewrite(self, context: Context, sentence: Sentence) -> list[Edit]:
        text, english = sentence.text, context.language == "en"
        if len(text) > _LONGEST:
            return []
        cuts = [*asides.brackets(sentence, english)]
        if english and self.day:
            cuts += asides.own_day(sentence)
        if english and self.clauses:
            cuts += clauses.between_commas(text)
        return [cut for cut in cuts if _is_safe(sentence, cut)]


def _is_safe(sentence: Sentence, cut: Edit) -> bool:
    text = sentence.text
    if is_quoted(sentence, cut.start) or is_quoted(sentence, cut.end):
        return False
    lost = text[cut.start : cut.end]
    if any(word in _KEPT or is_negation(word, "en") for word in tokenize(lost)):
        return False
    if _CONTESTED.search(lost.lower()):
        return False
    # If the claim is contested, the description of its source stays.
    speaks = _CONTESTED.search(text) and _names_a_source(text[: cut.start], text[cut.end :])
    return not (cut.optional and speaks)


def _names_a_source(before: str, after: str) -> bool:
    near = [*tokenize(before)[-5:], *tokenize(after)[:2]]
    return any(word in ATTRIBUTIONS or _CONTESTED.match(word) for word in near)
