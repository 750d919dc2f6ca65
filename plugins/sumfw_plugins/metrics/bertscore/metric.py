"""The `bertscore` metric."""

import logging
from functools import cache, lru_cache
from typing import Any, ClassVar

import attrs
import numpy as np

import sumfw
from sumfw.toolkit.graph import Floats
from sumfw.toolkit.models import load_model
from sumfw.toolkit.text import language_code

# The bert-score package's choices.
MODELS = {"en": "roberta-large", "zh": "bert-base-chinese"}
OTHER_LANGUAGES = "bert-base-multilingual-cased"
LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "bert-base-uncased": 9,
    "bert-base-chinese": 8,
    "bert-base-multilingual-cased": 9,
    "distilbert-base-uncased": 5,
    "xlm-roberta-base": 9,
}


@attrs.frozen
class BertScore:
    """Match each token to the most alike one of the other text, by a language model's vectors.

    Precision is the mean of these cosines over the summary's tokens, and recall that over the
    reference's. With several references, each statistic is its best. Text past the model's limit,
    usually 512 tokens, is left out.

    It equals the bert-score package with no IDF weights and no rescaling.

    After Zhang, Kishore, Wu, Weinberger and Artzi, 2020.
    """

    needs_references: ClassVar[bool] = True

    model: str | None = sumfw.option(
        None, "An encoder's name on Hugging Face, or its folder; by default, as for the language."
    )
    layer: int | None = sumfw.option(
        None, "The layer whose vectors are compared; known for the usual models.", minimum=0
    )

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, dict[str, float]]:
        if not task.references:
            raise sumfw.UserError("BERTScore needs references")
        encoder = self._choose_encoder(task.language)
        own = _embed(summary.strip(), *encoder)
        scores = [_match_tokens(own, _embed(each.strip(), *encoder)) for each in task.references]
        best = np.max(scores, axis=0).round(6).tolist()
        return {"BERTScore": dict(zip(("recall", "precision", "f"), best, strict=True))}

    def signature(self, language: str | None = None) -> str:
        model, layer = self._choose_encoder(language)
        return f"bertscore|model:{model}|layer:{layer}|idf:no|rescaled:no|sumfw:{sumfw.__version__}"

    def _choose_encoder(self, language: str | None) -> tuple[str, int]:
        code = language_code(language or "en")
        model = self.model or MODELS.get(code, OTHER_LANGUAGES)
        layer = LAYERS.get(model.rpartition("/")[2]) if self.layer is None else self.layer
        if layer is None:
            raise sumfw.UserError(f"no layer is known for the model {model!r}; set metric.layer")
        return model, layer


def _match_tokens(summary: Floats, reference: Floats) -> tuple[float, float, float]:
    """Return recall, precision and F. The start and end tokens can be matched but do not count."""
    if min(len(summary), len(reference)) <= 2:
        return 0, 0, 0
    cosines = summary @ reference.T
    recall, precision = cosines[:, 1:-1].max(axis=0).mean(), cosines[1:-1].max(axis=1).mean()
    return recall, precision, 2 * recall * precision / (recall + precision)


@lru_cache(maxsize=16)  # All systems are scored on one task's references before the next.
def _embed(text: str, model: str, layer: int) -> Floats:
    """Return a unit vector for each token."""
    encoder = _load(model)
    import torch

    tokens = encoder.tokenizer(text, truncation=True, return_tensors="pt").to(encoder.device)
    with torch.inference_mode():
        layers = encoder[0].auto_model(**tokens, output_hidden_states=True).hidden_states
    if layer >= len(layers):
        raise sumfw.UserError(f"the model {model!r} has no layer {layer}, only {len(layers) - 1}")
    vectors = layers[layer][0].cpu().double().numpy()
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@cache
def _load(model: str) -> Any:
    # Silence the library's report that the model's output layer is unused, which is intended.
    loader = logging.getLogger("transformers.modeling_utils")
    loader.addFilter(lambda record: "LOAD REPORT" not in record.getMessage())
    return load_model("SentenceTransformer", model, kind="metric", name="bertscore").eval()
