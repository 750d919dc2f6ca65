"""How much an edit matters: new substance first, then removals, and renumbering last."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sumfw
from sumfw.toolkit.lexicon import NUMBERS, ROLES, is_negation
from sumfw.toolkit.noise import DATE
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import stemmer, stop_words, tokenize

from .labels import is_state_like
from .spelling import is_respelling
from .units import Difference, Unit, UnitEdit

URGENT = 0.97  # A changelog's entry that a user must act on.
CHANGED_FIGURE = 0.95
CHANGED_CONDITION = 0.9
NEW_FACT = 0.85  # An addition with a figure or a condition, or a move that changes a meaning.
CHANGED_CONTENT = 0.75
ADDITION = 0.7
REMOVED_FACT = 0.55
REMOVAL = 0.5
REWORDING = 0.45
KNOWN = 0.4  # An edit whose words the reader has all seen.
FUNCTION_WORDS = 0.3
RENUMBERING = 0.2  # Or a new date for the page itself.
MINOR = 0.05

# The numbers and dates by which a text refers to itself.
_BOOKKEEPING = re.compile(
    rf"""(?x) (?i: § | \b(?:(?:sub)?section|clause|article|paragraph|rule|chapter|part|schedule
    |annex|appendix|exhibit|step|figure|footnote)s? ) \ ?
    (?: (?:\d+(?:\.\d+)*|[A-Z]|[IVX]+)\b (?:\(\w+\))* (?:,|\ and|\ or|\ to)?\ ? )+  # "4(b) and 5"
    | \[\d{{1,3}}\]  # A footnote.
    | ^\d+(?:\.\d+)+\.?\ (?=[A-Z][a-z])  # A clause's own number.
    | (?i: \b(?:updated?|modified|revised|reviewed) | ^\W*(?:\w+\ )?(?:effective|published) )
      (?i:\ date|\ on|\ as\ of)? \W+ (?>{DATE.pattern}) (?!,?\ [a-z])
    | (?:©|\b(?i:copyright)\b) .{{,40}} \b(?:19|20)\d\d\b"""
)
_WORD_AND_NUMBER = re.compile(r"\b([^\W\d]{3,}+)\.? (\d{1,3})\b(?![.,:]\d| ?[%€])")
_SHIFTED = 3  # This many numbers that shift alike, and by less, were renumbered.
_URGENT = re.compile(
    r"""(?ix) \b(?: security | vulnerab\w+ | CVE-\d | GHSA- | breaking | incompatib\w+ | deprecat\w+
    | removals?\b | removed\b | (?:removes?|drops?|dropped)\ (?:\S+\ ){,2}(?:support|python|node)
    | no\ longer\ (?:support|availab|accept) )"""
)
_FIGURE = re.compile(r"[$€£¥%☐☑]|\d+(?:[.,]\d+)*[⁻⁰¹²³⁴-⁹]*")
_DATES = ("day", "month")
_MODALS = ("maybe", "if", "will", "must")
_CONDITIONS = ("can", "except", "only", "until", "provided", "before", "after", "within")
_SYNONYM = 2  # The most words that may stand for as many others in a mere rewording.
_WHOLLY_NEW = 0.6  # Even a sentence on a new subject has some known pairs, such as "of the".


def score_edits(
    edits: Sequence[UnitEdit], old: Sequence[Unit], new: Sequence[Unit], versions: sumfw.Versions
) -> Iterator[float]:
    """Yield a score from 0 to 1 for each edit."""
    added, removed = [e.unit for e in edits if not e.old], [e.unit for e in edits if not e.new]
    novelty = _measure_novelty(added, old) | _measure_novelty(removed, new)
    language = versions.language
    shifted = _find_shifted(edits, language)
    seen: set[tuple[str, str]] = set()
    for edit in edits:
        was, now, pairs, moved, _ = edit
        if not (was and now):
            score = _score_unpaired(edit, novelty[edit.unit], language)
        elif moved:
            score = max(_score_move(was, now, language), _score_change(was, now, pairs, language))
        elif now in shifted:
            score = RENUMBERING
        else:
            score = _score_change(was, now, pairs, language)
            # A rewording that runs through the text, such as a new name, is news only once.
            if MINOR < score < CHANGED_CONDITION and not _is_value(now):
                if seen.issuperset(pairs):
                    score = MINOR if all(map(_is_recased, pairs)) else min(score, KNOWN)
                seen.update(pairs)
        yield score if score == MINOR else _apply_query(edit, score, versions)


def _find_shifted(edits: Sequence[UnitEdit], language: str) -> set[Unit]:
    """Return the sentences that were only renumbered, whatever a text calls its parts.

    Several numbers after one word, as in "bylaw 4", have then all shifted by one small amount.
    """
    shifts: dict[tuple[str, int], dict[Unit, str]] = defaultdict(dict)
    for was, now, *_ in edits:
        if not (was and now and ends_sentence(now.text)):
            continue
        if len({_WORD_AND_NUMBER.sub(r"\1", unit.wording) for unit in (was, now)}) == 1:
            pairs = zip(*(_WORD_AND_NUMBER.findall(u.wording) for u in (was, now)), strict=False)
            own = {(word.lower(), int(b) - int(a)): a for (word, a), (_, b) in pairs if a != b}
            if len(own) == 1:
                shift, number = own.popitem()
                shifts[shift][now] = number
    return {
        unit
        for (word, amount), numbers in shifts.items()
        if abs(amount) < _SHIFTED <= len({*numbers.values()}) and word not in stop_words(language)
        for unit in numbers
    }


def _score_unpaired(edit: UnitEdit, novelty: float, language: str) -> float:
    """Return the score of an addition or a removal."""
    unit = edit.unit
    if edit.is_copy:
        return MINOR
    if unit.in_changelog:  # All but its urgent entries have one score, so they keep their order.
        is_urgent = any(map(_URGENT.search, [unit.wording, *unit.under[-1:]]))
        return (URGENT if is_urgent else ADDITION) if edit.new else KNOWN
    is_fact = _list_figures(unit.wording, language) or _list_conditions(unit.wording, language)
    plain, fact = (ADDITION, NEW_FACT) if edit.new else (REMOVAL, REMOVED_FACT)
    return round(KNOWN + ((fact if is_fact else plain) - KNOWN) * novelty**2, 2)


def _score_move(old: Unit, new: Unit, language: str) -> float:
    """Return a high score for a reordered step, or a move from "You may:" to "You must not:"."""
    was, now = (_list_conditions(" ".join(unit.under[-1:]), language) for unit in (old, new))
    return NEW_FACT if was != now or new.has_label or old.shares_parent(new) else REWORDING


def _score_change(old: Unit, new: Unit, difference: Difference, language: str) -> float:
    if new.kind == "code" and difference:  # Its spelling and layout have a meaning.
        return CHANGED_CONTENT
    is_same_row = [name for name, _ in old.cells] == [name for name, _ in new.cells]
    if not difference or (is_same_row and is_respelling(old, new, language)):
        return MINOR
    was, now = (" ".join(side) for side in zip(*difference, strict=True))
    if is_same_row:
        texts = [_BOOKKEEPING.sub("§ ", unit.wording) for unit in (old, new)]
    else:  # A figure may have gone to another column.
        texts = [was, now]
    if texts[0] == texts[1]:
        return RENUMBERING
    if new.in_changelog and _URGENT.search(now) and not _URGENT.search(old.wording):
        return URGENT
    if _list_figures(texts[0], language) != _list_figures(texts[1], language):
        return CHANGED_FIGURE
    if _list_conditions(was, language) != _list_conditions(now, language):
        return CHANGED_CONDITION
    gone, come = (set(tokenize(side)) - stop_words(language) for side in (was, now))
    if _is_value(new) or len(gone) != len(come) or len(come) > _SYNONYM:
        return CHANGED_CONTENT
    return FUNCTION_WORDS if gone == come else REWORDING


def _apply_query(edit: UnitEdit, score: float, versions: sumfw.Versions) -> float:
    """Return a score in the upper half of the scale for an edit on the query's topic."""
    if versions.query is None:
        return score
    units = filter(None, (edit.old, edit.new))
    text = " ".join(part for unit in units for part in (*unit.under, unit.text))
    asked = set(versions.query.terms)
    share = len(asked.intersection(map(stemmer(versions.language), tokenize(text)))) / len(asked)
    return round(0.5 + share * score / 2 if share else score / 2, 4)


