"""How much an edit matters, on a fixed scale from 0 to 1."""

import re
from collections.abc import Iterable, Iterator, Mapping

import attrs

import sumfw
from sumfw.toolkit.lexicon import NUMBERS, ROLES, is_negation
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import stemmer, stop_words, tokenize

from .minor import is_counter, is_recount, is_respelling
from .releases import is_release, is_urgent
from .units import HEADINGS, Unit, UnitEdit

MINOR = 0.05
KNOWN = 0.4  # An edit whose words the reader has all seen.
URGENT = 0.97

_AMOUNT = re.compile(r"[$€£¥₹] ?\d|\d ?(?:[%€]|USD|EUR|GBP|dollars|euros|pounds)")
_REFERENCE = re.compile(r"(?i)(?:\b(?:section|clause|article|paragraph)s?|§) ?\d[\d.]*")
_DATES = ("day", "month")
_MODES = ("maybe", "if", "will", "must")
_BOUNDS = ("can", "except", "only", "until", "provided", "before", "after", "within")


@attrs.frozen
class Scale:
    language: str
    query: sumfw.Sentence | None
    novelty: Mapping[Unit, float]
    """For each added or removed unit, the share of it that the other version does not say."""

    def scores(self, edits: Iterable[UnitEdit]) -> Iterator[float]:
        """A rewording that runs through the text, such as a new name, is news only once."""
        seen: set[tuple[str, str]] = set()
        for edit in edits:
            score, pairs = self._alone(edit), edit.difference
            if pairs and MINOR < score < 0.9 and not edit.moved and _is_prose(edit.unit):
                if seen.issuperset(pairs):
                    score = MINOR if all(map(_is_recased, pairs)) else min(score, KNOWN)
                seen.update(pairs)
            yield self._with_query(edit, score)

    def _with_query(self, edit: UnitEdit, score: float) -> float:
        """With a query, edits on its topic have the upper half of the scale."""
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
            is_weighty = self._opposes(old, new) or (old.number and old.path == new.path)
            moved = 0.85 if is_weighty else 0.45
            return max(moved if edit.moved else 0, self._changed(old, new, edit))
        unit = edit.unit
        if edit.is_copy or is_counter(unit):
            return MINOR
        if unit.in_release or (unit.kind in HEADINGS and is_release((unit.text,))):
            return self._entry(unit) if new else KNOWN
        return round(KNOWN + (self._weight(unit, not new) - KNOWN) * self.novelty[unit], 2)

    def _entry(self, unit: Unit) -> float:
        """The other entries of a changelog weigh the same, so that they keep their order."""
        if unit.kind in HEADINGS:  # Each entry is shown under its headings anyway.
            return 0.5
        return URGENT if is_urgent([unit.wording, *unit.path[-1:]]) else 0.7

    def _weight(self, unit: Unit, is_removed: bool) -> float:
        """That of an added or removed unit, were it wholly new to the reader."""
        if _AMOUNT.search(unit.wording):
            return 0.93
        if self._figures(unit.wording) or self._decisive(unit.wording):
            return 0.85
        return 0.8 if is_removed else 0.7

    def _changed(self, old: Unit, new: Unit, edit: UnitEdit) -> float:
        if not edit.difference or is_recount(old, new):
            return MINOR
        is_same_row = [name for name, _ in old.cells] == [name for name, _ in new.cells]
        if is_same_row and is_respelling(old, new, self.language):
            return MINOR
        was, now = (" ".join(side) for side in zip(*edit.difference, strict=True))
        if new.in_release and is_urgent([now]) and not is_urgent([old.wording]):
            return URGENT
        # Renumbered sections change every reference to them.
        is_renumbered = _REFERENCE.sub("", old.wording) == _REFERENCE.sub("", new.wording)
        if self._figures(was) != self._figures(now) and not is_renumbered:
            return 0.95
        if self._decisive(was) != self._decisive(now):
            return 0.9
        gone, come = (set(tokenize(side)) - stop_words(self.language) for side in (was, now))
        if len(gone) > len(come) or old.cells:
            return 0.75
        return 0.55 if gone != come else 0.3

    def _opposes(self, old: Unit, new: Unit) -> bool:
        """Whether two places differ as "You may:" does from "You must not:"."""
        was, now = " ".join(old.path[-1:]), " ".join(new.path[-1:])
        return was != now and self._decisive(was) != self._decisive(now)

    def _figures(self, text: str) -> list[str]:
        """Its numbers, dates and currencies, in digits or in words; and a task's box."""
        tokens = tokenize(text) if self.language == "en" else ()
        spelt = [token for token in tokens if token in NUMBERS or ROLES.get(token) in _DATES]
        return [*re.findall(r"[$€£¥%☐☑]|\d+(?:[.,]\d+)*[⁻⁰¹²³⁴-⁹]*", text), *spelt]

    def _decisive(self, text: str) -> list[str]:
        """Its negations, modals and conditions."""
        english = self.language == "en"
        return sorted(
            t
            for t in tokenize(text)
            if is_negation(t, self.language)
            or (english and (ROLES.get(t) in _MODES or t in _BOUNDS))
        )


def _is_prose(unit: Unit) -> bool:
    return ends_sentence(unit.text) or unit.text.endswith(":")


def _is_recased(pair: tuple[str, str]) -> bool:
    return pair[0].title() == pair[1].title() and not any(side.isupper() for side in pair)
