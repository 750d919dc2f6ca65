"""Find the few pairs of sentences that are worth aligning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from sumfw import Sentence
from sumfw.toolkit.vectors import entry_rows, neighbours, term_counts, unit_rows

NEAREST = 6
HOLDERS = 64  # More are aligned if they hold every term, since each may make a repeat.


def read_relatives(
    new: Sequence[Sentence], history: Sequence[Sentence]
) -> dict[Sentence, list[Sentence]]:
    """For each new sentence, the read ones with the same tokens, or with most of its terms."""
    relatives: dict[Sentence, list[Sentence]] = defaultdict(list)
    if not new or not history:
        return relatives
    read = list({s.text: s for s in reversed(history)}.values())[::-1]
    same = {group[0].tokens: group for group in copies(read)}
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


def copies(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """The sentences, grouped by their tokens."""
    groups = defaultdict(list)
    for sentence in sentences:
        groups[sentence.tokens].append(sentence)
    return list(groups.values())


def near_groups(
    groups: Sequence[list[Sentence]],
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """The pairs of groups whose terms are much alike."""
    vectors = unit_rows(term_counts([group[0].terms for group in groups]))
    pairs = neighbours(vectors, vectors, 0.6, 2 * NEAREST)
    found = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    for i, j in sorted({(min(pair), max(pair)) for pair in found if pair[0] != pair[1]}):
        yield groups[i], groups[j]
