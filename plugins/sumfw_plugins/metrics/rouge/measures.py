"""The ROUGE measures. Each one counts what a summary shares with each reference."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

import sumfw

from .profiles import Text, Tokens
from .subsequences import union_lcs, union_weighted_lcs

MOST_ALIGNED_TOKENS = 10_000
"""The longest text for ROUGE-L and ROUGE-W, whose cost is the product of two lengths."""
MOST_UNITS = 5_000_000
"""The most skip-bigrams in one text."""


class Overlap(NamedTuple):
    """A summary against one reference."""

    hits: float
    reference_size: float
    summary_size: float
    merit: float
    """What decides which reference is the best."""
    root: float = 1.0
    """Ratios of hits to sizes are raised to the power 1 / root."""


@attrs.frozen
class Grams:
    """ROUGE-N, ROUGE-S and ROUGE-SU: bags of units, which cross the ends of sentences."""

    n: int = 2
    skip: int | None = 0
    """The most tokens between the two of a pair; None for any number."""
    unigrams: bool = False

    def overlaps(self, summary: Text, references: Sequence[Text]) -> Iterator[Overlap]:
        ours, our_size = self.bag(summary.tokens)
        for reference in references:
            theirs, size = _remembered_bag(self, reference.tokens)
            hits = sum([min(ours[unit], theirs[unit]) for unit in ours.keys() & theirs.keys()])
            yield Overlap(hits, size, our_size, round(ratio(hits, size), 5))

    def bag(self, tokens: Tokens) -> tuple[Counter[Hashable], int]:
        """The units of a text, and their number."""
        # The script leaves the last token out of SU's unigrams.
        bag: Counter[Hashable] = Counter(tokens[:-1] if self.unigrams else ())
        reach = len(tokens) if self.skip is None else min(self.skip + 1, len(tokens))
        if reach * len(tokens) > MOST_UNITS:
            raise sumfw.UserError(
                f"a text of {len(tokens):,} tokens has too many skip-bigrams; use a shorter skip"
            )
        for step in range(1, reach + 1):
            bag.update(zip(*(tokens[i * step :] for i in range(self.n)), strict=False))
        return bag, bag.total()


_remembered_bag = lru_cache(maxsize=128)(Grams.bag)


@attrs.frozen
class Lcs:
    """ROUGE-L at summary level: each reference sentence against all of the summary's."""

    def overlaps(self, summary: Text, references: Sequence[Text]) -> Iterator[Overlap]:
        _check_alignable(summary, *references)
        for reference in references:
            marked = Counter(union_lcs(reference.sentences, summary.sentences))
            hits = (marked & _allowance(summary, reference)).total()
            size = sum(map(len, reference.sentences))
            yield Overlap(hits, size, len(summary.tokens), ratio(hits, size))


@attrs.frozen
class WeightedLcs:
    """ROUGE-W: as ROUGE-L, but a run of k adjacent words is worth f(k) = k ** weight."""

    weight: float

    def overlaps(self, summary: Text, references: Sequence[Text]) -> Iterator[Overlap]:
        _check_alignable(summary, *references)
        w = self.weight
        for reference in references:
            hits = sum(run**w for run in self._runs(summary, reference))
            size = sum(len(sentence) ** w for sentence in reference.sentences)
            # The script applies f to the reference's size twice, so no text scores 1.
            yield Overlap(hits, size**w, len(summary.tokens) ** w, ratio(hits, size) ** (1 / w), w)

    def _runs(self, summary: Text, reference: Text) -> Iterator[int]:
        allowance = _allowance(summary, reference)
        for sentence in reference.sentences:
            marks, run = union_weighted_lcs(sentence, summary.sentences, self.weight), 0
            for i, token in enumerate(sentence):
                # As in the script, a word past its allowance neither extends nor ends a run.
                if marks >> i & 1 and allowance[token] > 0:
                    allowance[token] -= 1
                    run += 1
                    if not marks >> i + 1 & 1:
                        yield run
                        run = 0


@lru_cache(maxsize=64)
def measure_named(name: str) -> Grams | Lcs | WeightedLcs:
    """The measure that the script prints under this name."""
    if found := re.fullmatch(r"ROUGE-([1-9]\d?)", name):
        return Grams(n=int(found[1]))
    if found := re.fullmatch(r"ROUGE-S(U?)(\d{1,4}|\*)", name):
        return Grams(skip=None if found[2] == "*" else int(found[2]), unigrams=bool(found[1]))
    if found := re.fullmatch(r"ROUGE-W-([1-4](\.\d+)?)", name):
        return WeightedLcs(float(found[1]))
    if name == "ROUGE-L":
        return Lcs()
    raise sumfw.UserError(
        f"unknown measure {name!r}; the forms are ROUGE-2, ROUGE-L, ROUGE-W-1.2 (a weight from 1"
        " to under 5), ROUGE-S4, ROUGE-SU4 and ROUGE-SU*"
    )


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _allowance(summary: Text, reference: Text) -> Counter[str]:
    """How many times each word may be a hit."""
    return Counter(summary.tokens) & Counter(reference.tokens)


def _check_alignable(*texts: Text) -> None:
    if (longest := max(sum(map(len, text.sentences)) for text in texts)) > MOST_ALIGNED_TOKENS:
        raise sumfw.UserError(
            f"a text of {longest:,} tokens is over the limit of {MOST_ALIGNED_TOKENS:,} for ROUGE-L"
            " and ROUGE-W; leave them out of `measures`, or set `max_words`"
        )
