"""What commas or dashes set off. It may hold the news, so the selector decides."""

import re
from collections.abc import Iterator

from sumfw import Edit
from sumfw.toolkit.words import ATTRIBUTIONS

from .shapes import is_detail
from .verbs import FINITE, WEEKDAY, has_verb

_DASH = re.compile(r" (?:--?|[–—_]) |(?<=\w)(?:—|--)(?=\w)")
_COMMA = re.compile(r", (?!(?<=\d, )\d{4}\b)")  # Not that of "March 4, 2025".

_RELATIVE = re.compile(r"(?:which|who|whose|whom|where|(?:\w+ )?of (?:which|whom)) ")
_DESCRIPTION = re.compile(
    r"(?:an?|the|former|formerly|one of|(?:also |better )?known as|(?:[A-Z]\w+ )?[A-Z]\w+['’]s) "
)
_ROLE = re.compile(
    r"(?!(?:at|in|on|as|so|or|and|for|save|just|\w+ly)\b)"
    r"(?:[a-z]+ ){0,2}[a-z]+(?<!ing)(?<!ed) (?:of|for|at) "
)
_PLACE = r"(?:about|some|around) \d.* (?:north|south|east|west)\w* of |located "
_CLAUSE = re.compile(rf"{_RELATIVE.pattern}|including |such as |{_PLACE}")
# These tell what came of it, or how. Others may set a condition, as "barring" and "failing" do.
_SEQUELS = """beating becoming blocking breaking bringing carrying causing closing covering creating
    cutting damaging defeating destroying drawing driving earning ending finishing flooding forcing
    giving heading hitting joining knocking leading leaving losing making marking moving opening
    prompting pushing putting raising reaching replacing resulting scoring sending setting sparking
    stranding surpassing throwing triggering winning aiming arriving attacking capturing comprising
    consisting containing discussing featuring firing forming helping meeting paving providing
    returning seizing serving taking traveling travelling using visiting working"""
_PARTICIPLE = re.compile(rf"(?:{'|'.join(_SEQUELS.split())}) (?!and\b|or\b|aside|out\b)")
# After "which", these tell of a thing. Other verbs may judge all that went before.
_FACTS = """based began begins? borders? built carrie[sd] caused contain(?:s|ed)? costs? covers?
    created damaged destroyed developed discovered employs? ended ends? established formed founded
    held hit holds? houses? include[sd]? injured introduced killed lasted launched left located
    occurred opened operates? owned owns? passed produce[sd]? published ran reached released runs?
    scheduled serve[sd]? signed sold started struck took use[sd]? won
    arrived attended bought brought closed comprises? controls? controlled erupted features? fell
    followed fought governs? ruled helps? helped home hosts? hosted involve[sd]? joined leads? led
    lost manages? meets? met opens? oversees? part pays? provide[sd]? received represents?
    responsible resulted rose sank sells? sent sets? spans? supplie[sd] takes? works?"""
_AUXILIARIES = r"(?:(?:is|are|was|were|has|have|had|been|will|be|also|first|now|later) )*"
_FACT = re.compile(rf"which {_AUXILIARIES}(?:(?:{'|'.join(_FACTS.split())})\b(?! no| little)|\d)")
_DEED = re.compile(rf"which (?!is|was|prove|turn|seem|appear|remain|\w+ (?:been|be)\b){FINITE}")
_NAME_AT_END = re.compile(rf"(?!{WEEKDAY})\b[A-Z][\w'’.-]*$")
_NEEDS_A_MAIN_CLAUSE = re.compile(
    r"(?:^|\b(?:that|and|but|said) )(?i:after|although|as|because|before|if|once|since|though|until"
    r"|when|whereas|while|with|despite|according|\w+ing)\b"
)
_NO_SUBJECT = re.compile(
    r"(?i)(?:in|on|at|by|for|from|to|under|during|among|like|unlike|last|this|earlier|later|today"
    r"|yesterday|now|then|however|meanwhile|\w+ly|\w+ed)\b"
)
_PREDICATE = re.compile(rf"(?:(?:also|then|later|now|\w+ly) )?{FINITE}(?! by\b)")
_MAY_BE_PRESENT = re.compile(r"(?!\w*(?:ss|us|wards|haps|times|sides)\b)[a-z]{3,}s (?!and\b|of\b)")
_REMARK = re.compile(rf" {FINITE}$")  # As in "Lee, a witness recalled, had left".
_TAG = re.compile(
    rf"according to .*|(?:[\w'’.-]+ ){{1,6}}(?:said|says?|reported)(?: on)?(?: {WEEKDAY})?"
)
_LIST_END = re.compile(r"\b(?:and|or)\b")
_SAYS = re.compile(r"\b(?:said|says?|reported)\b")
_AGE = re.compile(r"(?:aged )?\d\d?")
_TOLL = re.compile(r"\d|\b(?:kill|injur|wound)")


