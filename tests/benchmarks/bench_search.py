"""Genetic search beside sumy's LexRank, and its memory on large input."""

import tempfile
from functools import partial
from pathlib import Path

from harness import CORPORA, SUMFW, process, report, seconds
from peers import lexrank_by_sumy

import sumfw


def ten_articles():
    """Text in to summary out, with 1,500 summaries explored."""
    tasks = list(sumfw.read_tasks(CORPORA / "multiling-en.jsonl"))[:5]
    sentences = [[s.text for s in sumfw.Pipeline().analyse(task.documents)] for task in tasks]
    theirs = sum(seconds(partial(lexrank_by_sumy, each, 10), 2) for each in sentences)
    scorers = {
        "the default model": "rankboost",
        "f1": "f1",
        "the paper's model, with f2 to f5": {"name": "rankboost", "model": "paper"},
    }
    for name, scorer in scorers.items():
        for words in (100, 250):
            pipeline = sumfw.Pipeline(selector="genetic", scorer=scorer, words=words)
            ours = sum(seconds(partial(pipeline.run, task), 2) for task in tasks)
            report(
                f"Genetic search for {words} words under {name}: time / sumy's",
                ours / theirs,
                f"{ours / len(tasks):.2f} s a task, against {theirs / len(tasks):.2f} s",
                at_most=2,
            )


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
            name, counts = f"Genetic search under {scorer}", (10_000, len(sentences))
            runs = {count: run(count, *search) for count in (len(sentences) // 10, *counts)}
            for count in counts:
                time, peak = runs[count]
                report(f"{name}, {count:,} sentences: GB", peak, f"{time:.1f} s", at_most=1.5)
            growth = runs[len(sentences)][0] / runs[len(sentences) // 10][0]
            report(f"{name}: time for all the sentences / a tenth", growth, at_most=15)


def main():
    ten_articles()
    large_input()


if __name__ == "__main__":
    main()
