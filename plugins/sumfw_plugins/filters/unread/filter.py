"""The filter: it compares new sentences with the read ones, and then with one another."""

from collections.abc import Sequence
from itertools import permutations

import attrs

import sumfw
from sumfw import Exclusion, Sentence

from .judge import Judge, date_of, predates
from .search import copies, near_groups, read_relatives


@attrs.frozen
class Unread:
    """Exclude repeats of what was read, and mark the sentences that change a read fact.

    Each new sentence is aligned with the read sentences that hold most of its terms. It is a
    repeat if it is one of them again, or in English one of them shortened, reordered or
    attributed with another verb. If it is a near copy in any other way, it is `changed`, and
    stays. Near copies among the new sentences conflict; if they differ, the later date wins.

    >>> summary = sumfw.summarize("The toll rose to 40.", read="The toll rose to 12.")
    >>> summary.sentences[0].was
    'The toll rose to 12.'

    It costs two neighbour searches, and an alignment for each near pair.
    """

    changed: float = sumfw.option(
        0.65, "The share of words that a changed sentence has of the old.", minimum=0.5, maximum=1
    )
    conflict: float = sumfw.option(
        0.75, "The share of words at which two new sentences conflict.", minimum=0.5, maximum=1
    )

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        judge, earlier = Judge(context.language), context.screening.excluded
        new = [s for s in context.new if s not in earlier or earlier[s].soft]
        repeats, changed = self._against_history(new, context.history, judge)
        excluded = {
            s: Exclusion("already read", like, kind="repeat") for s, like in repeats.items()
        }
        place = {sentence: number for number, sentence in enumerate(new)}

        def supersedes(later: Sentence, old: Sentence) -> bool:
            if later in repeats:  # A reprint outdates nothing, but a fact can change back.
                return predates(old, later) and judge.reverses(later, old)
            return later not in earlier and place[old] < place[later] and judge.updates(later, old)

        groups = copies(new)
        conflicts = [group for group in groups if len(group) > 1]
        for a, b in near_groups(groups):
            if (a[0] in repeats and b[0] in repeats) or not judge.rivals(a[0], b[0], self.conflict):
                continue
            if a[0] not in repeats and b[0] not in repeats:
                conflicts.append([*a, *b])
            for old, later in permutations([a, b]):
                if old[0] not in repeats and supersedes(later[-1], old[-1]):
                    excluded |= dict.fromkeys(
                        old, Exclusion("out of date", later[-1], kind="outdated")
                    )
        return sumfw.Screening(excluded, changed, conflicts)

    def _against_history(
        self, new: Sequence[Sentence], history: Sequence[Sentence], judge: Judge
    ) -> tuple[dict[Sentence, Sentence], dict[Sentence, Sentence]]:
        """The repeats and the changes, each with the read sentence that it repeats or changes."""
        repeats, changed = {}, {}
        for sentence, relatives in read_relatives(new, history).items():
            like = max(
                (r for r in relatives if judge.repeats(sentence, r)), key=date_of, default=None
            )
            if like is None:
                was = judge.old_version(sentence, relatives, self.changed)
            else:
                since = (r for r in relatives if predates(like, r) and predates(r, sentence))
                was = next((r for r in since if judge.reverses(sentence, r)), None)
            if was:
                changed[sentence] = was
            elif like:
                repeats[sentence] = like
        return repeats, changed
