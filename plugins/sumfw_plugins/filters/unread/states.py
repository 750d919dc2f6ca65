"""Tell when a message gives another state than an earlier sentence gave for the same thing."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from sumfw import Sentence
from sumfw.toolkit.lexicon import is_negation
from sumfw.toolkit.words import stop_words

# "The move is off" and "It is back on" share no term, so only their phrases can link them.
_PHRASES = {
    "planned": "will, scheduled, planned",
    "going": "reopened, reopens, resumed, resumes, restored, reinstated, recovered, fixed, "
    "resolved, lifted, passing, back on, back up, back online, to normal, on again, up again, "
    "open again, running again, working again, works again, go ahead, goes ahead, going ahead, "
    "is up, is open, are open, now open, is running, are running, is working, on track",
    "halted": "suspended, halted, paused, closed, shut, blocked, broken, failing, offline, "
    "delayed, unavailable, outage, is down, are down, went down, down again",
    "cancelled": "cancelled, canceled, postponed, scrapped, withdrawn, on hold, "
    "called off, is off, it's off, are off, now off, off again",
    "retracted": "after all, scratch that, correction, ignore my, of plan, doch, finalement",
}
_PHASE_OF = {phrase: phase for phase, each in _PHRASES.items() for phrase in each.split(", ")}
_LAST_WORDS = {phrase.split()[-1] for phrase in _PHASE_OF}
_CUES = {max(reversed(phrase.split()), key=len) for phrase in _PHASE_OF}  # For a quick first test.
_REVERSED_BY = {
    "planned": ["cancelled", "retracted"],
    "going": ["halted", "cancelled", "retracted"],
    "halted": ["going", "retracted"],
    "cancelled": ["going", "retracted"],
    "retracted": ["retracted"],
    "": ["retracted"],
}
_PRONOUNS = {"it", "it's", "we", "we're", "that's", "everything", "all"}
_REPLY = re.compile(r"(?i)^(?:(?:re|fwd?|aw): *)+")
_NAME = re.compile(r"(?<!: )\b[A-Z][a-z]+")  # "Status: Open" holds none.
_STATUS = 500  # The most characters of a status message, as against an article.
_LINE = 15  # The most words of a line that gives a status.
_TERSE = 5  # A sentence with no more terms than this may leave its subject to its thread.
_LABEL = 30  # The most characters of a time and a speaker's name.
_RECENT = 8  # The earlier sentences with one of its terms that a message is compared with.


def find_reversals(sentences: Sequence[Sentence]) -> dict[Sentence, Sentence]:
    """Return each state that a later one of `sentences` reverses, with the last that does.

    Only a message or a lead reverses one. An article's body tells of too many things.
    """
    reversals: dict[Sentence, Sentence] = {}
    phases = {sentence: _find_phase(sentence) for sentence in sentences}
    recent = defaultdict[str, deque[Sentence]](lambda: deque(maxlen=_RECENT))
    has_retraction = any(phases[s] == "retracted" and _is_message(s) for s in sentences)
    for new, phase in phases.items():
        may_reverse = not new.position or _is_message(new)
        if not (may_reverse or phase or has_retraction):
            continue
        keys = [*new.terms, _name_thread(new)] if phase else new.terms
        if may_reverse and (phase or new.words <= _LINE):
            for old in dict.fromkeys(old for key in keys for old in recent[key]):
                is_opposite = phase in _REVERSED_BY[phases[old]]
                if _has_same_subject(old, new, phase) if is_opposite else _restates(old, new):
                    reversals[old] = new
        for key in keys:
            recent[key].append(new)
    return reversals


def is_status(sentence: Sentence) -> bool:
    """Return whether it comes from a short message, and not from an article."""
    return len(sentence.document.text) <= _STATUS


def may_follow(later: Sentence, earlier: Sentence) -> bool:
    """Return whether the order in which two documents were given may be the order of time."""
    return later.document is not earlier.document and not later.document.predates(earlier.document)


def name_other_things(a: Sentence, b: Sentence) -> bool:
    """Return whether they say alike things of two names, as of "Varn School" and "Orle School"."""

    def has_own_name(sentence: Sentence, other: Sentence) -> bool:
        names = {name.lower() for name in _NAME.findall(sentence.text)}
        return bool(names.difference(other.tokens, stop_words("en")))

    return bool(set(a.terms) & set(b.terms)) and has_own_name(a, b) and has_own_name(b, a)


def _find_phase(sentence: Sentence) -> str:
    """Return the last phase that a sentence tells, or an empty string."""
    tokens = sentence.tokens
    if _CUES.isdisjoint(tokens) or sentence.text.endswith("?"):
        return ""
    for at in reversed([at for at, token in enumerate(tokens) if token in _LAST_WORDS]):
        pair = " ".join(tokens[max(0, at - 1) : at + 1])
        if phase := _PHASE_OF.get(pair) or _PHASE_OF.get(tokens[at]):
            is_negated = any(is_negation(token, "en") for token in tokens[max(0, at - 2) : at])
            return _REVERSED_BY[phase][0] if is_negated else phase
    return ""


def _has_same_subject(old: Sentence, new: Sentence, phase: str) -> bool:
    """Return whether `new` has a term of `old`, or leaves its subject to their thread."""
    if not _is_message(new):  # Of a lead, only the opening counts.
        opens_alike = not set(old.terms).isdisjoint(new.terms[:_TERSE])
        return opens_alike and phase != "retracted" and not name_other_things(old, new)
    if not set(old.terms).isdisjoint(new.terms):
        return _is_in_thread(new) or phase == "retracted" or not name_other_things(old, new)
    is_vague = phase == "going" or len(new.terms) < 2 or not _PRONOUNS.isdisjoint(new.tokens)
    return is_vague and len(new.terms) <= _TERSE


def _restates(old: Sentence, new: Sentence) -> bool:
    """Return whether a line replaces one or two terms of `old`, and no figure or name.

    In a longer sentence, a replaced word is mostly a synonym.
    """
    if new.words > _LINE or old.terms[:1] != new.terms[:1]:
        return False
    a, b = set(old.terms), set(new.terms)
    is_small = all(0 < len(own) <= min(2, len(a & b)) for own in (a - b, b - a))
    is_of_words = all(map(str.isalpha, a ^ b))
    return is_small and is_of_words and may_follow(new, old) and not name_other_things(old, new)


def _is_message(sentence: Sentence) -> bool:
    return is_status(sentence) or _is_in_thread(sentence)


def _is_in_thread(sentence: Sentence) -> bool:
    """Return whether it comes from a reply, or is a speaker's turn."""
    title = sentence.document.title
    return ": " in sentence.text[:_LABEL] or bool(title and _REPLY.match(title))


def _name_thread(sentence: Sentence) -> str:
    """Return a key that a document shares with the replies to it, and that is no term."""
    return f"title: {_REPLY.sub('', sentence.document.title or '').casefold()}"
