"""The loose test: whether a sentence that looks retold may still differ in a fact."""

from collections import Counter

from rapidfuzz.distance import LCSseq

from sumfw import Case, Sentence

from .counts import counts
from .wording import (
    CONTENT,
    MOODS,
    OUTCOMES,
    Words,
    differing,
    keys,
    numbers,
    plain_terms,
    signs,
    wording,
)

INTACT = 0.9  # The share of its words that an edit leaves in order, unless it is in one place.
FEW = 2  # With more terms of its own, a sentence may negate something else than the read one does.
APART = 0.7  # From this likeness on, a word of its own is more likely a synonym than news.
SHORT = 7  # The terms of a main clause.


def may_differ(case: Case, old: Sentence, likeness: float) -> bool:
    """Whether it says something unread, or contrasts with `old`, the best of the read sentences.

    A rewording contrasts by a toll or a negation. An edit also does by a modal, a sign, or a word
    that the other read sentences lack.
    """
    new = case.sentence
    before, after = wording(old.text, case.language), wording(new.text, case.language)
    if _has_unread_figure(case, after) or (numbers(new) and _tolls_differ(before, after)):
        return True
    told = {term for other in case.read if other is not old for term in plain_terms(other)}
    a, b = (
        Counter(w.unit + w.key for w in words if w.role in CONTENT) for words in (before, after)
    )
    gone, come = a - b, b - a
    _, was, now = differing(before, after)
    if likeness < APART and keys(_main_clause(case, after), {"term"}) & (come.keys() - told):
        return True
    if not _is_edit(before, after, was):
        return len(come) <= FEW and _moods(before)["not"] != _moods(after)["not"]
    if _moods(before) != _moods(after) or signs(old) != signs(new):
        return True
    if come or gone:
        return not told.issuperset(come)
    # Beyond English, a function word may be a negation or an opposite that is not listed.
    return _trade_places(was, now) or (case.language != "en" and max(len(was), len(now)) == 1)


def _has_unread_figure(case: Case, words: Words) -> bool:
    """Terms settle most cases. Wordings settle the rest, since "1.5 million" is two terms."""
    if not numbers(case.sentence).difference(*map(numbers, case.read)):
        return False
    read = (keys(wording(s.text, case.language), {"number"}) for s in filter(numbers, case.read))
    return bool(keys(words, {"number"}).difference(*read))


def _main_clause(case: Case, words: Words) -> Words:
    """Where a report states its event, perhaps in one word among many that only set the scene.

    That is all of a short sentence, and the opening of a later article's lead.
    """
    content, document = [word for word in words if word.role in CONTENT], case.sentence.document
    is_later = all(old.document.predates(document) for old in case.read)
    is_lead = is_later and case.sentence.position == 0
    return content[:SHORT] if is_lead or len(content) <= SHORT else []


def _tolls_differ(before: Words, after: Words) -> bool:
    a, b = (
        {(count.verb, count.figure.key) for count in counts(words) if count.verb in OUTCOMES}
        for words in (before, after)
    )
    return bool({verb for verb, _ in a - b} & {verb for verb, _ in b - a})


def _is_edit(before: Words, after: Words, was: Words) -> bool:
    """Whether the one was made from the other, and not worded afresh."""
    shorter = min(len(before), len(after))
    a, b = ([word.key for word in words] for words in (before, after))
    in_order, at_the_ends = LCSseq.similarity(a, b), len(before) - len(was)
    is_shuffle = sorted(a) == sorted(b)
    return is_shuffle or in_order >= INTACT * shorter or in_order == at_the_ends >= shorter / 2


def _trade_places(was: Words, now: Words) -> bool:
    """As in "Oslo lost to Riga" and "Riga lost to Oslo"."""
    moved = [a.role for a, b in zip(was, now, strict=False) if a.key != b.key]
    return len(was) == len(now) > len(moved) and CONTENT.issuperset(moved)


def _moods(words: Words) -> Counter[str]:
    return Counter(word.role for word in words if word.role in MOODS)
