"""Language codes, and `auto`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ._errors import UserError
from ._model import Document

AUTO = "auto"

_SAMPLE = 500  # Characters of each text.
# py3langid holds all its languages to be equally likely, so on a headline it often picks a rare
# neighbour. These priors are added to its log-likelihoods; a paragraph's evidence outweighs them.
_RARE = -35  # A language with no two-letter code, such as Nigerian Pidgin.
_DEFAULT = 10  # English.
_SHARED = 15  # The language of most of the documents that come with this one.


def language_code(code: str) -> str:
    """The bare code in a tag such as pt-BR, in two letters if the language has such a code."""
    if not (found := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", code.lower())):
        raise UserError(f"language must be a code such as en, fr or zh, not {code!r}")
    return found[1] if len(found[1]) == 2 else _shortest(found[1])


def _shortest(code: str) -> str:
    import iso639

    return (iso639.is_language(code) and iso639.Lang(code).pt1) or code


def code_or_auto(code: str) -> str:
    return AUTO if code.lower() == AUTO else language_code(code)


def detect(texts: Iterable[str]) -> str:
    """The language that most of `texts` are in."""
    return _likeliest(" ".join(text[:_SAMPLE] for text in texts)[: 40 * _SAMPLE])


def detect_each(documents: Sequence[Document]) -> list[str]:
    """The language of each document. One that says too little takes that of the others."""
    # A headline that the text repeats would count twice.
    texts = [f"{d.title or ''} {d.text[:_SAMPLE].removeprefix(d.title or '')}" for d in documents]
    votes = Counter(map(_likeliest, texts))
    shared = max(votes, key=votes.__getitem__, default=None)
    return [_likeliest(text, shared) for text in texts]


def _likeliest(sample: str, shared: str | None = None) -> str:
    scores = _candidates(sample)
    return max(
        scores, key=lambda code: scores[code] + _SHARED * (code == shared), default=shared or "en"
    )


@lru_cache(maxsize=4096)
def _candidates(sample: str) -> dict[str, float]:
    """The languages that `sample` may be in, with their log-probabilities."""
    import py3langid

    if not any(map(str.isalpha, sample)):
        return {}
    scores = {
        code: score + _RARE * (len(code) > 2) + _DEFAULT * (code == "en")
        for code, score in py3langid.rank(sample.encode(errors="replace"))
    }
    best = max(scores.values())
    return {code: score for code, score in scores.items() if score >= best - _SHARED}
