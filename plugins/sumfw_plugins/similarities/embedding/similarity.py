"""The `embedding` similarity."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import attrs
import numpy as np

import sumfw
from sumfw.toolkit.graph import DenseGraph
from sumfw.toolkit.models import load_model

from .graph import NeighbourGraph, Vectors

_BATCH = 2048  # The texts to encode at a time, which bounds the library's memory.


@attrs.frozen
class Embedding:
    """The cosine of sentence-transformers embeddings, which recognises paraphrases.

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
    ) -> sumfw.Graph:
        encoder = load(self.model)
        if not sentences:
            return DenseGraph([], [])
        return NeighbourGraph(encoder.encode(sentences), encoder.encode([query] if query else []))


class Encoder:
    def __init__(self, model: Any) -> None:
        # In single precision a vector's last digits depend on its batch and the number of threads.
        self.model = model.double() if model.device.type == "cpu" else model
        self._known: WeakKeyDictionary[sumfw.Sentence, Vectors] = WeakKeyDictionary()
        """Each vector is kept while its sentence lives, since a timeline reuses its history."""

    def encode(self, sentences: Sequence[sumfw.Sentence]) -> Vectors:
        """Return a unit vector for each sentence. Equal texts get equal vectors."""
        known = {s.text: self._known[s] for s in sentences if s in self._known}
        # In order of length, since a batch is padded to its longest text.
        texts = sorted(dict.fromkeys(s.text for s in sentences if s.text not in known), key=len)
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            rows = self.model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
            known.update(zip(batch, rows.astype(np.float32), strict=True))
        self._known.update((s, known[s.text]) for s in sentences)
        return np.array([known[s.text] for s in sentences], np.float32)


@cache
def load(model: str) -> Encoder:
    return Encoder(load_model("SentenceTransformer", model, kind="similarity", name="embedding"))
