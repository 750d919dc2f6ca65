"""The `words` judge."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, product
from typing import Literal

import attrs
from rapidfuzz.distance import LCSseq

import sumfw
from sumfw import Case, Verdict
from sumfw.toolkit.lexicon import ROLES
from sumfw.toolkit.noise import without_noise

from .changes import find_change
from .retelling import measure_cover, predict
from .wording import Statement, Wording, select_keys, trim_common_ends

ALIKE = 0.3  # The least share of terms at which two sentences may count the same thing.
SCATTERED = 2  # The most words that an edit replaces here and there. With more, it is a rewording.
IN_ONE_PLACE = 4  # The most words that an edit takes out of one place.
SHORT = 7  # The terms of a main clause.
BARE = 4  # With no more terms than this and no day, a sentence may be a rule that lost a condition.
LONGEST = 300  # Tokens. Longer runs are no statements, and cost too much to compare closely.

_LIMITS = {"except", "only", "provided", "until", "when"}
_SHORT_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{2,3}\b")
_CAPITALS = re.compile(r"[A-Z]{2} [A-Z]+ [A-Z]{2}")  # Text that is set in capitals.


@attrs.frozen
class Words:
    """Judge by the words that a sentence shares with what was read, and by how the rest differ.

    A logistic model of the shared terms says how likely a sentence is `retold`. It stays `new` all
    the same if it keeps most of a read sentence's wording but adds, drops or replaces a word that
    matters. It is `changed` if it gives another figure for the same thing, or reverses the sense.

    >>> [verdict] = sumfw.compare("The toll rose to 40.", read="The toll rose to twelve.")
    >>> verdict.kind, verdict.difference
    ('changed', (('twelve', '40'),))

    It needs no download, and its time is linear in the cases. It knows few synonyms.
    """

    retold: float = sumfw.option(
        0.65,
        "The probability of a retelling at which a sentence is held back.",
        minimum=0,
        maximum=1,
    )

    def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        analysers = cache(lambda language: cache(partial(Statement, language=language)))
        verdicts = []
        for sentence, read, language in cases:
            analyse = analysers(language)
            verdicts.append(self._judge(analyse(sentence), [*map(analyse, read)]))
        return verdicts

    def _judge(self, new: Statement, read: list[Statement]) -> Verdict:
        """Return the verdict on `new`, given read sentences in order of time."""
        sentence = new.sentence
        if not read:
            return Verdict(sentence, "new")
        features, best, second = measure_cover(new.terms, [old.terms for old in read])
        known = predict(features)
        closest = read[best].sentence
        evidence = (closest,) if best == second else (closest, read[second].sentence)
        # In code, any character may matter, so only the filter's exact copies are known.
        if max(len(sentence.tokens), len(closest.tokens)) > LONGEST or sentence.is_code:
            return Verdict(sentence, "new", known, evidence)
        for old in _find_comparable(new, read):
            if kind := _judge_copy(old, new):
                least = {"new": 0, "retold": self.retold, "repeat": 1.0}[kind]
                return Verdict(sentence, kind, max(known, least), (old.sentence,))
            if (change := find_change(old, new)) and not _was_read(old, new, read):
                return Verdict(sentence, "changed", known, (old.sentence,), change)
        is_new = known < self.retold or _may_differ(read[best], new, read)
        return Verdict(sentence, "new" if is_new else "retold", known, evidence)


def _find_comparable(new: Statement, read: list[Statement]) -> Iterator[Statement]:
    """Yield the read sentences that `new` may copy or change, the latest first. Most are spared."""
    own, size = new.terms, len(new.terms)
    for old in reversed(read):
        shared, total = 2 * len(own & old.terms), size + len(old.terms)
        if shared >= ALIKE * total and len(old.sentence.tokens) <= LONGEST:
            may_recount = old.figures and not new.figures <= old.terms
            if may_recount or total - shared - len(old.figures ^ new.figures) <= SCATTERED:
                yield old


def _judge_copy(old: Statement, new: Statement) -> Literal["new", "retold", "repeat"] | None:
    """Return the verdict if both have the same words, or differ only in clocks and counters."""
    a, b = old.sentence, new.sentence
    if not any(trim_common_ends(old.words, new.words)):
        if _list_forms(old.words) != _list_forms(new.words) or _is_recased(a.text, b.text):
            return "new"  # "MB" is not "Mb", and Paolo is not Paola, though they have one stem.
        # "Were arrested" for "have arrested" is no sure repeat.
        return "repeat" if ROLES.keys().isdisjoint(set(a.tokens) ^ set(b.tokens)) else "retold"
    may_be_noise = abs(a.words - b.words) <= 1 and old.figures != new.figures
    return "retold" if may_be_noise and without_noise(a.text) == without_noise(b.text) else None


def _list_forms(words: Wording) -> list[str]:
    """Return the names and terms as they are inflected."""
    return [word.token.casefold() for word in words if word.role in ("term", "name")]


def _is_recased(old: str, new: str) -> bool:
    """Return whether a short word has other capitals within it, as a unit or a symbol may."""
    a, b = ({*_SHORT_WORD.findall(text)} for text in (old, new))
    differs = any(x.lower() == y.lower() and x[1:] != y[1:] for x, y in product(a - b, b - a))
    return differs and not (_CAPITALS.search(old) or _CAPITALS.search(new))


def _was_read(old: Statement, new: Statement, read: list[Statement]) -> bool:
    """Return whether another read sentence made the same change to a figure of `old`."""
    figures = new.figures - old.figures
    return any(find_change(old, each) for each in read if figures and figures <= each.figures)


def _may_differ(old: Statement, new: Statement, read: list[Statement]) -> bool:
    """Return whether a sentence that looks like a retelling of `old` may tell another fact."""
    added, dropped = new.terms - old.terms, old.terms - new.terms
    unread = added.difference(*(each.terms for each in read))
    # A figure is news if no read sentence has it, or if it takes the place of another.
    if new.figures & (added if dropped & old.figures else unread):
        return True
    # One word may be all the news of a short sentence, or of the opening of a later article.
    terms, document = new.sentence.terms, new.sentence.document
    is_lead = not new.sentence.position and all(
        s.sentence.document.predates(document) for s in read
    )
    if unread.intersection(terms[:SHORT]) and (is_lead or len(terms) <= SHORT):
        return True
    if len(added) <= SCATTERED and old.negates != new.negates:
        return True
    if not unread and not dropped and len(added) > SCATTERED:  # It joins two read sentences.
        return False
    may_be_edit = len(dropped) <= IN_ONE_PLACE or not added
    return may_be_edit and _is_edit(*_drop_sources(old.words, new.words))


def _drop_sources(old: Wording, new: Wording) -> tuple[Wording, Wording]:
    """Return both without verbs of saying, and `old` without a speaker whom `new` leaves out."""
    statement = [word for word in new if word.role != "said"]
    kept = {word.key for word in statement}
    runs = [[*run] for _, run in groupby(old, key=lambda word: word.key in kept)]
    for end in (0, -1):
        if runs and select_keys(runs[end], "said") and not select_keys(runs[end], "not"):
            del runs[end]
    return [word for run in runs for word in run if word.role != "said"], statement


def _is_edit(old: Wording, new: Wording) -> bool:
    """Return whether `new` keeps most of the wording of `old`, and does more than move a phrase."""
    before, after = trim_common_ends(old, new)
    was, now = [word.key for word in before], [word.key for word in after]
    if sorted(was) == sorted(now):  # Moving one phrase rotates these words; a swap does not.
        return " ".join(was) not in " ".join(now * 2) or {w.role for w in before} == {"name"}
    a, b = (select_keys(words, "term", "name") for words in (old, new))
    if a < b or max(len(a - b), len(b - a)) == 1 <= len(a) / 2:  # In whatever order.
        return True
    kept = LCSseq.similarity(was, now)
    dropped, added = len(was) - kept, len(now) - kept
    if not dropped or (not added and len(b) > 1 and _may_lift_condition(before, new)):
        return True
    is_small = max(dropped, added) <= SCATTERED or dropped == len(was) <= IN_ONE_PLACE
    return is_small and 2 * dropped <= len(old)


def _may_lift_condition(cut: Wording, rest: Wording) -> bool:
    """Return whether a shortened copy may claim more than the whole sentence did."""
    is_bare = len(select_keys(rest, "term", "name")) <= BARE and not select_keys(rest, "day")
    return is_bare or any(w.role in ("if", "maybe", "not") or w.token in _LIMITS for w in cut)
