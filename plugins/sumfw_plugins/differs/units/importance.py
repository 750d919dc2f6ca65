"""How much an edit matters, on a fixed scale from 0 to 1."""

import re

import attrs

import sumfw
from sumfw.toolkit.lexicon import NEGATIONS, NUMBERS, ROLES
from sumfw.toolkit.words import stemmer, stop_words, tokenize

from .minor import is_counter, is_recount, is_respelling
from .units import Unit, UnitEdit

MINOR = 0.05

_DATES = ("day", "month")
_MODES = ("maybe", "if", "will", "must")
_BOUNDS = ("can", "except", "only", "until", "provided", "before", "after", "within")


@attrs.frozen
class Scale:
    language: str
    query: sumfw.Sentence | None

    def __call__(self, edit: UnitEdit) -> float:
        """With a query, edits on its topic have the upper half of the scale."""
        score = self._alone(edit)
        if self.query is None or score == MINOR:
            return score
        units = filter(None, (edit.old, edit.new))
        text = " ".join(part for unit in units for part in (*unit.path, unit.text))
        asked = set(self.query.terms)
        share = len(asked.intersection(map(stemmer(self.language), tokenize(text)))) / len(asked)
        return round(0.5 + share * score / 2 if share else score / 2, 4)

    def _alone(self, edit: UnitEdit) -> float:
        old, new = edit.old, edit.new
        if old and new:
            moved = 0.85 if self._opposes(old, new) else 0.6
            return max(moved if edit.moved else 0, self._changed(old, new, edit))
        if is_counter(edit.unit):
            return MINOR
        is_decisive = self._figures(edit.unit.wording) or self._decisive(edit.unit.wording)
        if new:
            return 0.65 if is_decisive else 0.5
        return 0.85 if is_decisive else 0.8

    def _changed(self, old: Unit, new: Unit, edit: UnitEdit) -> float:
        if not edit.difference or is_recount(old, new):
            return MINOR
        is_same_row = [name for name, _ in old.cells] == [name for name, _ in new.cells]
        if is_same_row and is_respelling(old.wording, new.wording, self.language):
            return MINOR
        was, now = (" ".join(side) for side in zip(*edit.difference, strict=True))
        if self._figures(was) != self._figures(now):
            return 0.95
        if self._decisive(was) != self._decisive(now):
            return 0.9
        gone, come = (set(tokenize(side)) - stop_words(self.language) for side in (was, now))
        if len(gone) > len(come) or old.cells:
            return 0.75
        return 0.55 if gone != come else 0.3

    def _opposes(self, old: Unit, new: Unit) -> bool:
        """Whether two places differ as "You may:" does from "You must not:"."""
        return self._decisive(" ".join(old.path[-1:])) != self._decisive(" ".join(new.path[-1:]))

    def _figures(self, text: str) -> list[str]:
        """Its numbers, dates and currencies, in digits or in words; and a task's box."""
        tokens = tokenize(text) if self.language == "en" else ()
        spelt = [token for token in tokens if token in NUMBERS or ROLES.get(token) in _DATES]
        return [*re.findall(r"[$€£¥%☐☑]|\d+(?:[.,]\d+)*[⁻⁰¹²³⁴-⁹]*", text), *spelt]

    def _decisive(self, text: str) -> list[str]:
        """Its negations, modals and conditions."""
        negations, english = NEGATIONS.get(self.language, ()), self.language == "en"
        return sorted(
            t
            for t in tokenize(text)
            if t in negations
            or (english and (t.endswith("n't") or ROLES.get(t) in _MODES or t in _BOUNDS))
        )
