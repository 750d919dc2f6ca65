"""What the `embedding` similarity costs beside `tf`, and the memory of its graph."""

import sys
from importlib.util import find_spec

from harness import CORPORA, process, report, seconds

import sumfw

VECTORS = 20_000  # Time is quadratic in it, and memory linear.
GRAPH = f"""
import numpy as np
from sumfw_plugins.similarities.embedding.graph import NeighbourGraph
vectors = np.random.default_rng(0).standard_normal(({VECTORS}, 384), np.float32)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
graph, rows = NeighbourGraph(vectors, vectors[:1]), np.arange(len(vectors))
graph.product(rows)(np.ones(len(rows)))
graph.pairs(rows[::2], rows[1::2], 0)
"""


def task_seconds(similarity):
    """The best of two runs, so that loading the model does not count."""
    task = next(sumfw.read_tasks(CORPORA / "multiling-en.jsonl"))
    pipeline = sumfw.Pipeline(similarity=similarity)
    return seconds(lambda: pipeline.run(task), repeats=2)


def main():
    if not find_spec("sentence_transformers"):
        print('skipped `embedding`: it needs pip install "sumfw[embeddings]"', file=sys.stderr)
        return
    taken, peak = process(sys.executable, "-c", GRAPH)
    report(
        f"`embedding` graph of {VECTORS:,} random vectors: GB", peak, f"{taken:.0f} s", at_most=1.5
    )
    plain, neural = task_seconds("tf"), task_seconds("embedding")
    detail = f"{neural:.2f} s"
    report("Ten articles, `embedding`: time / `tf`'s", neural / plain, detail)


if __name__ == "__main__":
    main()
