"""Whether one sentence adds anything to another. Every doubt is settled as "it may"."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from .english import COLOUR, DOUBTS, LINKS, PREPOSITIONS, QUALIFIERS, SAID, SWEEPING, TIMES, TITLES
from .wording import Wording

LONGEST = 200  # Longer sentences are only compared whole, since aligning them is quadratic.
SPEAKER_WORDS = 12


def adds_nothing(new: Wording, old: Wording, language: str) -> bool:
    """True if `new` is `old` again or, in English, `old` shortened or harmlessly reordered."""
    if _squashed(new) == _squashed(old):
        return True
    if language != "en" or len(old.words) > LONGEST or not set(new.words) <= set(old.words):
        return False
    if _shortens(new, old):
        return True
    (new_speaker, new_claim), (old_speaker, old_claim) = _attributed(new), _attributed(old)
    return new_speaker <= old_speaker and _shortens(new_claim, old_claim)


def is_only_shorter(new: Wording, old: Wording, language: str) -> bool:
    """Whether `new` is `old` with a cut that we cannot judge: it is neither old nor changed."""
    size = len(new.words)
    if any(at + size in old.breaks and old.words[at : at + size] == new.words for at in old.breaks):
        return language != "en" or not DOUBTS.intersection(old.words)
    rest = iter(old.words)
    if language != "en" or not all(word in rest for word in new.words):
        return False
    dropped = Counter(old.words) - Counter(new.words)
    slight = dropped.total() <= 2 and not dropped.keys() & PREPOSITIONS
    telling = dropped.keys() & (QUALIFIERS | DOUBTS) or SWEEPING.intersection(old.words)
    is_words = all(map(str.isalpha, dropped))
    return not telling and ((slight and is_words) or old.words[:size] == new.words)


def _squashed(sentence: Wording) -> str:
    """One string for "re-opened" and "reopened", but not for "1-5" and "15"."""
    return re.sub(r"(?<=\D) | (?=\D)", "", " ".join(sentence.words))


def _attributed(sentence: Wording) -> tuple[set[str], Wording]:
    """Who speaks, and what they say, for "X said Y", "Y, X said" and "According to X, Y"."""
    words, size = sentence.words, len(sentence.words)
    if words.count(SAID) == 1:
        verb = words.index(SAID)
        start = max(at for at in sentence.breaks if at <= verb)
        end = min(at for at in sentence.breaks if at > verb)
        if end == size and start > 0 and size - start <= SPEAKER_WORDS:
            cut = start if verb in (start, size - 1) or words[verb + 1] in _ADJUNCTS else 0
            speaker, claim = words[cut:], sentence.part(0, cut)
        else:
            cut = end if verb == 0 else verb + 1
            speaker, claim = words[:cut], sentence.part(cut, size)
        if claim.words and not _SPOILS_ATTRIBUTION.intersection(speaker):
            return set(speaker), claim
    return set(), sentence


_ADJUNCTS = PREPOSITIONS | TIMES
_MOVABLE = _ADJUNCTS | {"because", "after", "before", "when", "while", "although"}
_SPOILS_ATTRIBUTION = DOUBTS | SWEEPING


def _shortens(new: Wording, old: Wording) -> bool:
    return any(_only_drops_details(words, old) for words in _reorderings(new, old))


def _reorderings(new: Wording, old: Wording) -> Iterator[tuple[str, ...]]:
    """`new`, then `new` with a phrase such as "on Monday" moved to its other end."""
    words = new.words
    yield words
    for cut in range(1, len(words)):
        was_first = words[cut] in _MOVABLE and words[cut:] == old.words[: len(words) - cut]
        was_last = words[0] in _MOVABLE and words[:cut] == old.words[-cut:]
        if was_first or was_last:
            yield words[cut:] + words[:cut]


def _only_drops_details(words: tuple[str, ...], old: Wording) -> bool:
    edits = SequenceMatcher(None, old.words, words, autojunk=False).get_opcodes()
    return bool(words) and all(
        edit == "equal" or (edit == "delete" and _is_detail(old, start, end))
        for edit, start, end, _, _ in edits
    )


def _is_detail(old: Wording, start: int, end: int) -> bool:
    """Whether the rest of `old` still holds without the words from `start` to `end`."""
    dropped = old.words[start:end]
    first, last = dropped[0], dropped[-1]
    if DOUBTS.intersection(dropped):
        return False
    if end in old.breaks and (start in old.breaks or first in LINKS):
        # Whole clauses. One from the middle may have carried the subject or the "not".
        return end == len(old.words) or not SWEEPING.intersection(dropped)
    if end in old.breaks and TIMES.intersection(dropped[:2]) and first in _ADJUNCTS:
        return True
    if SWEEPING.intersection((*old.words[:start], *dropped)):
        return False
    if end in old.breaks:  # The end of a clause.
        return first in PREPOSITIONS and first != "to"  # "Closed to lorries" is not closed.
    if start in old.breaks and (last == SAID or (last in ("and", "but") and start == 0)):
        return last == SAID or end - 1 in old.breaks
    if QUALIFIERS.intersection(dropped) or _ADJUNCTS.intersection(dropped[1:]) - TIMES:
        return False
    if first in _ADJUNCTS:  # A phrase inside a clause.
        return len(dropped) > 1 or first in TIMES
    modifies_next = old.words[end] not in _ADJUNCTS | QUALIFIERS | LINKS
    titled = len(dropped) <= 4 and TITLES.intersection(dropped) and all(map(str.isalpha, dropped))
    return modifies_next and (COLOUR.issuperset(dropped) or bool(titled))
