"""Genetic search beside sumy's LexRank, and its memory on large input."""

import tempfile
from functools import partial
from pathlib import Path

from harness import CORPORA, SUMFW, check, process, report, seconds
from peers import lexrank_by_sumy

import sumfw


def ten_articles():
    """Text in to summary out, with 1,500 summaries explored."""
    tasks = list(sumfw.read_tasks(CORPORA / "multiling-en.jsonl"))[:5]
    sentences = [[s.text for s in sumfw.Pipeline().analyse(task.documents)] for task in tasks]
    theirs = sum(seconds(partial(lexrank_by_sumy, each, 10), 2) for each in sentences)
    scorers = {
        "`rankboost`": "rankboost",
        "`f1`": "f1",
        "model `paper`": {"name": "rankboost", "model": "paper"},
    }
    for name, scorer in scorers.items():
        ratios = {}
        for words in (100, 250):
            pipeline = sumfw.Pipeline(selector="genetic", scorer=scorer, words=words)
            ratios[words] = sum(seconds(partial(pipeline.run, task), 2) for task in tasks) / theirs
        detail = f"{ratios[250]:.2g} at 250 words"
        report(f"`genetic`, {name}: time / sumy's", ratios[100], detail, at_most=2)
        check(f"`genetic`, {name}, 250 words", ratios[250], at_most=2)


def large_input():
    documents = sumfw.read(CORPORA / "stories.jsonl")
    sentences = [sentence.text for sentence in sumfw.Pipeline().analyse(documents)]
    with tempfile.TemporaryDirectory() as folder:

        def run(count, *flags):
            path = Path(folder, "text.txt")
            path.write_text("\n".join(sentences[:count]), "utf-8")
            return process(SUMFW, "run", path, "--preprocessor", "lines", *flags)

        for scorer in ("rankboost", "f5"):
            search = "--selector", "genetic", "--scorer", scorer
            (small, _), (large, peak) = (run(len(sentences) // n, *search) for n in (10, 1))
            name = f"`genetic`, `{scorer}`, whole processes"
            report(f"Growth, {name}", large / small, f"{peak:.2f} GB", at_most=15)
            check(f"GB of {name}", peak, at_most=1.5)


def main():
    ten_articles()
    large_input()


if __name__ == "__main__":
    main()
