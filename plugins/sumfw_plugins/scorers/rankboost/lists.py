"""Make the list of summaries that one task contributes to training."""

from collections.abc import Iterable, Sequence
from itertools import chain, product
from random import Random
from typing import NamedTuple

import attrs
import numpy as np

import sumfw
from sumfw import Context, Pipeline, Scorer, Sentence
from sumfw.toolkit.graph import Floats
from sumfw.toolkit.ranking import CheckedScorer

from .model import compute_ranks, divide_by_best

Summary = tuple[Sentence, ...]

DEFAULT = "coverage"
"""The name of the default selector, and of the scorer that is its objective."""

MIXTURES = 30
RANDOM_MIXTURES = 15
FIRST_GENERATION = 50
FAVOURITES = 3


class Entry(NamedTuple):
    """A summary in a list."""

    summary: Summary
    source: str | None = None
    """The reference that it takes sentences from, and is therefore not graded against."""


@attrs.frozen
class ListMaker:
    pipeline: Pipeline
    context: Context
    features: Sequence[Scorer]
    random: Random

    def mix_like_a_search(self) -> list[Entry]:
        """Return each feature's greedy summary, and mixtures of two, or of one and a random one."""
        greedy = [self._search("greedy", feature) for feature in self.features]
        pairs = [self.random.choices(greedy, k=2) for _ in range(MIXTURES)]
        pairs += [[self.random.choice(greedy), self._draw()] for _ in range(RANDOM_MIXTURES)]
        mixtures = [self._mix(one + other, spare=self._draw()) for one, other in pairs]
        return list({frozenset(each): Entry(each) for each in (*greedy, *mixtures)}.values())

    def mix_as_in_the_paper(self, references: Sequence[str]) -> list[Entry]:
        """Return two references, each feature's greedy summary, two mixtures and a random summary.

        The paper mixes both references into each mixture, which may leave none to grade it by. Here
        a mixture draws on only one, and a task's only reference stays out of its list.
        """
        if not (texts := list(dict.fromkeys(references))):
            raise sumfw.UserError("--lists paper needs `references`")
        people = [
            Entry(self._fill(self.pipeline.analyse([sumfw.Document(text)])), text)
            for text in (texts[:2] if len(texts) > 1 else [])
        ]
        greedy = [self._search("greedy", feature) for feature in self.features]
        found = tuple(chain(*greedy))
        mixtures = [Entry(self._mix(own + found), text) for own, text in people or [Entry(())] * 2]
        return [*people, *map(Entry, greedy), *mixtures, Entry(self._draw())]

    def sample_a_search(self) -> list[Entry]:
        """Return some of the summaries that genetic search meets under the default's objective.

        They are the first generation, and those that each feature ranks highest: once alone, and
        twice more with the objective added at a rising weight. So the list holds what a model would
        choose, whichever features it comes to favour.
        """
        recorder = _Recorder(sumfw.create("scorer", DEFAULT))
        best = self._search("genetic", recorder)
        met = [*recorder.met] or [best]
        raw = compute_features([recorder.scorer, *self.features], self.context, met)
        objective = divide_by_best(raw[:, 0])
        rows = list(range(min(FIRST_GENERATION, len(met))))
        for ranks, weight in product(compute_ranks(raw).T, (0, 1, 4)):
            rows += np.argsort(-ranks - weight * objective, kind="stable")[:FAVOURITES].tolist()
        return [Entry(met[i]) for i in dict.fromkeys(rows)]

    def _search(self, name: str, scorer: Scorer) -> Summary:
        """Return what the selector `name` finds among the candidates of the pipeline's search."""
        own = sumfw.describe("selector", self.pipeline.selector)
        shared = ("candidates", "focus") if own["name"] in ("greedy", "genetic") else ()
        selector = sumfw.create("selector", {"name": name} | {key: own[key] for key in shared})
        budget, ranker = self.pipeline.budget, self.pipeline.ranker
        return tuple(selector.select(self.context, budget, ranker, CheckedScorer(scorer)))

    def _draw(self) -> Summary:
        return self._mix(self.context.eligible)

    def _mix(self, source: Summary, spare: Summary = ()) -> Summary:
        """Return random sentences of `source`, and then of `spare` if room is left."""
        sentences = list(dict.fromkeys(source))
        self.random.shuffle(sentences)
        return self._fill([*sentences, *spare])

    def _fill(self, sentences: Iterable[Sentence]) -> Summary:
        """Return those that fit the budget. `Context.fill` would refuse a reference's."""
        chosen: list[Sentence] = []
        barred: set[Sentence] = set()
        budget = self.pipeline.budget
        room = budget.capacity
        for sentence in sentences:
            if budget.cost(sentence) <= room and sentence not in barred:
                chosen.append(sentence)
                barred |= {sentence, *self.context.rivals(sentence)}
                room -= budget.cost(sentence)
        return tuple(chosen)


@attrs.frozen
class _Recorder:
    """A scorer that passes on another's scores, and records each summary that it is shown."""

    scorer: Scorer
    met: dict[Summary, None] = attrs.field(factory=dict)

    def score(self, context: Context, summaries: Sequence[Sequence[Sentence]]) -> Floats:
        self.met.update(dict.fromkeys(map(tuple, summaries)))
        return CheckedScorer(self.scorer).score(context, summaries)


def compute_features(
    features: Sequence[Scorer], context: Context, summaries: Sequence[Summary]
) -> Floats:
    """Return a row for each summary, with its score under each feature."""
    return np.column_stack([CheckedScorer(each).score(context, summaries) for each in features])
