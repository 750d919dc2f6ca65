"""Language codes, and `auto`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ._errors import UserError
from ._model import Document

AUTO = "auto"

_SAMPLE = 500  # Characters of each text.
_TELLING = 40  # A shorter text is taken to be in the language of those that come with it.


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
    return _detected(" ".join(text[:_SAMPLE] for text in texts)[: 40 * _SAMPLE])


def detect_each(documents: Sequence[Document]) -> list[str]:
    texts = [f"{document.title or ''} {document.text[:_SAMPLE]}" for document in documents]
    common = detect(texts) if any(len(text) < _TELLING for text in texts) else ""
    return [_detected(text) if len(text) >= _TELLING else common for text in texts]


@lru_cache(maxsize=4096)
def _detected(sample: str) -> str:
    import py3langid

    has_letters = any(map(str.isalpha, sample))
    return str(py3langid.classify(sample.encode(errors="replace"))[0]) if has_letters else "en"
