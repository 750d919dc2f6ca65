"""The functions of `sumfw.toolkit.recall`, for plugins that keep a long history of their own."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from sumfw import Sentence

RECENT = 1000
"""The last sentences read, which are always recalled."""
NEAREST = 8
"""How many older ones each new sentence recalls,"""
SHARE = 0.4
"""among those that hold this share of its terms."""
WHOLE = 64
"""Or up to this many that hold all of its terms, since it may be any of them cut short."""
TOPIC = 100
"""The latest sentences with each term of the query, which keep a quiet story in view."""

_HASH = np.dtype("<u4")
_COLUMNS = 2**20
_BLOCK = 64  # New sentences searched at a time, which bounds the memory.


def fingerprint(sentence: Sentence) -> bytes:
    """A hash of each of a sentence's terms, the same on every machine."""
    terms = sentence.terms or sentence.tokens
    hashes = {crc32(term.encode(errors="replace")) % _COLUMNS for term in terms}
    return np.array(sorted(hashes), _HASH).tobytes()


def recall(new: Sequence[Sentence], read: Sequence[bytes], query: Sentence | None) -> list[int]:
    """The positions in `read`, in order, of the recent, the near and the topical sentences.

    The search covers all of `read`, so how long ago a sentence was read does not hide it,
    and a copy of a new sentence is always found.
    """
    older = max(len(read) - RECENT, 0)
    found = set(range(older, len(read)))
    if older and new:
        asked, held = _rows([*map(fingerprint, new)]), _rows(read[:older])
        postings, lengths = held.T.tocsr(), np.diff(held.indptr)
        for term in _rows([fingerprint(query)]).indices if query else ():
            found.update(
                postings.indices[slice(*postings.indptr[term : term + 2])][-TOPIC:].tolist()
            )
        for start in range(0, len(new), _BLOCK):
            block = asked[start : start + _BLOCK]
            shared = block @ postings
            for row, terms in enumerate(np.diff(block.indptr)):
                span = slice(*shared.indptr[row : row + 2])
                near = shared.data[span] >= SHARE * terms
                rows, counts = shared.indices[span][near], shared.data[span][near]
                # Among equals prefer the shorter sentence, and then the later.
                nearest = rows[np.lexsort((-rows, lengths[rows], -counts))]
                whole = counts == terms
                found.update(nearest[: np.clip(whole.sum(), NEAREST, WHOLE)].tolist())
                found.update(rows[whole & (lengths[rows] == terms)].tolist())
    return sorted(found)


def _rows(fingerprints: Sequence[bytes]) -> csr_array:
    columns = np.frombuffer(b"".join(fingerprints), _HASH).astype(np.int32)
    starts = np.cumsum([0, *map(len, fingerprints)]) // _HASH.itemsize
    return csr_array(
        (np.ones(len(columns), np.int32), columns, starts), (len(fingerprints), _COLUMNS)
    )
