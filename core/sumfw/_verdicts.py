"""Whether the reader knows a sentence already: what a judge is asked, and what it answers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, get_args

from ._model import Sentence

Kind = Literal["new", "changed", "retold", "repeat"]
KINDS = get_args(Kind)


class Case(NamedTuple):
    """A sentence to judge, and the read sentences that are nearest to it."""

    sentence: Sentence
    read: tuple[Sentence, ...]
    language: str = "en"


class Verdict(NamedTuple):
    """How a sentence stands to what was read."""

    sentence: Sentence
    kind: Kind
    """A `repeat` is surely known, and is never shown. What is `retold` is only held back."""
    known: float = 0.0
    """How much of the sentence is known, from 0 to 1."""
    evidence: tuple[Sentence, ...] = ()
    """The read sentences that show it. The first is the one it repeats, retells or changes."""
    difference: tuple[tuple[str, str], ...] = ()
    """For a change, the old and the new words that matter, if the judge can tell."""


class Judge(Protocol):
    """Tells news from retelling."""

    def judge(self, cases: Sequence[Case]) -> Sequence[Verdict]:
        """A verdict on each case, in order. The cases that matter most to a summary come first."""
