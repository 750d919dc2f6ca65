"""Load a sentence-transformers model, and turn sentences into unit vectors with it."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import attrs
import numpy as np
from numpy.typing import NDArray

import sumfw
from sumfw.toolkit.models import load_model

Vectors = NDArray[np.float32]

_BATCH = 2048  # Texts handed to the library at a time, which bounds what it holds.


def _repeatable(model: Any) -> Any:
    """In single precision a vector's last digits depend on the threads and on its batch.

    In double precision that noise is far below the rounding that the graph does.
    """
    return model.double() if model.device.type == "cpu" else model


@attrs.frozen(eq=False)
class Encoder:
    model: Any = attrs.field(converter=_repeatable)
    _known: WeakKeyDictionary[sumfw.Sentence, Vectors] = attrs.field(factory=WeakKeyDictionary)
    """A timeline shows the same history to every period. A vector goes when its sentence does."""

    def encode(self, sentences: Sequence[sumfw.Sentence]) -> Vectors:
        """A unit row for each sentence. Equal texts get equal rows."""
        known = {s.text: self._known[s] for s in sentences if s in self._known}
        # In order of length, since a batch is padded to its longest text.
        texts = sorted(dict.fromkeys(s.text for s in sentences if s.text not in known), key=len)
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            rows = self.model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
            known.update(zip(batch, rows.astype(np.float32), strict=True))
        self._known.update((s, known[s.text]) for s in sentences)
        rows = [known[s.text] for s in sentences]
        return np.array(rows, np.float32) if rows else np.zeros((0, 0), np.float32)


@cache
def load(model: str) -> Encoder:
    return Encoder(load_model("SentenceTransformer", model, kind="similarity", name="embedding"))
