"""Load a sentence-transformers model, and turn sentences into unit vectors with it."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import attrs
import numpy as np
from numpy.typing import NDArray

import sumfw

Vectors = NDArray[np.float32]

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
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
    """The encoder for a name or a folder. The network is used only for a name not yet cached."""
    folder = Path(model).expanduser()
    if not folder.is_dir() and not _HUB_NAME.fullmatch(model):
        raise sumfw.UserError(f"similarity 'embedding': there is no model folder {model!r}")
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise sumfw.UserError(
            "similarity 'embedding' needs sentence-transformers:"
            f' pip install "sumfw[embeddings]" ({error})'
        ) from error

    try:
        with _no_progress_bars():
            if folder.is_dir():
                return Encoder(SentenceTransformer(str(folder), local_files_only=True))
            with suppress(OSError):
                return Encoder(SentenceTransformer(model, local_files_only=True))
        # Not `sumfw.warn`, which a worker holds back until its task has ended.
        logging.getLogger("sumfw").warning(f"downloading the embedding model {model}, only once")
        return Encoder(SentenceTransformer(model))
    except Exception as error:  # Each of the library's back ends has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise sumfw.UserError(
            f"cannot load the embedding model {model!r}; similarity.model is the name or the"
            f" folder of a sentence-transformers model ({cause})"
        ) from error


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    from transformers.utils import logging as settings

    enabled = settings.is_progress_bar_enabled()
    settings.disable_progress_bar()
    try:
        yield
    finally:
        if enabled:
            settings.enable_progress_bar()
