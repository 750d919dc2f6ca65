"""How two wordings of one statement differ: in a fact, in their subject, or by an addition."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from operator import eq

from rapidfuzz.distance import OSA

from .lexicon import OPPOSITES
from .repetition import repeats
from .wording import CONTENT, FIGURES, MOODS, Word, Wording, spelt

Difference = tuple[tuple[str, str], ...]
Place = tuple[str, str]
"""The shared content words before and after a stretch; empty at an end of the sentence."""

ALIKE = 0.4  # The share of words in common at which a figure may be of the same thing,
CLOSE = 0.7  # and at which two sentences are versions of one.
FEW = 2  # More words replaced than this are a rewording.
SUBJECT = 3  # A subject starts within this many content words.


class Pair:
    def __init__(self, new: Wording, old: Wording) -> None:
        self.new, self.old = _respelt(new, old), old
        self.shared = self.new.keys & old.keys
        a, b = ({w.key for w in s.words if w.role in ("term", "name")} for s in (self.new, old))
        self.common = len(a & b)
        self.share = self.common / (min(len(a), len(b)) or 1)
        self.likeness = 2 * self.common / (len(a) + len(b)) if a or b else 1
        self.come, self.gone = a - b, b - a

    @cached_property
    def replacements(self) -> list[tuple[Place, list[Word], list[Word]]]:
        """The old and the new words of each place where both have content of their own."""
        old, new = (_stretches(side, self.shared) for side in (self.old, self.new))
        return [
            (place, _trimmed(was), _trimmed(now))
            for place, now in new
            for other, was in old
            if place == other and _trimmed(was) and _trimmed(now)
        ]

    @cached_property
    def is_another_item(self) -> bool:
        """Whether the same is said of something else, as of a second school that closes."""
        opening = ["", *(w.key for w in self.new.words if w.role in CONTENT)][:SUBJECT]
        for (before, _), was, now in self.replacements:
            named = _has(was, "name") and _has(now, "name")
            if named and (before in opening or (self._figures and len(self.replacements) > 1)):
                return (not self._speaks(now) and self.likeness >= 0.5) or bool(self._figures)
            if not before and self._is_lone(was, now) and not self._speaks(now):
                return True
        return False

    @cached_property
    def difference(self) -> Difference:
        """The old and new words that change a fact; none if the two only differ in wording."""
        if self.is_another_item:
            return ()
        found = [*self._figures, *self._moods(), *self._replaced(), *self._reversed()]
        if found and repeats(self.new, self.old):
            return ()
        return tuple(dict.fromkeys((spelt(was), spelt(now)) for was, now in found))

    @cached_property
    def _figures(self) -> list[tuple[list[Word], list[Word]]]:
        """Each figure whose likest old one, by the words around it, has another value."""
        if self.share < ALIKE and self.likeness < CLOSE:
            return []
        found = []
        old, new = list(_settings(self.old)), list(_settings(self.new))
        for word, around in new:
            fits = [
                (len(around & its) + 1.5 * _equal(word, was), was, its)
                for was, its in old
                if was.role == word.role
            ]
            _, was, its = max(fits, key=lambda fit: fit[0], default=(0, word, around))
            kept = any(_equal(was, w) and len(a & its) >= len(around & its) for w, a in new)
            if _equal(word, was) or kept:
                continue
            both = {side for side, _ in around & its}
            counts = "counts" in both and self.common >= 3 and word.role == "number"
            units = {key for side, key in around | its if side == "counts"}
            if (
                counts
                or (self.likeness >= CLOSE and len(both) >= 1 + (len(units) > 1))
                or (len(both) >= 3 and word.role == "number")
            ):
                found.append(([was], [word]))
        return found

    def _moods(self) -> Iterator[tuple[list[Word], list[Word]]]:
        """A negation, doubt or modal that only one sentence puts on a word that both have."""
        if (len(self.come) > FEW and self.likeness < CLOSE) or self.share < CLOSE:
            return
        old, new = _governing(self.old, self.shared), _governing(self.new, self.shared)
        roles = [[w.role for w in side.words if w.role in MOODS] for side in (self.old, self.new)]
        odd = {role for role in MOODS if roles[0].count(role) != roles[1].count(role)}
        if self.come or len(self.gone) > FEW:
            odd -= {"will", "must"}  # Rewording trades these for "is to" and the like.
        for key in new:
            was, now = ([w for w in side.get(key, []) if w.role in odd] for side in (old, new))
            if {w.role for w in was} != {w.role for w in now}:
                yield was, now

    def _replaced(self) -> Iterator[tuple[list[Word], list[Word]]]:
        for _, was, now in self.replacements:
            if self._is_lone(was, now):
                yield was, now

    def _reversed(self) -> Iterator[tuple[list[Word], list[Word]]]:
        """A function word turned into its opposite, or two parties in each other's place."""
        if self.come or self.gone:
            return
        was, now = _middles(self.old.words, self.new.words)
        a, b = [w.key for w in was], [w.key for w in now]
        if len(a) == len(b) == 1 and was[0].role == now[0].role == "idle":
            unlisted = self.new.language != "en" and max(len(a[0]), len(b[0])) > 3
            if unlisted or {*a, *b} in OPPOSITES:
                yield was, now
        for i in range(1, 4):
            for j in range(1, 4):
                between = a[i:-j]
                if not between or b != a[-j:] + between + a[:i]:
                    continue
                parties = _trimmed(was[:i]) and _trimmed(was[-j:]) and not was[i - 1].ends_clause
                if parties and (between == ["to"] or any(w.role != "idle" for w in was[i:-j])):
                    yield was, now
                    return

    def _is_lone(self, was: list[Word], now: list[Word]) -> bool:
        """Whether a word or two gave way to others, and all the rest stayed."""
        a, b = ({w.key for w in side if w.role in ("term", "name")} for side in (was, now))
        few = FEW + 2 * (_has(was, "name") and _has(now, "name"))
        small = 0 < len(a) <= few and 0 < len(b) <= few and len(self.shared) >= min(len(a), len(b))
        return small and self.gone <= a and self.come <= b and bool(self.shared)

    def _speaks(self, words: list[Word]) -> bool:
        after = self.new.words[self.new.words.index(words[-1]) + 1 :]
        return bool(after) and after[0].role == "said"


