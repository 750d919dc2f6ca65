"""The memory of the embedding graph, on as many vectors as the stories have sentences."""

import sys

import harness

BUILD = """
import numpy as np
from sumfw_embedding.graph import NeighbourGraph
vectors = np.random.default_rng(0).standard_normal((58_000, 384), np.float32)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
graph, rows = NeighbourGraph.of(vectors, vectors[:1]), np.arange(len(vectors))
graph.product(rows)(np.ones(len(rows)))
graph.pairs(rows[::2], rows[1::2], 0)
"""


def main():
    seconds, peak = harness.process(sys.executable, "-c", BUILD)
    name = "Embedding graph of 58,000 random vectors, GB"
    harness.report(name, peak, f"{seconds:.0f} s, without the model", at_most=1.5)


if __name__ == "__main__":
    main()
