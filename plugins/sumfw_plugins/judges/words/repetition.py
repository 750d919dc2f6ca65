"""Whether a sentence is surely another again."""

import re

from .wording import MOODS, Word, Wording

_SIGNS = re.compile(r"[<>≤≥±+]|(?<![0-9A-Za-z.,])[-−–](?=\d)|\?(?=\W*$)")


def repeats(new: Wording, old: Wording) -> bool:
    """Whether `new` has the words of `old`, at most with its speaker moved or left out."""
    if not (new.whole and old.whole):
        return False
    if _said(new.words) == _said(old.words):
        return True
    (speaker, claim), (old_speaker, old_claim) = _attributed(new.words), _attributed(old.words)
    if any(word.role in MOODS for word in old_speaker) or _said(claim) != _said(old_claim):
        return False
    return not speaker or _said(speaker) == _said(old_speaker)


def _said(words: list[Word]) -> str:
    """One string for "re-opened" and "reopened", but not for "2-1" and "21"."""
    forms = (
        f" {w.unit}{w.key} " if w.role == "number" else w.token.casefold()
        for w in words
        if w.role != "said"
    )
    return "".join([*forms, *_SIGNS.findall("".join(word.spelling for word in words))])


def _attributed(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Who speaks and what they say, for "X said that Y" and "Y, X said"."""
    verbs = [at for at, word in enumerate(words) if word.role == "said"]
    if len(verbs) != 1:
        return [], words
    verb = verbs[0]
    start = max((at + 1 for at in range(verb) if words[at].ends_clause), default=0)
    if start and verb in (start, len(words) - 1):
        return words[start:], words[:start]
    claim = words[verb + 1 :]
    return words[:verb], claim[1:] if claim and claim[0].token == "that" else claim
