"""The `facts` metric."""

import attrs

import sumfw


@attrs.frozen
class Facts:
    """How many of a task's new facts a summary tells, and how much of it tells only read ones.

    A task's `facts` maps a sentence to its facts and their weights; a fact that was read weighs 0.
    `told` is the weight of the distinct facts in the summary, over that of all in the task.
    `stale` is the share of the summary's sentences that have facts, all of them read.

    >>> facts = {"It sank.": {"sinking": 0}, "Six died.": {"deaths": 3}, "He quit.": {"exit": 1}}
    >>> Facts().measure("It sank.\\nSix died.", sumfw.Task([], facts=facts))
    {'facts': {'told': 0.75, 'stale': 0.5}}

    A line of the summary must equal a labelled sentence, white space aside. A task with no new
    fact gets no score.
    """

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, dict[str, float]]:
        facts_of = {_normalise_spaces(sentence): facts for sentence, facts in task.facts.items()}
        weights = {name: weight for facts in facts_of.values() for name, weight in facts.items()}
        if not any(weights.values()):
            return {}
        lines = [
            facts_of.get(_normalise_spaces(line), {})
            for line in summary.splitlines()
            if line.strip()
        ]
        told = sum(weights[name] for name in sorted(set().union(*lines)))
        stale = sum(bool(facts) and not any(facts.values()) for facts in lines)
        return {"facts": {"told": told / sum(weights.values()), "stale": stale / (len(lines) or 1)}}


def _normalise_spaces(text: str) -> str:
    return " ".join(text.split())
