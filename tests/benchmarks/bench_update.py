"""The default on update tasks of a newswire's size, beside the last release, sumy and lede.

It installs that from this repository, unless it is given the Python of such an installation.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import peers
from harness import CORPORA, report, seconds

import sumfw
from sumfw.toolkit.vectors import Sparse

RELEASE = "2f84072"
READ, NEW = 20, 8
TASKS, ROUNDS = 24, 4
LONGEST = 700  # Words. Longer articles are interviews.

# It runs the task whose number it is sent, and answers with the time.
WORKER = """
import logging, sys, time, sumfw
logging.disable()
pipeline, tasks = sumfw.Pipeline(), list(sumfw.read_tasks(sys.argv[1]))
for line in sys.stdin:
    started = time.process_time()
    pipeline.run(tasks[int(line)])
    print(time.process_time() - started, flush=True)
"""


def long_updates():
    """The Wikinews articles nearest to a seed, by date, each two joined to make a long one."""
    pipeline, everything = sumfw.Pipeline(), sumfw.read(*sorted(CORPORA.glob("wikinews-*.csv")))
    articles = [each for each in everything if len(each.text.split()) <= LONGEST]
    terms = [[term for s in pipeline.analyse([each]) for term in s.terms] for each in articles]
    vectors = Sparse.counting(terms).unit().to_scipy()
    for number, seed in enumerate(range(0, len(articles), len(articles) // TASKS)[:TASKS]):
        nearest = (-(vectors @ vectors[[seed]].toarray()[0])).argsort()[: 2 * (READ + NEW)]
        story = sorted((articles[i] for i in nearest), key=lambda article: article.date)
        long = [
            {"text": f"{a.text}\n\n{b.text}", "title": a.title, "date": str(b.date)}
            for a, b in zip(story[::2], story[1::2], strict=True)
        ]
        query = articles[seed].title if number % 2 else None
        yield {"history": long[:READ], "documents": long[READ:], "query": query}


def installed(folder):
    repository = Path(__file__).resolve().parents[2].as_uri()
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    python = folder / "bin" / "python"
    command = [python, "-m", "pip", "install", "--quiet", f"git+{repository}@{RELEASE}"]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return python


def in_turns(pythons, path):
    """Each version's mean time a task. No task follows itself, so no sentence is in a cache."""
    count, pipe = len(path.read_bytes().splitlines()), subprocess.PIPE
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                subprocess.Popen([python, "-c", WORKER, path], stdin=pipe, stdout=pipe, text=True)
            )
            for python in pythons
        ]
        best = [[float("inf")] * count for _ in workers]
        for number in [*range(count)] * ROUNDS:
            for worker, times in zip(workers, best, strict=True):
                print(number, file=worker.stdin, flush=True)
                times[number] = min(times[number], float(worker.stdout.readline()))
    return [sum(times) / count for times in best]


def beside_peers(path):
    pipeline, ours, sumy, lede = sumfw.Pipeline(), 0, 0, 0
    for task in (task for task in sumfw.read_tasks(path) if not task.query):
        sentences = [sentence.text for sentence in pipeline.analyse(task.documents)]
        ours += seconds(partial(pipeline.run, task), 1)
        sumy += seconds(partial(peers.lexrank_by_sumy, sentences, 5), 1)
        lede += seconds(partial(peers.summary_by_lede, [d.text for d in task.documents], 100), 1)
    report("Long updates: speed / sumy's, which reads no history", sumy / ours)
    report("Long updates: speed / lede's, likewise", lede / ours)


def main():
    with tempfile.TemporaryDirectory() as folder:
        old = sys.argv[1] if sys.argv[1:] else installed(Path(folder, "old"))
        long = Path(folder, "long.jsonl")
        long.write_text("\n".join(map(json.dumps, long_updates())))
        for name, path in {"Long": long, "Short": CORPORA / "multiling-en-update.jsonl"}.items():
            ours, theirs = in_turns([sys.executable, old], path)
            report(f"{name} updates: speed / the release's", theirs / ours, f"{ours * 1e3:.0f} ms")
        beside_peers(long)


if __name__ == "__main__":
    main()
