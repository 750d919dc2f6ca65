"""The benchmark that chooses the default: `make quality` prints it, and fails if a figure fell.

It needs ../shared/bench. `--record` makes today's figures the ones to keep.
"""

import argparse
import json
import logging
import sys
from pathlib import Path

from bench_digest import mornings
from harness import CORPORA

import sumfw

BENCH = CORPORA.with_name("bench")
RECORDED = Path(__file__).with_name("quality.json")
SYSTEMS = {
    "default": "default",
    "`marginrank` with `updatesum`": {"ranker": "marginrank", "selector": "updatesum"},
    "`lead`": "lead",
}
LOWER_IS_BETTER = ("retold: retold", "stream: stale", "VitaminC: flips held back")


class Origins:
    """A metric: the words from documents that retell and from those that add, over the limit."""

    def measure(self, summary, task):
        texts = {each.id: " ".join(each.text.split()) for each in task.documents}
        words = {"old": 0, "new": 0}
        for line in summary.splitlines():
            source = next(id for id, text in texts.items() if line in text)
            words[source[:3]] += len(line.split()) / task.words
        return {"origin": words}


def means(path, configs, metric, **settings):
    found = sumfw.evaluate(path, configs, metrics=[metric], baselines=False, jobs=-1, **settings)
    return [system["means"] for system in found.to_dict()["systems"]]


def rouge_2(path, configs):
    found = means(path, configs, {"name": "rouge", "measures": ["ROUGE-2"]})
    return [each["ROUGE-2"]["recall"] for each in found]


def summaries(configs):
    """Each row of the table, with a figure for each config."""
    origins = [each["origin"] for each in means(BENCH / "retold.jsonl", configs, Origins())]
    streams = means(BENCH / "stream.jsonl", configs, "facts", preprocessor="lines")
    return {
        "updates: ROUGE-2": rouge_2(BENCH / "updates.jsonl", configs),
        "retold: retold": [each["old"] / (each["old"] + each["new"]) for each in origins],
        "retold: fill": [each["new"] for each in origins],
        "stream: told": [each["facts"]["told"] for each in streams],
        "stream: stale": [each["facts"]["stale"] for each in streams],
        **{
            f"{corpus}: ROUGE-2": rouge_2(CORPORA / f"{corpus}.jsonl", configs)
            for corpus in ("multiling-en", "multiling-en-update", "squality-query")
        },
    }


def verdicts(path):
    """For each pair: whether it is a change, and the kind of its verdict."""
    pipeline = sumfw.Pipeline(preprocessor="lines", filters=["unread"])
    for pair in map(json.loads, path.read_bytes().splitlines()):
        new, read = (pipeline.analyse([sumfw.Document(pair[key])]) for key in ("new", "read"))
        yield (
            pair["label"] == "changed",
            pipeline.context(new, read).screening.verdicts[new[0]].kind,
        )


def share(values):
    values = list(values)
    return sum(values) / len(values)


def changes():
    pairs = list(verdicts(BENCH / "changes.jsonl"))
    flips = [kind for is_change, kind in verdicts(CORPORA / "pairs-vitaminc.jsonl") if is_change]
    true = [kind for is_change, kind in pairs if is_change]
    return {
        "changes: marks true": share(is_change for is_change, kind in pairs if kind == "changed"),
        "changes: marked": share(kind == "changed" for kind in true),
        "changes: not held back": share(kind in ("changed", "new") for kind in true),
        "VitaminC: flips held back": share(kind in ("retold", "repeat") for kind in flips),
    }


def falls(table, recorded):
    """The figures that are worse than recorded by more than the benchmark's noise."""
    for row, figures in recorded.items():
        noise = 0.005 if "ROUGE" in row else 0.03
        sign = -1 if row in LOWER_IS_BETTER else 1
        for system, now, then in zip(SYSTEMS, table[row], figures, strict=False):
            if sign * (then - now) > noise:
                yield f"{row} of {system} is {now:.3f}, and was {then:.3f}"


def printed(table):
    def cell(row, figure):
        return f"{figure:.{3 if 'ROUGE' in row else 2}f}".removeprefix("0")

    yield f"| | {' | '.join(SYSTEMS)} |\n|---|{'---:|' * len(SYSTEMS)}"
    for row, figures in table.items():
        cells = [cell(row, figure) for figure in figures] + [""] * (len(SYSTEMS) - len(figures))
        yield f"| {row} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    record = parser.parse_args().record
    if not BENCH.is_dir():
        return print("The benchmark is skipped: ../shared/bench is not here.")
    logging.disable()
    alone = {**changes(), "mornings: B-cubed F1": mornings()}
    table = summaries([*SYSTEMS.values()]) | {row: [figure] for row, figure in alone.items()}
    print(*printed(table), sep="\n")
    if record:
        rows = (f' "{row}": {[round(float(each), 4) for each in table[row]]}' for row in table)
        RECORDED.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    return "\n".join(falls(table, json.loads(RECORDED.read_bytes()))) or None


if __name__ == "__main__":
    sys.exit(main())