def _respelt(new: Wording, old: Wording) -> Wording:
    """`new` with the keys of `old` for words that differ from its own only in spelling."""
    come, gone = new.keys - old.keys, old.keys - new.keys
    if not come or not gone or min(len(come), len(gone)) > 4:
        return new
    was = [w for w in old.words if w.key in gone and w.role not in FIGURES]
    keys = {
        now.key: other.key
        for now in new.words
        if now.key in come and now.role not in FIGURES
        for other in was
        if _misspells(now.token, other.token)
    }
    if not keys:
        return new
    words = [w._replace(key=keys[w.key]) if w.key in keys else w for w in new.words]
    return new._replace(words=words, keys=frozenset(keys.get(key, key) for key in new.keys))


def _misspells(a: str, b: str) -> bool:
    """Opposites differ at the start ("hired", "fired"), and short names anywhere ("Iraq")."""
    if a[0] != b[0] or not (a + b).replace("'", "").isalpha():
        return False
    longest = max(len(a), len(b))
    return sorted(a) == sorted(b) or OSA.distance(a, b) <= (longest >= 5) + (longest >= 10)


def _stretches(sentence: Wording, shared: frozenset[str]) -> list[tuple[Place, list[Word]]]:
    found, before = [], ""
    run: list[Word] = []
    for word in sentence.words:
        if word.key in shared and word.role in CONTENT:
            if run:
                found.append(((before, word.key), run))
            before, run = word.key, []
        else:
            run.append(word)
    return [*found, ((before, ""), run)]


def _settings(sentence: Wording) -> Iterator[tuple[Word, set[tuple[str, str]]]]:
    """Each figure, with the words around it and the thing that it counts."""
    words = sentence.words
    for at, word in enumerate(words):
        if word.role in FIGURES:
            before, after = words[:at][::-1], words[at + 1 :]
            around = {
                ("before", before[0].key if before else ""),
                ("after", after[0].key if after else ""),
                ("about", next((w.key for w in before if w.role in ("term", "name")), "")),
                ("then", next((w.key for w in after if w.role in ("term", "name")), "")),
            }
            if word.unit == "%":
                around.add(("unit", "%"))
            elif word.unit:
                around.add(("unit", "$"))
            elif after and after[0].role == "term" and not word.ends_clause:
                around.add(("counts", after[0].key))
            yield word, around


def _governing(sentence: Wording, shared: frozenset[str]) -> dict[str, list[Word]]:
    """The mood words that bear on each shared word: those before it, or that end its sentence."""
    found: dict[str, list[Word]] = {}
    waiting: list[Word] = []
    last = ""
    for word in sentence.words:
        if word.role in MOODS:
            (found[last] if word.role == "if" and last in shared else waiting).append(word)
        elif word.role in CONTENT:
            last = word.key
            found.setdefault(last, []).extend(waiting)
            waiting = []
    found.setdefault(last, []).extend(waiting)
    return {key: words for key, words in found.items() if key in shared}


def _middles(old: list[Word], new: list[Word]) -> tuple[list[Word], list[Word]]:
    """Both, without the start and the end that they share."""
    for _ in range(2):
        same = sum(takewhile(bool, map(eq, (w.key for w in old), (w.key for w in new))))
        old, new = old[same:][::-1], new[same:][::-1]
    return old, new


def _trimmed(words: list[Word]) -> list[Word]:
    content = [at for at, word in enumerate(words) if word.role in CONTENT]
    return words[content[0] : content[-1] + 1] if content else []


def _has(words: list[Word], role: str) -> bool:
    return any(word.role == role for word in words)


def _equal(a: Word, b: Word) -> bool:
    return a.key == b.key and (a.unit == b.unit or not (a.unit and b.unit))
