"""Tell when a message gives another state than an earlier sentence gave for the same thing."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from sumfw import Sentence
from sumfw.toolkit.lexicon import OPPOSITES, is_negation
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
_CURT = 8  # In a long text, it must also have no more words than this.
_REACH = 4  # The words on each side of a phrase among which its subject stands.
_LABEL = 30  # The most characters of a time and a speaker's name.
_RECENT = 8  # The earlier sentences with one of its terms that a message is compared with.


class State(NamedTuple):
    phase: str = ""
    """The last one that a sentence tells, if it tells any."""
    subjects: Sequence[str] = ()
    """The terms around the phrase that tells it."""


def find_reversals(sentences: Sequence[Sentence]) -> dict[Sentence, Sentence]:
    """Return each state that a later one of `sentences` reverses, with the last that does.

    A message or a lead may do so in any words. Any other sentence needs a phrase that we know.
    """
    reversals: dict[Sentence, Sentence] = {}
    states = {s: _read_state(s) for s in sentences if not _CUES.isdisjoint(s.tokens)}
    has_retraction = any(state.phase == "retracted" for state in states.values())
    recent = defaultdict[str, deque[Sentence]](lambda: deque(maxlen=_RECENT))
    nothing = State()
    for new in sentences:
        state = states.get(new, nothing)
        may_restate = new.words <= _LINE and (not new.position or _is_message(new))
        if not (may_restate or state.phase or has_retraction):
            continue
        keys = [*new.terms, _name_thread(new)] if state.phase else new.terms
        if may_restate or state.phase not in ("", "planned"):
            for old in dict.fromkeys(old for key in keys for old in recent[key]):
                earlier = states.get(old, nothing)
                is_opposite = state.phase in _REVERSED_BY[earlier.phase]
                is_reversed = is_opposite and _has_same_subject(old, new, earlier, state)
                if is_reversed or (may_restate and _restates(old, new)):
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


def _read_state(sentence: Sentence) -> State:
    tokens = sentence.tokens
    if sentence.text.endswith("?"):
        return State()
    for at in reversed([at for at, token in enumerate(tokens) if token in _LAST_WORDS]):
        pair = " ".join(tokens[max(0, at - 1) : at + 1])
        phase = _PHASE_OF.get(pair) or _PHASE_OF.get(tokens[at])
        if phase and (phase != "retracted" or _is_message(sentence)):
            is_negated = any(is_negation(token, "en") for token in tokens[max(0, at - 2) : at])
            around = sentence.stems[max(0, at - _REACH) : at + _REACH]
            subjects = [stem for stem in around if stem in sentence.terms]
            return State(_REVERSED_BY[phase][0] if is_negated else phase, subjects)
    return State()


def _has_same_subject(old: Sentence, new: Sentence, was: State, now: State) -> bool:
    """Return whether `new` speaks of what `old` did, or leaves its subject to their thread."""
    is_message = _is_message(new)
    if set(old.terms).isdisjoint(new.terms):
        is_vague = len(new.terms) < 2 or not _PRONOUNS.isdisjoint(new.tokens)
        if is_message:
            return (is_vague or now.phase == "going") and len(new.terms) <= _TERSE
        return is_vague and len(new.tokens) <= _CURT
    if _is_in_thread(new) or now.phase == "retracted":
        return True
    # A long text tells of many things, so there the shared term must stand near both phrases.
    is_near = is_message or not set(was.subjects).isdisjoint(now.subjects)
    opens_lead = not new.position and not set(old.terms).isdisjoint(new.terms[:_TERSE])
    return (is_near or opens_lead) and not name_other_things(old, new)


def _restates(old: Sentence, new: Sentence) -> bool:
    """Return whether a line replaces one or two terms of `old`, and no figure or name.

    In a longer sentence, a replaced word is mostly a synonym.
    """
    if old.terms[:1] != new.terms[:1]:
        return False
    a, b = set(old.terms), set(new.terms)
    is_small = all(0 < len(own) <= min(2, len(a & b)) for own in (a - b, b - a))
    is_opposite = set(old.tokens) ^ set(new.tokens) in OPPOSITES  # "On" and "off" are no terms.
    is_replaced = is_opposite or (is_small and all(map(str.isalpha, a ^ b)))
    return is_replaced and may_follow(new, old) and not name_other_things(old, new)


def _is_message(sentence: Sentence) -> bool:
    return is_status(sentence) or _is_in_thread(sentence)


def _is_in_thread(sentence: Sentence) -> bool:
    """Return whether it comes from a reply, or is a speaker's turn."""
    title = sentence.document.title
    return ": " in sentence.text[:_LABEL] or bool(title and _REPLY.match(title))


def _name_thread(sentence: Sentence) -> str:
    """Return a key that a document shares with the replies to it, and that is no term."""
    return f"title: {_REPLY.sub('', sentence.document.title or '').casefold()}"
