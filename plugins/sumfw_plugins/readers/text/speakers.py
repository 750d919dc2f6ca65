"""Who speaks each line of some captions. Where the file leaves doubt, nobody is named."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sumfw.toolkit.punctuation import ends_sentence

# ">>" or a dash opens a turn. A label stands before a colon, or in brackets.
_OPENING = re.compile(
    r"""(?x) (?P<mark> >>>*\ ? | [-–—](?!\d)\ ? )?
    (?: \[? (?P<label> [^:：\[\]]{1,80}? ) \]? \ ? (?: :(?:\ |$) | ：\ ? )
      | [\[(] (?P<bracketed> [^:\[\]()]{1,80} ) [\])] (?:\ |$) )?"""
)
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
_SIGNPOST = re.compile(r"(?i)(?:caution|example|important|note|remember|step|tip|warning)(?: \d+)?")
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_PARTICLES = re.compile(r"\(.*\)|\b(?:al|and|bin|d[ai]|de[lnr]?|el|la|of|the|v[ao]n)\b")


class Line(NamedTuple):
    text: str
    speaker: str | None = None
    """None if the line opens no turn, and empty if it opens one of an unknown speaker."""


Cue = Sequence[Line]


class _Opening(NamedTuple):
    mark: str
    label: str
    """What may name a speaker: words with capitals, or up to three words before a colon."""
    rest: str
    has_colon: bool

    @property
    def is_name(self) -> bool:
        """Whether the label looks like a name, and a sentence opens after it."""
        return _looks_like_name(self.label) and not self.rest[:1].islower()


def find_speakers(cues: Sequence[Cue]) -> tuple[list[Cue], set[str]]:
    """Return the cues less their speakers' labels, and the names that hold until the next label.

    A label that may be a spoken word, such as "Warning:", stays in its sentence. It ends the turn
    above all the same, since it may also be a name.
    """
    spoken = (cue[0] for cue in cues if not all(_SOUND.fullmatch(line.text) for line in cue))
    labels = [line.speaker or _split_opening(line.text).label for line in spoken]
    labels_every_cue = 4 * sum(map(bool, labels)) > 3 * len(labels)
    proven = _find_proven_names(cues)
    names = proven.union(labels if labels_every_cue else ())
    names = {name for name in names if name and not _SIGNPOST.fullmatch(name)}
    found: list[Cue] = []
    above = "."
    for cue in cues:
        found.append(lines := [])
        for line in cue:
            lines.append(line if line.speaker else _take_label(line.text, names, above))
            above = lines[-1].text or above
    # A meeting's program names the speaker of every cue, so it did not know who said any other.
    repeats_labels = labels_every_cue and any(one and one == two for one, two in pairwise(labels))
    return found, set() if repeats_labels else proven


def _find_proven_names(cues: Sequence[Cue]) -> set[str]:
    """Return the voices, the labels after ">>", and those with two of three signs of a speaker.

    The signs are that the file labels its turns from the first on, that the label takes turns with
    another, and that it is a full name or in capitals.
    """
    lines = [line for cue in cues for line in cue]
    spoken = (line for line in lines if not (line.speaker or _SOUND.fullmatch(line.text)))
    openings = [_split_opening(line.text) for line in spoken]
    named = [each for each in openings if each.has_colon and each.is_name]  # Not "[SIGHS] Yes."
    turns = [name for name, _ in groupby(each.label for each in named)]
    from_first = len(turns) > 1 and openings[0] is named[0]
    taking_turns = {name for name, count in Counter(turns).items() if count > 1}
    taking_turns |= {turns[at + 1] for at in range(len(turns) - 2) if turns[at] == turns[at + 2]}
    return {
        *(line.speaker for line in lines if line.speaker),
        *(each.label for each in named if each.mark.startswith(">>")),
        *(name for name in turns if from_first + (name in taking_turns) + _is_full_name(name) >= 2),
    }


def _take_label(text: str, names: set[str], above: str) -> Line:
    """Return a line that follows the text `above`, with its speaker if it opens with one."""
    opening, is_between_sentences = _split_opening(text), ends_sentence(above)
    if opening.label in names:
        return Line(opening.rest, opening.label)
    opens_turn = opening.mark or opening.is_name or (opening.label and is_between_sentences)
    text = text.removeprefix(opening.mark)
    if _SOUND.fullmatch(text):
        return Line("", "" if opens_turn and is_between_sentences else None)
    return Line(text, "" if opens_turn else None)


def _split_opening(text: str) -> _Opening:
    found = _OPENING.match(text)
    assert found  # Each part is optional.
    mark, label, bracketed = found.groups("")
    if not (0 < len(label.split()) <= 3 or _looks_like_name(label or bracketed)):
        label = bracketed = ""
    return _Opening(mark, label or bracketed, text[found.end() :], has_colon=bool(label))


def _looks_like_name(label: str) -> bool:
    """Return whether its words have capitals, as in "Eli van Roth (he/him)"."""
    words = _WORD.findall(_PARTICLES.sub("", label))
    return bool(words) and not any(word.islower() for word in words)


def _is_full_name(name: str) -> bool:
    return name.isupper() or len(_WORD.findall(name)) > 1