def between_dashes(text: str) -> Iterator[Edit]:
    dashes = list(_DASH.finditer(text))
    if len(dashes) == 2 and not any(text[dash.start() - 1].isdigit() for dash in dashes):
        before, aside, after = _DASH.split(text)
        if is_detail(before, aside, f" {after}") or _is_fact(before, aside):
            yield Edit(dashes[0].start(), dashes[1].end(), " ", optional=True)


def between_commas(text: str) -> Iterator[Edit]:
    """Appositions and non-restrictive clauses, between a subject and its verb or at the end."""
    if ", " not in text:
        return
    body = text.removesuffix(".")
    commas = [comma.start() for comma in _COMMA.finditer(body)]
    parts = _COMMA.split(body)
    last = len(parts) - 1 - bool(_TAG.fullmatch(parts[-1]))
    for at in range(1, last + 1):
        start, part = commas[at - 1], parts[at]
        if ";" in part or ":" in part or part.count("(") != part.count(")") or _DASH.search(part):
            continue
        # An age goes by a rule of its own.
        earlier = [parts[0], *(each for each in parts[1:at] if not _AGE.fullmatch(each))]
        if at < last and _interrupts(earlier, part, parts[at + 1 : last + 1]):
            yield Edit(start, commas[at] + 1, optional=True)
        elif at == last and body != text and _trails(earlier, part):
            yield Edit(start, start + 2 + len(part), optional=True)


def _interrupts(earlier: list[str], part: str, after: list[str]) -> bool:
    """Whether `part` stands between a subject and its verb. A second verb may be the true one."""
    *opening, before = earlier
    verbless = not (has_verb(before) or any(map(has_verb, after)))  # So the verb is a present one.
    if not (_PREDICATE.match(after[0]) or (verbless and _MAY_BE_PRESENT.match(after[0]))):
        return False
    if any(map(_PREDICATE.match, after[1:])):
        return False
    if not all(_NO_SUBJECT.match(each) or _is_subordinate(each) for each in opening):
        return False  # The closing comma may close an earlier aside too.
    if _CLAUSE.match(part):
        return not part.startswith("where ") or _is_fact(before, part)
    if _LIST_END.search(part) and not re.match(r"\w+s\b", after[0]):
        return False  # "France, the Netherlands and Spain, have ..."
    if _NO_SUBJECT.match(before) or _NEEDS_A_MAIN_CLAUSE.search(before) or _REMARK.search(part):
        return False
    return _describes(before, part) or (not has_verb(before) and part.startswith(("a ", "an ")))


def _trails(earlier: list[str], part: str) -> bool:
    """Whether `part` only adds to a sentence that is whole without it."""
    before = earlier[-1]
    if not (_is_fact(before, part) or _is_phrase(before, part)):
        return False
    if before.rpartition(" ")[2] in ATTRIBUTIONS or _NEEDS_A_MAIN_CLAUSE.search(before):
        return False
    # With no verb so far, it is in `part`, whose closing comma is missing.
    return any(has_verb(_SAYS.split(each)[-1]) for each in earlier if not _is_subordinate(each))


def _is_fact(before: str, part: str) -> bool:
    """Whether `part` is a clause about a person or a thing, and no verdict or condition."""
    named = _NAME_AT_END.search(before)
    if part.startswith("which "):
        return bool(_FACT.match(part) or (named and _DEED.match(part)))
    if part.startswith("where "):  # Not "where the law allows".
        return bool(named and has_verb(" ".join(part.split()[2:])))
    return bool(_CLAUSE.match(part))


def _is_phrase(before: str, part: str) -> bool:
    """Whether `part` is a participle's phrase or an apposition, and no item of a list."""
    if _PARTICIPLE.match(part):
        return not (re.search(r"\w{3}ing\b", before) or _TOLL.search(part) or has_verb(part))
    return _describes(before, part) and not (_LIST_END.search(part) or has_verb(part))


def _is_subordinate(part: str) -> bool:
    return bool(_RELATIVE.match(part) or _NEEDS_A_MAIN_CLAUSE.match(part))


def _describes(before: str, part: str) -> bool:
    """Whether `part` is in apposition to a name."""
    return bool((_DESCRIPTION.match(part) or _ROLE.match(part)) and _NAME_AT_END.search(before))
