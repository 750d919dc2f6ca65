"""Clauses and appositions that commas set off. They may hold the news, so each cut is optional."""

import re
from collections.abc import Iterator

from sumfw import Edit
from sumfw.toolkit.words import ATTRIBUTIONS

from .grammar import FINITE, WEEKDAY, has_verb

_COMMA = re.compile(r", (?!(?<=\d, )\d{4}\b)")  # Not that of "March 4, 2025".
_OTHER_MARK = re.compile(r"[;:—]|--| [-–_] ")
_CLAUSE = re.compile(r"(?:which|who|whose|whom|(?:\w+ )?of (?:which|whom)|including|such as) ")
# A clause about what something did. With "is" or "seems" it may judge the whole sentence.
_ACTION = re.compile(rf"which (?!is|was|prove|turn|seem|appear|remain|\w+ (?:been|be)\b){FINITE}")
_DESCRIPTION = re.compile(
    r"(?:an?|the|former|formerly|one of|(?:also |better )?known as|(?:[A-Z]\w+ )?[A-Z]\w+['’]s) "
    r"|(?!(?:at|in|on|as|so|or|and|for|save|just|\w+ly)\b)"  # Or a role, as in "head of the port".
    r"(?:[a-z]+ ){0,2}[a-z]+(?<!ing)(?<!ed) (?:of|for|at) "
)
_NAME_AT_END = re.compile(rf"(?!{WEEKDAY})\b[A-Z][\w'’.-]*$")
_SUBORDINATE = re.compile(
    r"(?:^|\b(?:that|and|but|said) )(?i:after|although|as|because|before|if|once|since|though|until"
    r"|when|whereas|while|with|despite|according|which|who|\w+ing)\b"
)
_ADVERBIAL = re.compile(
    r"(?i)(?:in|on|at|by|for|from|to|under|during|among|like|unlike|last|this|earlier|later|today"
    r"|yesterday|now|then|however|meanwhile|\w+ly|\w+ed)\b"
)
_PREDICATE = re.compile(rf"(?:(?:also|then|later|now|\w+ly) )?{FINITE}(?! by\b)")
_MAY_BE_PRESENT = re.compile(r"(?!\w*(?:ss|us|wards|haps|times|sides)\b)[a-z]{3,}s (?!and\b|of\b)")
_REMARK = re.compile(rf" {FINITE}$")  # As in "Lee, a witness recalled, had left".
_ATTRIBUTION = re.compile(
    rf"according to .*|(?:[\w'’.-]+ ){{1,6}}(?:said|says?|reported)(?: on)?(?: {WEEKDAY})?"
)
_OPENS_A_CLAUSE = re.compile(r"\b(?:said|says?|reported|when|while|because|although|whereas)\b")


def cut_clauses(text: str) -> Iterator[Edit]:
    """Yield the cuts of appositions and non-restrictive clauses, before the verb or at the end."""
    commas = [comma.start() for comma in _COMMA.finditer(text)]
    parts = _COMMA.split(text.removesuffix("."))
    if parts[1:] and _ATTRIBUTION.fullmatch(parts[-1]):
        parts.pop()
    for at, (start, part) in enumerate(zip(commas, parts[1:], strict=False), 1):
        earlier, later = parts[:at], parts[at + 1 :]
        if not _is_aside(earlier[-1], part):
            continue
        if later and _interrupts(earlier, later):
            yield Edit(start, commas[at] + 1, optional=True)
        elif not later and text.endswith(".") and _trails(earlier, part):
            yield Edit(start, start + 2 + len(part), optional=True)


def _is_aside(before: str, part: str) -> bool:
    """Return whether `part` is a relative clause, or describes the name that ends `before`."""
    if _OTHER_MARK.search(part) or part.count("(") != part.count(")"):
        return False
    if _CLAUSE.match(part):
        return True
    is_subject = part.startswith(("a ", "an ")) and not has_verb(before)
    if not (_DESCRIPTION.match(part) and (is_subject or _NAME_AT_END.search(before))):
        return False
    if _REMARK.search(part):
        return False
    # Not "France, the Netherlands and Spain", nor "After visiting Kestwick, the minister".
    return " and " not in part and " or " not in part and not _SUBORDINATE.search(before)


def _interrupts(earlier: list[str], later: list[str]) -> bool:
    """Return whether these parts are a subject and its verb, with no rival verb further on."""
    *opening, subject = earlier
    # If no verb is found at all, it is probably in the present tense, which `has_verb` misses.
    is_present = _MAY_BE_PRESENT.match(later[0]) and not any(map(has_verb, (subject, *later)))
    if not (is_present or _PREDICATE.match(later[0])) or any(map(_PREDICATE.match, later[1:])):
        return False
    # After anything else, the closing comma may close an earlier aside too.
    is_opening = all(_ADVERBIAL.match(part) or _SUBORDINATE.match(part) for part in opening)
    return is_opening and not _ADVERBIAL.match(subject)


def _trails(earlier: list[str], part: str) -> bool:
    """Return whether the sentence is whole without its last part, which passes no verdict on it."""
    before = earlier[-1]
    if part.startswith("which ") and not (_NAME_AT_END.search(before) and _ACTION.match(part)):
        return False
    if not _CLAUSE.match(part) and (has_verb(part) or not _NAME_AT_END.search(before)):
        return False
    if before.rpartition(" ")[2] in ATTRIBUTIONS or _SUBORDINATE.search(before):
        return False
    # If no verb came before, the main verb is in `part`, whose closing comma is missing.
    main = (_OPENS_A_CLAUSE.split(each)[-1] for each in earlier if not _SUBORDINATE.match(each))
    return any(map(has_verb, main))
