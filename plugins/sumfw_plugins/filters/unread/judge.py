"""How one sentence stands to another: a repeat of it, a later version, or another event."""

import datetime
from collections.abc import Sequence
from functools import cache, partial

from sumfw import Sentence

from .alignment import adds_nothing, is_only_shorter
from .likeness import has_own_name, is_small_edit, kinship, new_figure, same_subject, share
from .wording import wording

NEARLY = 0.05  # How far behind the closest read version a later one may be, and still be preferred.


class Judge:
    def __init__(self, language: str) -> None:
        self._language = language
        self._said = cache(partial(wording, language=language))

    def repeats(self, new: Sentence, old: Sentence) -> bool:
        return adds_nothing(self._said(new.text), self._said(old.text), self._language)

    def old_version(self, new: Sentence, read: Sequence[Sentence], least: float) -> Sentence | None:
        """The latest of the closest `read` sentences, if `new` changes what they say."""
        words, close = self._said(new.text), {}
        for old in read:
            if is_small_edit(new.stems, old.stems):
                close[old] = max(least, kinship(words, self._said(old.text)))
            elif same_subject(new.terms, old.terms):
                close[old] = kinship(words, self._said(old.text))
        least = max(least, max(close.values(), default=0) - NEARLY)
        versions = [old for old in close if close[old] >= least]
        if any(is_only_shorter(words, self._said(v.text), self._language) for v in versions):
            return None
        if all(predates(new, version) for version in versions):
            return None  # An old report that came late changes nothing.
        return max(versions, key=date_of)

    def rivals(self, a: Sentence, b: Sentence, least: float) -> bool:
        """Whether they tell of one thing. Two names and more differences make two things."""
        if share(self._said(a.text), self._said(b.text)) < least:
            return False
        named_apart = has_own_name(a.text, b.text) and has_own_name(b.text, a.text)
        return is_small_edit(a.stems, b.stems) or not named_apart

    def updates(self, later: Sentence, old: Sentence) -> bool:
        """Whether a rival that comes `later` has the last word. Of one day, only a figure does."""
        if self.repeats(later, old) or self.repeats(old, later):
            return False
        same_day = later.document is not old.document and date_of(later) == date_of(old)
        return predates(old, later) or (same_day and self._new_figure(later, old))

    def reverses(self, new: Sentence, old: Sentence) -> bool:
        """Whether they differ as "open" and "closed" do. A figure that returns is a reprint."""
        if not is_small_edit(new.stems, old.stems) or self._new_figure(new, old):
            return False
        a, b = self._said(new.text), self._said(old.text)
        pairs = [(a, b, self._language), (b, a, self._language)]
        return not any(adds_nothing(*pair) or is_only_shorter(*pair) for pair in pairs)

    def _new_figure(self, a: Sentence, b: Sentence) -> bool:
        return new_figure(self._said(a.text), self._said(b.text))


def date_of(sentence: Sentence) -> datetime.date:
    return sentence.document.date or datetime.date.min


def predates(a: Sentence, b: Sentence) -> bool:
    return bool(a.document.date and b.document.date and a.document.date < b.document.date)
