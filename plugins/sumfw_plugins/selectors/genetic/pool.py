"""The sentences that a search may draw on, and the summaries that they can make."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sumfw import Budget, Context, Sentence

Choice = tuple[int, ...]
"""A summary, as rising positions in the pool."""

AMPLE = 3  # The pool is at least this many times as long as the limit, to leave a real choice.


def take_best(context: Context, budget: Budget, ranked: list[Sentence], most: int) -> set[Sentence]:
    """Return the best `most` distinct sentences that may be chosen; more if they are short."""
    eligible, ample = set(context.eligible), AMPLE * budget.capacity
    by_text: dict[str, Sentence] = {}
    counted: set[Sentence] = set()  # A sentence counts once, however many forms it has.
    length, leans = 0, context.screening.leans
    for sentence in ranked:
        if sentence.original not in counted and len(counted) >= most and length >= ample:
            break
        usable = sentence in eligible and budget.cost(sentence) <= budget.capacity
        if usable and by_text.setdefault(sentence.text.casefold(), sentence) is sentence:
            # A sentence that needs another adds no length, as that one may miss the pool.
            if sentence.original not in counted and sentence.original not in leans:
                length += budget.cost(sentence)
            counted.add(sentence.original)
    return set(by_text.values())


class Pool:
    """Sentences in reading order, with their costs and conflicts at hand for a tight loop."""

    def __init__(
        self, context: Context, budget: Budget, ranked: Sequence[Sentence], kept: Sequence[Sentence]
    ) -> None:
        members, leans = set(ranked), context.screening.leans
        self.sentences = [sentence for sentence in context.eligible if sentence in members]
        self.position = position = {sentence: i for i, sentence in enumerate(self.sentences)}
        self.ranked = [position[sentence] for sentence in ranked]
        self.limit = budget.capacity
        self.costs = [budget.cost(sentence) for sentence in self.sentences]
        self.rivals = [{position[r] for r in context.rivals(s) & members} for s in self.sentences]
        forms = defaultdict(set)
        for sentence, i in position.items():
            forms[sentence.original].add(i)
        self.needs = {
            i: forms[leans[s.original]] for s, i in position.items() if s.original in leans
        }
        """For a sentence that can only follow another, the forms of that other sentence."""
        self.kept = {position[sentence] for sentence in kept}
        """The sentences that every summary holds."""
        if sum(self.costs) <= self.limit:  # All fit, so only conflicts need a search.
            self.kept |= {i for i in self.ranked if not self.rivals[i]}

    def fill(self, preferred: Iterable[int]) -> Choice:
        """Return the kept sentences, and each of `preferred` in turn that may join them."""
        chosen = self.kept.copy()
        room = self.limit - sum(map(self.costs.__getitem__, chosen))
        for i in preferred:
            if (
                self.costs[i] <= room
                and i not in chosen
                and self.rivals[i].isdisjoint(chosen)
                and (i not in self.needs or self.needs[i] & chosen)
            ):
                chosen.add(i)
                room -= self.costs[i]
        return tuple(sorted(chosen))

    def list_additions(self, choice: Choice) -> list[int]:
        """Return the sentences that could join `choice`."""
        room = self.limit - sum(map(self.costs.__getitem__, choice))
        barred = set(choice).union(*map(self.rivals.__getitem__, choice))
        barred.update(i for i, needed in self.needs.items() if needed.isdisjoint(choice))
        return [i for i, cost in enumerate(self.costs) if cost <= room and i not in barred]

    def get_sentences(self, choice: Choice) -> tuple[Sentence, ...]:
        return tuple(map(self.sentences.__getitem__, choice))
