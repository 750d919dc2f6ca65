"""The `novelty` metric."""

from functools import lru_cache
from typing import ClassVar

import attrs

import sumfw
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.words import make_sentence

Unit = tuple[str, ...]


@attrs.frozen
class Novelty:
    """How much of a summary the history already held, and how much it repeats itself.

    A unit is a pair of adjacent stems, unless both are stop words. Each score is a share of the
    summary's units: `read` are in the history, `repeated` came earlier in the summary, and `new`
    are neither. A summary without units scores 0 on all three.

    >>> task = sumfw.Task([], history=[sumfw.Document("Floods closed roads.")])
    >>> Novelty().measure("Floods closed schools.\\nFloods closed schools.", task)
    {'novelty': {'new': 0.25, 'read': 0.5, 'repeated': 0.5}}

    It costs one pass over the history. It compares wording, so a paraphrase counts as new, and
    it does not ask whether what is new matters.
    """

    needs_references: ClassVar[bool] = False

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, dict[str, float]]:
        language = _code(task.language)
        units = [unit for line in summary.splitlines() for unit in _units(line, language)]
        known = _known(task.history, language)
        counts = {
            "new": len(set(units) - known),
            "read": sum(unit in known for unit in units),
            "repeated": len(units) - len(set(units)),
        }
        return {"novelty": {name: count / (len(units) or 1) for name, count in counts.items()}}

    def signature(self, language: str | None = None) -> str:
        return f"novelty|lang:{_code(language)}|sumfw:{sumfw.__version__}"


def _units(line: str, language: str) -> list[Unit]:
    """A line with no pair, such as one word alone, is its stems."""
    sentence = _analysed(line, language)
    return [*concepts(sentence)] or [(stem,) for stem in sentence.stems]


@lru_cache(maxsize=2)  # All systems are scored on one task before the next.
def _known(history: tuple[sumfw.Document, ...], language: str) -> frozenset[Unit]:
    """Each document is one run of words, so that wrapped lines lose no pair."""
    known: set[Unit] = set()
    for document in history:
        for text in (document.title or "", document.text):
            words = _analysed(text, language)
            known.update(concepts(words), zip(words.stems))
    return frozenset(known)


def _analysed(text: str, language: str) -> sumfw.Sentence:
    return make_sentence(sumfw.Document(text), 0, len(text), 0, language)


def _code(language: str | None) -> str:
    return (language or "en").lower().replace("_", "-").partition("-")[0]
