"""Lists of summaries to learn from."""

from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

import attrs

from sumfw import Budget, Context, Sentence

Summary = tuple[Sentence, ...]

MIXTURES = 30
STRAYS = 15


@attrs.frozen
class Mixer:
    """Makes one task's list, given the summary that greedy search found under each feature."""

    context: Context
    budget: Budget
    random: Random

    def like_a_search(self, greedy: Sequence[Summary]) -> list[Summary]:
        """Those summaries, mixtures of two of them, and mixtures of one with a random summary."""
        pairs = [self.random.choices(greedy, k=2) for _ in range(MIXTURES)]
        pairs += [[self.random.choice(greedy), self._any()] for _ in range(STRAYS)]
        mixtures = [self._mixed(one + other, self._any()) for one, other in pairs]
        return list({frozenset(summary): summary for summary in (*greedy, *mixtures)}.values())

    def as_in_the_paper(
        self, greedy: Sequence[Summary], references: Iterable[Summary]
    ) -> list[Summary]:
        """The references, those summaries, two mixtures of them all, and a random summary."""
        given = [*map(self._fitting, references), *greedy]
        everything = tuple(chain(*given))
        return [*given, self._mixed(everything), self._mixed(everything), self._any()]

    def _any(self) -> Summary:
        return self._mixed(self.context.eligible)

    def _mixed(self, source: Summary, spare: Summary = ()) -> Summary:
        """Random sentences of `source`, and then of `spare` if room is left."""
        sentences = list(dict.fromkeys(source))
        self.random.shuffle(sentences)
        return self._fitting([*sentences, *spare])

    def _fitting(self, sentences: Iterable[Sentence]) -> Summary:
        """Like `Context.fill`, which would refuse a reference's sentences."""
        chosen: list[Sentence] = []
        barred: set[Sentence] = set()
        room = self.budget.limit
        for sentence in sentences:
            if self.budget.cost(sentence) <= room and sentence not in barred:
                chosen.append(sentence)
                barred |= {sentence, *self.context.rivals(sentence)}
                room -= self.budget.cost(sentence)
        return tuple(chosen)
