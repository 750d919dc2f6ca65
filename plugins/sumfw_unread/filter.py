"""The filter: it finds each new sentence's nearest relatives, and judges them."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import permutations

import attrs
import numpy as np

import sumfw
from sumfw import Exclusion, Sentence
from sumfw.toolkit.vectors import entry_rows, neighbours, term_counts, unit_rows

from .alignment import adds_nothing, is_clauses_of
from .likeness import is_small_edit, kinship, same_subject, share
from .wording import Wording, wording

NEAREST = 6
HOLDERS = 64  # More are aligned if they hold every term, since each may make a repeat.


@attrs.frozen
class Unread:
    """Exclude repeats of what was read, and mark the sentences that change a read fact.

    Each new sentence is aligned with the read sentences that hold most of its terms. It is a
    repeat if it is one of them again, or in English one of them shortened, reordered or
    attributed with another verb. If it is a near copy in any other way, it is `changed`, and
    stays. Near copies among the new sentences conflict; if they differ, the later date wins.

    >>> summary = sumfw.summarize("The toll rose to 40.", read="The toll rose to 12.")
    >>> summary.sentences[0].was
    'The toll rose to 12.'

    It costs two neighbour searches, and an alignment for each near pair.
    """

    changed: float = sumfw.option(
        0.65, "The share of words that a changed sentence has of the old.", minimum=0.5, maximum=1
    )
    conflict: float = sumfw.option(
        0.75, "The share of words at which two new sentences conflict.", minimum=0.5, maximum=1
    )

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        said = cache(lambda text: wording(text, context.language))
        earlier = context.screening.excluded
        new = [s for s in context.new if s not in earlier or earlier[s].soft]
        excluded, changed = {}, {}
        for sentence, relatives in _read_relatives(new, context.history).items():
            words = said(sentence.text)
            repeated = (r for r in relatives if adds_nothing(words, said(r.text), context.language))
            if like := next(repeated, None):
                excluded[sentence] = Exclusion("already read", like)
            elif was := self._old_version(sentence, relatives, said):
                changed[sentence] = was

        groups = _copies([s for s in new if s not in excluded])
        conflicts = [group for group in groups if len(group) > 1]
        for a, b in _near_groups(groups):
            if share(said(a[0].text), said(b[0].text)) >= self.conflict:
                conflicts.append([*a, *b])
                for old, later in permutations([a, b]):
                    if _supersedes(later[-1], old[-1], context, said):
                        excluded |= dict.fromkeys(old, Exclusion("out of date", later[-1]))
        return sumfw.Screening(excluded, changed, conflicts)

    def _old_version(
        self, sentence: Sentence, relatives: Sequence[Sentence], said: Callable[[str], Wording]
    ) -> Sentence | None:
        """The latest of the read sentences that are nearly as close as the closest."""
        words = said(sentence.text)
        close = {}
        for old in relatives:
            if is_small_edit(sentence.stems, old.stems):
                close[old] = max(self.changed, kinship(words, said(old.text)))
            elif same_subject(sentence.terms, old.terms):
                close[old] = kinship(words, said(old.text))
        least = max(self.changed, max(close.values(), default=0) - 0.05)
        versions = [old for old in close if close[old] >= least]
        if any(is_clauses_of(words, said(r.text)) for r in versions):
            return None  # Only cut short, in a way that we cannot judge: neither old nor changed.
        if all(_predates(sentence, r) for r in versions):
            return None  # An old report that came late changes nothing.
        return max(versions, key=lambda r: r.document.date or datetime.date.min, default=None)


def _predates(a: Sentence, b: Sentence) -> bool:
    return bool(a.document.date and b.document.date and a.document.date < b.document.date)


def _supersedes(
    later: Sentence, old: Sentence, context: sumfw.Context, said: Callable[[str], Wording]
) -> bool:
    if not _predates(old, later) or later in context.screening.excluded:
        return False
    a, b = said(old.text), said(later.text)
    return not (adds_nothing(a, b, context.language) or adds_nothing(b, a, context.language))


def _read_relatives(
    new: Sequence[Sentence], history: Sequence[Sentence]
) -> dict[Sentence, list[Sentence]]:
    """For each new sentence, the read ones with the same tokens, or with most of its terms."""
    relatives: dict[Sentence, list[Sentence]] = defaultdict(list)
    if not new or not history:
        return relatives
    read = list({s.text: s for s in reversed(history)}.values())[::-1]
    same = {group[0].tokens: group for group in _copies(read)}
    for sentence in new:
        if sentence.tokens in same:
            relatives[sentence] += same[sentence.tokens]

    terms = term_counts([s.terms for s in (*new, *read)]).sign()
    asked, held = terms[: len(new)], terms[len(new) :]
    asked.data /= np.diff(asked.indptr)[entry_rows(asked)]
    # Among equals prefer the shorter sentence, and then the later.
    rows = entry_rows(held)
    held.data += 1e-2 / np.diff(held.indptr)[rows] + 1e-6 * rows / len(read)
    left, right, held_share, _ = neighbours(asked, held, 0.4, HOLDERS)
    wanted = (np.arange(len(left)) - np.searchsorted(left, left) < NEAREST) | (held_share >= 1)
    for i, j in zip(left[wanted].tolist(), right[wanted].tolist(), strict=True):
        relatives[new[i]].append(read[j])
    return relatives


def _copies(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    groups = defaultdict(list)
    for sentence in sentences:
        groups[sentence.tokens].append(sentence)
    return list(groups.values())


def _near_groups(
    groups: Sequence[list[Sentence]],
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    vectors = unit_rows(term_counts([group[0].terms for group in groups]))
    pairs = neighbours(vectors, vectors, 0.6, 2 * NEAREST)
    found = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    for i, j in sorted({(min(pair), max(pair)) for pair in found if pair[0] != pair[1]}):
        yield groups[i], groups[j]
