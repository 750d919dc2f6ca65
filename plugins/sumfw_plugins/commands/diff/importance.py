"""How much an edit matters, on a fixed scale from 0 to 1."""

import re

import attrs

import sumfw
from sumfw.toolkit.words import stemmer, stop_words, tokenize

from .edits import Edit
from .minor import is_counter, is_recount, is_respelling
from .units import Unit

MINOR = 0.05

_DECISIVE = frozenset(
    """not no never none neither nor without cannot may might must shall should will would can could
    if unless except only until provided subject before after within""".split()  # noqa: SIM905
)


@attrs.frozen
class Scale:
    language: str
    query: sumfw.Sentence | None

    def __call__(self, edit: Edit) -> float:
        """With a query, edits on its topic have the upper half of the scale."""
        score = self._alone(edit)
        if self.query is None or score == MINOR:
            return score
        units = filter(None, (edit.old, edit.new))
        text = " ".join(part for unit in units for part in (*unit.path, unit.text))
        asked = set(self.query.terms)
        share = len(asked.intersection(map(stemmer(self.language), tokenize(text)))) / len(asked)
        return round(0.5 + share * score / 2 if share else score / 2, 4)

    def _alone(self, edit: Edit) -> float:
        old, new = edit.old, edit.new
        if old and new:
            moved = 0.85 if _opposes(old, new) else 0.6
            return max(moved if edit.moved else 0, self._changed(old, new, edit))
        if is_counter(edit.unit):
            return MINOR
        is_decisive = _is_decisive(edit.unit.wording)
        if new:
            return 0.65 if is_decisive else 0.5
        return 0.85 if is_decisive else 0.8

    def _changed(self, old: Unit, new: Unit, edit: Edit) -> float:
        if not edit.difference or is_recount(old, new):
            return MINOR
        is_same_row = [name for name, _ in old.cells] == [name for name, _ in new.cells]
        if is_same_row and is_respelling(old.wording, new.wording, self.language):
            return MINOR
        was, now = (" ".join(side) for side in zip(*edit.difference, strict=True))
        if _figures(was) != _figures(now):
            return 0.95
        if _decisive(was) != _decisive(now):
            return 0.9
        gone, come = (set(tokenize(side)) - stop_words(self.language) for side in (was, now))
        if len(gone) > len(come) or old.cells:
            return 0.75
        return 0.55 if gone != come else 0.3


def _opposes(old: Unit, new: Unit) -> bool:
    """Whether two places differ as "You may:" does from "You must not:"."""
    return _decisive(" ".join(old.path[-1:])) != _decisive(" ".join(new.path[-1:]))


def _is_decisive(text: str) -> bool:
    return bool(_figures(text) or _decisive(text))


def _figures(text: str) -> list[str]:
    return re.findall(r"[$€£¥%]|\d+(?:[.,]\d+)*", text)


def _decisive(text: str) -> list[str]:
    return sorted(t for t in tokenize(text) if t in _DECISIVE or t.endswith("n't"))
