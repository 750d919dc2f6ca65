"""The paper's features, f1 to f5."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from operator import mul

import attrs

import sumfw
from sumfw import Context, Sentence

from .walks import Match, Slice, Summary, Walker

WALKS = (2, 3), (4, 5, 6), (7, 8, 9, 10), (11, 12, 13, 14, 15)
LONGEST_WALK = 100


def _slice_option(default: Slice) -> Slice:
    return sumfw.option(default, "The steps i whose matrices A(i) are summed.")


@attrs.frozen(kw_only=True)
class F1:
    """How well a summary's term frequencies match those of the text.

    A text is a walk between terms that stand side by side. A(1) holds the term frequencies,
    A(i) is where they are i - 1 steps later, and F is the sum of A(i) over a `slice`. The score
    is <F_summary, F_text>, which rewards repetition. To curb that, `sqrt` takes the square root
    of the summary's A(1), and `normalize` divides the score by |F_summary|.

    >>> news = "Rain fell. The dam held. Crews say that the old dam held."
    >>> sumfw.summarize(news, selector="greedy", scorer=F1(), sentences=1).text
    'Crews say that the old dam held.'

    The slice {1} costs one pass over a summary. Any other costs, for each step, the summary's
    length times its distinct terms (3,000 at most), and the text's length once for each term
    that summaries use.

    The formulas are a reconstruction, which has every property that the paper states. The
    constant divisor |F_text| is left out, as it changes no ranking.

    From section IV of the paper on ranking summaries.
    """

    slice: tuple[int, ...] = _slice_option((1,))
    normalize: bool = sumfw.option(False, "Divide by |F_summary|, so that repeats do not pay.")
    sqrt: bool = sumfw.option(False, "Take the square root of the summary's term counts.")

    def __attrs_post_init__(self) -> None:
        if not self.slice or not all(1 <= step <= LONGEST_WALK for step in self.slice):
            raise sumfw.UserError(
                f"slice must list steps from 1 to {LONGEST_WALK}, not {list(self.slice)}"
            )

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> list[float]:
        slice, text, sqrt = tuple(sorted(set(self.slice))), context.new, self.sqrt
        if slice == (1,):
            match = context.cached((F1, sqrt, text), lambda: _make_count_matcher(text, sqrt))
            found = [match(tuple(summary)) for summary in summaries]
        else:
            slices = WALKS if slice in WALKS else (slice,)
            walker = context.cached((F1, slices, sqrt, text), lambda: Walker(text, slices, sqrt))
            found = walker.match([*map(tuple, summaries)], slice)
        return [product / (length or 1) if self.normalize else product for product, length in found]


def _make_count_matcher(text: Iterable[Sentence], sqrt: bool) -> Callable[[Summary], Match]:
    """Return the matcher for the slice {1}, where F is diagonal and so needs no matrix."""
    frequency = Counter(chain.from_iterable(sentence.terms for sentence in text))

    @cache
    def match(summary: Summary) -> Match:
        counts = Counter(chain.from_iterable(sentence.terms for sentence in summary))
        own = list(map(math.sqrt if sqrt else float, counts.values()))
        return math.fsum(map(mul, own, map(frequency.__getitem__, counts))), math.hypot(*own)

    return match


@attrs.frozen(kw_only=True)
class F2(F1):
    """How well a summary's terms one or two steps apart match those of the text.

    It is `f1` with the slice {2, 3}.
    """

    slice: tuple[int, ...] = _slice_option(WALKS[0])


@attrs.frozen(kw_only=True)
class F3(F1):
    """How well a summary's terms three to five steps apart match those of the text.

    It is `f1` with the slice {4, 5, 6}.
    """

    slice: tuple[int, ...] = _slice_option(WALKS[1])


@attrs.frozen(kw_only=True)
class F4(F1):
    """How well a summary's terms six to nine steps apart match those of the text.

    It is `f1` with the slice {7, ..., 10}.
    """

    slice: tuple[int, ...] = _slice_option(WALKS[2])


@attrs.frozen(kw_only=True)
class F5(F1):
    """How well a summary's terms ten to fourteen steps apart match those of the text.

    It is `f1` with the slice {11, ..., 15}.
    """

    slice: tuple[int, ...] = _slice_option(WALKS[3])
