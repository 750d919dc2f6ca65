"""The longest run of terms that each sentence shares with any of a set of others."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

Terms = tuple[str, ...]


def longest_shared_runs(new: Sequence[Terms], read: Sequence[Terms]) -> NDArray[np.intp]:
    """Grow all runs a term at a time, and keep those that both sides still hold."""
    sentences = [*new, *read]
    flat = list(chain.from_iterable(sentences))
    number = dict(zip(dict.fromkeys(flat), count()))
    terms = np.fromiter(map(number.__getitem__, flat), np.int64, len(flat))
    lengths = np.array([len(sentence) for sentence in sentences], np.intp)
    owner, ends = np.repeat(np.arange(len(sentences)), lengths), np.cumsum(lengths)

    longest = np.zeros(len(sentences), np.intp)
    last = np.arange(len(flat))  # The position of each run's last term.
    run = np.zeros(len(flat), np.int64)  # Equal runs have equal numbers.
    length = 0
    while len(last):
        length += 1
        run = np.unique(run * len(number) + terms[last], return_inverse=True)[1]
        is_new = owner[last] < len(new)
        shared = (np.bincount(run, is_new) * np.bincount(run, ~is_new))[run] > 0
        longest[owner[last[shared]]] = length
        grows = shared & (last + 1 < ends[owner[last]])
        last, run = last[grows] + 1, run[grows]
    return longest[: len(new)]