def _list_figures(text: str, language: str) -> list[str]:
    """Return its numbers, dates and currencies, in digits or in words; and a task's box."""
    tokens = tokenize(text) if language == "en" else ()
    spelt = [token for token in tokens if token in NUMBERS or ROLES.get(token) in _DATES]
    return [*_FIGURE.findall(text), *spelt]


def _list_conditions(text: str, language: str) -> list[str]:
    """Return its negations, modals and conditions."""
    return sorted(
        token
        for token in tokenize(text)
        if is_negation(token, language)
        or (language == "en" and (ROLES.get(token) in _MODALS or token in _CONDITIONS))
    )


def _measure_novelty(units: Sequence[Unit], other: Sequence[Unit]) -> dict[Unit, float]:
    """Return, from 0 to 1, how many of each unit's pairs of adjacent words `other` lacks."""
    pairs = {unit: set(pairwise(_split_words(unit.wording))) for unit in units}
    unknown = set().union(*pairs.values())
    if unknown:
        unknown.difference_update(pairwise(_split_words(" ".join(u.wording for u in other))))
    return {
        unit: min(1, len(own & unknown) / len(own) / _WHOLLY_NEW) if own else 1
        for unit, own in pairs.items()
    }


def _split_words(text: str) -> list[bytes]:
    """Return the words as bytes, since dropping marks from a long `str` takes ten times as long."""
    return text.encode(errors="replace").lower().translate(None, b'.,;:!?()"').split()


def _is_value(unit: Unit) -> bool:
    """Return whether `unit` is a row, an answer or a state, of which every word counts."""
    return bool(unit.cells) or unit.has_label or (is_state_like(unit) and not unit.children)


def _is_recased(pair: tuple[str, str]) -> bool:
    return pair[0].title() == pair[1].title() and not any(side.isupper() for side in pair)
