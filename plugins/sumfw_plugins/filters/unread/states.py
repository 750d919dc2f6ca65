"""Tell when a message gives another state than an earlier sentence gave for the same thing."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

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
}
_PHASE_OF = {phrase: phase for phase, each in _PHRASES.items() for phrase in each.split(", ")}
_CUES = {phrase.split()[-1] for phrase in _PHASE_OF} - {"on"} | {"back"}  # For a quick first test.
_REVERSED_BY = {
    "planned": ["cancelled"],
    "going": ["halted", "cancelled"],
    "halted": ["going"],
    "cancelled": ["going"],
}
_PRONOUNS = {"it", "it's", "we", "we're", "that's", "everything", "all"}
_REPLY = re.compile(r"(?i)^(?:(?:re|fwd?|aw): *)+")
_NAME = re.compile(r"(?<!: )\b[A-Z][a-z]+")  # "Status: Open" holds none.
_STATUS = 500  # The most characters of a status message, as against an article.
_LINE = 15  # The most words of a line that gives a status.
_TERSE = 5  # A sentence with no more terms than this may leave its subject to its thread.
_REACH = 4  # The words on each side of a phrase among which its subject stands.
_LABEL = 30  # The most characters of a time and a speaker's name.
_RECENT = 8  # The earlier sentences with one of its terms that a line is compared with.


def find_reversals(sentences: Sequence[Sentence]) -> dict[Sentence, Sentence]:
    """Return each state that a later one of `sentences` reverses, with the sentence that does."""
    return dict([*_link_by_phrase(sentences), *_link_by_terms(sentences)])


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


def _link_by_terms(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair a sentence with each later line that says something else of the same thing."""
    recent = defaultdict[str, deque[Sentence]](lambda: deque(maxlen=_RECENT))
    for new in sentences:
        if _is_message(new) or not new.position:
            if new.words <= _LINE:  # In a longer sentence, another word is mostly a synonym.
                earlier = dict.fromkeys(old for term in new.terms for old in recent[term])
                yield from ((old, new) for old in earlier if _restates(old, new))
            for term in new.terms:
                recent[term].append(new)


def _restates(old: Sentence, new: Sentence) -> bool:
    """Return whether `new` has the subject of `old`, and a word or two of its own: no figure."""
    shared = set(new.terms).intersection(old.terms)
    own = set(new.terms) - shared
    if not 0 < len(own) <= min(2, len(shared)) or not all(map(str.isalpha, own)):
        return False
    has_same_subject = old.terms[0] == new.terms[0] or _is_in_thread(new)
    return has_same_subject and may_follow(new, old) and not name_other_things(old, new)


def _link_by_phrase(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair a sentence with the last that tells the opposite phase of its subject or its thread."""
    last: dict[tuple[str, str], int] = {}  # By phase, and by a term or the title of a thread.
    for at in reversed(range(len(sentences))):
        if not (state := _read_state(sentence := sentences[at])):
            continue
        phase, context, subject = state
        for keys in (context, [_find_thread(sentence)]):
            places = (last.get((other, key), 0) for other in _REVERSED_BY[phase] for key in keys)
            later = sentences[place] if (place := max(places, default=0)) else None
            # An article tells of many things, whereas a thread mostly keeps to one.
            if later and (_is_message(later) or not name_other_things(sentence, later)):
                yield sentence, later
                break
        for key in subject:
            last.setdefault((phase, key), at)


def _read_state(sentence: Sentence) -> tuple[str, list[str], list[str]] | None:
    """Return the last phase that it tells, the terms around that phrase, and its likely subjects.

    A subject is the nearest term on either side, or the thread, if the sentence is terse.
    """
    tokens = sentence.tokens
    if _CUES.isdisjoint(tokens) or sentence.text.endswith("?"):
        return None
    spans = ((max(0, end - n), end) for end in range(len(tokens), 0, -1) for n in (2, 1))
    for start, end in spans:
        if phase := _PHASE_OF.get(" ".join(tokens[start:end])):
            break
    else:
        return None
    sides = sentence.stems[max(0, start - _REACH) : start], sentence.stems[end : end + _REACH]
    before, after = ([stem for stem in side if stem in sentence.terms] for side in sides)
    opening = tokens[max(0, start - 2) : start + 1]
    if any(is_negation(token, "en") for token in opening):
        phase = _REVERSED_BY[phase][0]
    subject = before[-1:] + after[:1]
    is_vague = not _PRONOUNS.isdisjoint(opening) or not subject
    is_reply = _is_message(sentence) and (phase == "going" or not before)
    if (is_vague or is_reply) and len(sentence.terms) <= _TERSE:
        subject.append(_find_thread(sentence))
    return phase, before + after, subject


def _is_message(sentence: Sentence) -> bool:
    return is_status(sentence) or _is_in_thread(sentence)


def _is_in_thread(sentence: Sentence) -> bool:
    """Return whether it comes from a reply, or is a speaker's turn."""
    title = sentence.document.title
    return ": " in sentence.text[:_LABEL] or bool(title and _REPLY.match(title))


def _find_thread(sentence: Sentence) -> str:
    """Return a key that a document shares with the replies to it, and that is no term."""
    return f"title: {_REPLY.sub('', sentence.document.title or '').casefold()}"
