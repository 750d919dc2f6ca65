"""The `embedding` similarity."""

from collections.abc import Sequence

import attrs

import sumfw

from .encoder import load
from .graph import NeighbourGraph


@attrs.frozen
class Embedding:
    """The cosine of sentence-transformers embeddings, which sees through paraphrase.

    A negative cosine counts as 0. The cosines within one story run higher than those of term
    counts: a threshold of 0.6 here passes about as many pairs as 0.3 there.

    The model is loaded once a process, and downloaded only if it is missing. Encoding is most of
    the cost. Past 2,000 sentences each keeps only its nearest neighbours, so memory is linear;
    finding them is quadratic.

    From Reimers and Gurevych, Sentence-BERT, 2019.
    """

    model: str = sumfw.option(
        "sentence-transformers/all-MiniLM-L6-v2", "A model's name on Hugging Face, or its folder."
    )

    def build(
        self, sentences: Sequence[sumfw.Sentence], query: sumfw.Sentence | None
    ) -> NeighbourGraph:
        encoder = load(self.model)
        return NeighbourGraph.of(
            encoder.encode(sentences), encoder.encode([query] if query else [])
        )
