"""Find the few pairs of sentences that are worth judging."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from sumfw import Sentence
from sumfw.toolkit.vectors import Sparse, neighbours

from .states import may_follow

NEAREST = 4  # The read sentences that a new one is judged against.
WEAK = 0.3  # Of the read sentences that hold a smaller share of its terms, only the best counts.
RIVALS = 8  # The new sentences that a new one is judged against.
NEAR = 0.5  # The cosine at which two new sentences may tell one fact.


class Search:
    """Each distinct text is searched once, and its latest copy stands for all."""

    def __init__(self, new: Sequence[Sentence], history: Sequence[Sentence]) -> None:
        self.place = dict(zip((*history, *new), count()))
        """The place of each sentence in the order of time."""
        self.copies = defaultdict[str, list[Sentence]](list)
        """The new sentences with each text, in order."""
        for sentence in new:
            self.copies[sentence.text].append(sentence)
        self.read_copy = {sentence.text: sentence for sentence in history}
        """The latest read sentence with each text."""
        self._new = [s for s in new if s is self.copies[s.text][-1]]
        read = [s for s in history if s is self.read_copy[s.text]]
        counts = Sparse.counting([sentence.terms for sentence in (*self._new, *read)])
        terms = counts.holding(np.ones(len(counts.data)))
        self._terms, old = map(terms.take, np.split(np.arange(terms.shape[0]), [len(self._new)]))
        holders = _find_holders(self._terms, old)
        # The search may miss a sentence of common words, so equal tokens are looked up.
        by_tokens = {sentence.tokens: j for j, sentence in enumerate(read)}
        for i, sentence in enumerate(self._new):
            if sentence.tokens in by_tokens:
                holders[i].add(by_tokens[sentence.tokens])
        self.nearest = {
            self._new[i].text: tuple(map(read.__getitem__, sorted(rows)))
            for i, rows in holders.items()
        }
        """For each new text, the read sentences that hold most of its terms, in order of time."""

    def lies_between(self, first: Sentence, read: Sentence, new: Sentence) -> bool:
        """Return whether `read` came after `first`, and was still the last word before `new`."""
        place, last = self.place, self.copies.get(read.text, [read])[-1]
        is_in_order = place[first] < place[read] and place[last] < place[new]
        return is_in_order and may_follow(read, first) and may_follow(new, read)

    def find_near_pairs(self) -> list[tuple[Sentence, Sentence]]:
        """Return the pairs of new sentences whose terms are much alike, the later one second."""
        vectors = self._terms.unit()
        left, right, _, _ = neighbours(vectors, vectors, NEAR, RIVALS)
        rows = {*map(tuple, np.sort([left, right], axis=0).T[left != right].tolist())}
        pairs = ((self._new[i], self._new[j]) for i, j in sorted(rows))
        # Dialogue is full of pairs with one term in common. Only if dated may they be two states.
        return [
            (a, b)
            for a, b in pairs
            if len({*a.terms} & {*b.terms}) > 1 or a.document.predates(b.document)
        ]


def _find_holders(asked: Sparse, read: Sparse) -> defaultdict[int, set[int]]:
    """Return the rows of `read` that hold most of each row's terms, or of those the best lacks."""
    # Among equals prefer the shorter sentence, and then the later.
    rows, (height, width) = read.rows, read.shape
    ranked = read.holding(1 + (1e-2 / np.diff(read.indptr)[rows] + 1e-6 * rows / height))
    left, right, held, _ = neighbours(asked, ranked, 1, NEAREST)
    is_best = np.diff(left, prepend=-1) > 0
    is_strong = held >= WEAK * np.diff(asked.indptr)[left]
    covered = left[is_best & is_strong]
    own, best = asked.take(covered), read.take(right[is_best & is_strong])
    cells, shared = own.rows * width + own.indices, best.rows * width + best.indices
    lacking = own.keep(~np.isin(cells, shared, assume_unique=True, kind="sort"))
    more = neighbours(lacking, ranked, 1, 1)
    left = np.concatenate([left[is_best | is_strong], covered[more.left]])
    right = np.concatenate([right[is_best | is_strong], more.right])
    holders = defaultdict[int, set[int]](set)
    for i, j in zip(left.tolist(), right.tolist(), strict=True):
        holders[i].add(j)
    return holders
