"""The ROUGE measures. Each one counts what a summary shares with each reference."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import sumfw

from .profiles import Text, Tokens
from .subsequences import find_union_lcs, find_union_weighted_lcs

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
    """With `combine="best"`, the reference with the highest merit is used."""
    root: float = 1.0
    """Ratios of hits to sizes are raised to the power 1 / root."""


@lru_cache(maxsize=64)
def parse_measure(name: str) -> Callable[[Text, Sequence[Text]], Iterator[Overlap]]:
    """Return the measure that the script prints under this name."""
    if found := re.fullmatch(r"ROUGE-([1-9]\d?)", name):
        return partial(_match_units, partial(_list_ngrams, int(found[1])))
    if found := re.fullmatch(r"ROUGE-S(U?)(\d{1,4}|\*)", name):
        skip = MOST_UNITS if found[2] == "*" else int(found[2])
        return partial(_match_units, partial(_list_skip_bigrams, skip, bool(found[1])))
    if found := re.fullmatch(r"ROUGE-W-([1-4](\.\d+)?)", name):
        return partial(_match_weighted_lcs, float(found[1]))
    if name == "ROUGE-L":
        return _match_lcs
    raise sumfw.UserError(
        f"unknown measure {name!r}; the forms are ROUGE-2, ROUGE-L, ROUGE-W-1.2 (a weight from 1"
        " to under 5), ROUGE-S4, ROUGE-SU4 and ROUGE-SU*"
    )


def _match_units(
    list_units: Callable[[Tokens], Sequence[Hashable]], summary: Text, references: Sequence[Text]
) -> Iterator[Overlap]:
    """Yield ROUGE-N, S or SU, which compare bags of units that cross the ends of sentences."""
    ours = list_units(summary.tokens)
    for reference in references:
        if (theirs := reference.bags.get(list_units)) is None:
            theirs = reference.bags[list_units] = Counter(list_units(reference.tokens))
        hits, size = _count_clipped(ours, theirs), theirs.total()
        yield Overlap(hits, size, len(ours), round(divide(hits, size), 5))


def _list_ngrams(n: int, tokens: Tokens) -> Sequence[Hashable]:
    return tokens if n == 1 else [*zip(*[tokens[i:] for i in range(n)], strict=False)]


def _list_skip_bigrams(skip: int, with_unigrams: bool, tokens: Tokens) -> Sequence[Hashable]:
    """Return the pairs with at most `skip` tokens between them."""
    reach = min(skip + 1, len(tokens))
    if reach * len(tokens) > MOST_UNITS:
        raise sumfw.UserError(
            f"a text of {len(tokens):,} tokens has too many skip-bigrams; use a shorter skip"
        )
    units: list[Hashable] = list(tokens[:-1] if with_unigrams else ())  # The script omits the last.
    for distance in range(1, reach + 1):
        units += zip(tokens, tokens[distance:], strict=False)
    return units


def _match_lcs(summary: Text, references: Sequence[Text]) -> Iterator[Overlap]:
    """Yield ROUGE-L at summary level: each reference sentence against all of the summary's."""
    _check_alignable(summary, *references)
    for reference in references:
        ours, theirs = summary.sentences, reference.sentences
        if not reference.is_consistent:
            allowance = Counter(summary.tokens) & Counter(reference.tokens)
            hits = _count_clipped(find_union_lcs(theirs, ours), allowance)
        elif len(ours) == len(theirs) == 1:  # Then any longest subsequence gives the same count.
            import rapidfuzz.distance

            hits = rapidfuzz.distance.LCSseq.similarity(theirs[0], ours[0])
        else:
            hits = _count_clipped(find_union_lcs(theirs, ours), Counter(summary.tokens))
        size = sum(map(len, theirs))
        yield Overlap(hits, size, len(summary.tokens), divide(hits, size))


def _match_weighted_lcs(w: float, summary: Text, references: Sequence[Text]) -> Iterator[Overlap]:
    """Yield ROUGE-W: as ROUGE-L, but a run of k adjacent words is worth f(k) = k ** w."""
    _check_alignable(summary, *references)
    for reference in references:
        hits = sum(run**w for run in _find_runs(summary, reference, w))
        size = sum(len(sentence) ** w for sentence in reference.sentences)
        # The script applies f to the reference's size twice, so no text scores 1.
        yield Overlap(hits, size**w, len(summary.tokens) ** w, divide(hits, size) ** (1 / w), w)


def _find_runs(summary: Text, reference: Text, weight: float) -> Iterator[int]:
    """Yield the length of each run of hits in the reference."""
    allowance = Counter(summary.tokens) & Counter(reference.tokens)
    for sentence in reference.sentences:
        marks, run = find_union_weighted_lcs(sentence, summary.sentences, weight), 0
        for i in sorted(marks):
            # As in the script, a word that has used up its hits neither extends nor ends a run.
            if allowance[sentence[i]] > 0:
                allowance[sentence[i]] -= 1
                run += 1
                if i + 1 not in marks:
                    yield run
                    run = 0


def divide(part: float, whole: float) -> float:
    """Return `part` / `whole`, or 0 if `whole` is 0."""
    return part / whole if whole else 0.0


def _count_clipped(units: Iterable[Hashable], bag: Mapping[Any, int]) -> int:
    """Return how many of `units` are in `bag`, using each at most as often as the bag has it."""
    left, hits = dict(bag), 0
    for unit in filter(left.get, units):  # `filter` is lazy, so it sees the updates below.
        left[unit] -= 1
        hits += 1
    return hits


def _check_alignable(*texts: Text) -> None:
    if (longest := max(sum(map(len, text.sentences)) for text in texts)) > MOST_ALIGNED_TOKENS:
        raise sumfw.UserError(
            f"a text of {longest:,} tokens is over the limit of {MOST_ALIGNED_TOKENS:,} for ROUGE-L"
            " and ROUGE-W; leave them out of `measures`, or set `max_words`"
        )
