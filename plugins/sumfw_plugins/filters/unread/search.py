"""Find the few pairs of sentences that are worth judging, and those that matter most."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from sumfw import Sentence
from sumfw.toolkit.vectors import Sparse, neighbours

from .states import may_follow

Copies = list[Sentence]
"""Sentences with one text, in order."""

NEAREST = 4  # The read sentences that a new one is judged against.
WEAK = 0.3  # Of the read sentences that hold a smaller share of its terms, only the best counts.
RIVALS = 8  # The new sentences that a new one is judged against.
NEAR = 0.5  # The cosine at which two new sentences may tell one fact.


class Search:
    """Each distinct text is searched once, and the latest read copy stands for all."""

    def __init__(self, new: Sequence[Sentence], history: Sequence[Sentence]) -> None:
        self._new_copies = new_copies = _group_by_text(new)
        self.copies = list(new_copies.values())
        self._row = {sentence: row for row, group in enumerate(self.copies) for sentence in group}
        latest = {text: group[-1] for text, group in _group_by_text(history).items()}
        self.read_copy = {
            s: latest[text] for text in latest.keys() & new_copies for s in new_copies[text]
        }
        """For each new sentence whose very text was read, the latest read copy."""
        self.place = dict(zip((*history, *new), count()))
        """The place of each sentence in the order of time."""
        asked, self._read = [group[0] for group in self.copies], list(latest.values())
        counts = Sparse.counting([s.terms for s in (*asked, *self._read)])
        terms = counts.holding(np.ones(len(counts.data)))
        own, old = map(terms.take, np.split(np.arange(terms.shape[0]), [len(asked)]))
        self._vectors = own.unit()
        self._nearest: dict[int, set[int]] = defaultdict(set)
        for i, j in _find_holders(own, old) if self._read else ():
            self._nearest[i].add(j)
        # The search may miss a sentence of common words, so equal tokens are looked up.
        by_tokens = {sentence.tokens: j for j, sentence in enumerate(self._read)}
        for i, sentence in enumerate(asked):
            if sentence.tokens in by_tokens:
                self._nearest[i].add(by_tokens[sentence.tokens])

    def find_nearest(self, sentence: Sentence) -> tuple[Sentence, ...]:
        """Return the read sentences that hold most of its terms, in order of time."""
        return tuple(map(self._read.__getitem__, sorted(self._nearest[self._row[sentence]])))

    def lies_between(self, first: Sentence, read: Sentence, new: Sentence) -> bool:
        """Return whether `read` came after `first`, and was still the last word before `new`."""
        copies = self._new_copies.get(read.text, [read])
        place = self.place
        is_in_order = place[first] < place[read] and place[copies[-1]] < place[new]
        return is_in_order and may_follow(read, first) and may_follow(new, read)

    def find_near_pairs(self) -> list[tuple[Copies, Copies]]:
        """Return the pairs of new texts whose terms are much alike, the later one second."""
        left, right, _, _ = neighbours(self._vectors, self._vectors, NEAR, RIVALS)
        other = left != right
        rows = {*map(tuple, np.sort([left[other], right[other]], axis=0).T.tolist())}
        pairs = ((self.copies[i], self.copies[j]) for i, j in sorted(rows))
        return [(a, b) for a, b in pairs if self._may_clash(a[-1], b[-1])]

    def _may_clash(self, a: Sentence, b: Sentence) -> bool:
        """Dialogue is full of pairs with one term in common. Dated, they may be two states."""
        alike = a.document.predates(b.document) or len(set(a.terms).intersection(b.terms)) > 1
        return alike and not (a in self.read_copy and b in self.read_copy)


def _find_holders(asked: Sparse, read: Sparse) -> Iterable[tuple[int, int]]:
    """Pair each row with the read rows that hold most of its terms, or of those the best lacks."""
    # Among equals prefer the shorter sentence, and then the later.
    rows, (height, width) = read.rows, read.shape
    ranked = read.holding(1 + (1e-2 / np.diff(read.indptr)[rows] + 1e-6 * rows / height))
    near = neighbours(asked, ranked, 1, NEAREST)
    is_best = np.diff(near.left, prepend=-1) > 0
    is_strong = near.weight >= WEAK * np.diff(asked.indptr)[near.left]
    covered = near.left[is_best & is_strong]
    own, best = asked.take(covered), read.take(near.right[is_best & is_strong])
    cells, held = own.rows * width + own.indices, best.rows * width + best.indices
    lacking = own.keep(~np.isin(cells, held, assume_unique=True, kind="sort"))
    more = neighbours(lacking, ranked, 1, 1)
    left = np.concatenate([near.left[is_best | is_strong], covered[more.left]])
    right = np.concatenate([near.right[is_best | is_strong], more.right])
    return zip(left.tolist(), right.tolist(), strict=True)


def _group_by_text(sentences: Iterable[Sentence]) -> dict[str, Copies]:
    """Return the copies of each text, in the order of their last."""
    groups: dict[str, Copies] = {}
    for sentence in sentences:
        text = sentence.text
        groups[text] = group = groups.pop(text, [])
        group.append(sentence)
    return groups
