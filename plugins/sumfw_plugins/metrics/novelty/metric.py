"""The `novelty` metric."""

from functools import cache, lru_cache

import attrs

import sumfw
from sumfw.toolkit.concepts import concepts
from sumfw.toolkit.text import language_code
from sumfw.toolkit.words import make_sentence

Unit = tuple[str, ...]


@attrs.frozen
class Novelty:
    """How much of a summary the history already held, and how much it repeats itself.

    A unit is a pair of adjacent stems, unless both are stop words. Each score is a share of the
    summary's units: `read` are in the history, `repeated` came earlier in the summary, and `new`
    are neither. `retold` is the share of its words in sentences that the judge would hold back.

    >>> task = sumfw.Task([], history=[sumfw.Document("Floods closed roads.")])
    >>> Novelty().measure("Floods closed schools.\\nFloods closed schools.", task)
    {'novelty': {'new': 0.25, 'read': 0.5, 'repeated': 0.5, 'retold': 0.0}}

    It costs a pass over the task, and one call of the judge. A pipeline that is filtered by the
    same judge scores 0 on `retold` by design. No score asks whether what is new matters.
    """

    judge: str = sumfw.option("words", "The judge that decides which sentences are retold.")

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, dict[str, float]]:
        language = language_code(task.language or "en")
        units = [unit for line in summary.splitlines() for unit in _list_units(line, language)]
        known = _collect_units(task.history, language)
        counts = {
            "new": len(set(units) - known),
            "read": sum(unit in known for unit in units),
            "repeated": len(units) - len(set(units)),
        }
        shares = {name: count / (len(units) or 1) for name, count in counts.items()}
        return {"novelty": shares | {"retold": self._measure_retold(summary, task, language)}}

    def signature(self, language: str | None = None) -> str:
        code = language_code(language or "en")
        return f"novelty|lang:{code}|judge:{self.judge}|sumfw:{sumfw.__version__}"

    def _measure_retold(self, summary: str, task: sumfw.Task, language: str) -> float:
        """Return the share of the summary's words that are in sentences which the judge holds back.

        A line that equals a sentence of the documents is judged as that one, with its date and
        position.
        """
        pipeline = _create_pipeline(self.judge, language)
        history = _analyse_documents(pipeline, task.history)
        sources = (
            {s.text: s for s in _analyse_documents(pipeline, task.documents)} if history else {}
        )
        written = (_analyse_line(line, language) for line in summary.splitlines() if line.strip())
        lines = [sources.get(line.text, line) for line in written]
        verdicts = pipeline.context([*dict.fromkeys(lines)], history).screening.verdicts
        held = sum(s.words for s in lines if verdicts[s].kind in ("retold", "repeat"))
        return held / (sum(s.words for s in lines) or 1)


@cache  # A judge may hold a model.
def _create_pipeline(judge: str, language: str) -> sumfw.Pipeline:
    return sumfw.Pipeline(filters=["unread"], judge=judge, language=language)


@lru_cache(maxsize=4)
def _analyse_documents(
    pipeline: sumfw.Pipeline, documents: tuple[sumfw.Document, ...]
) -> tuple[sumfw.Sentence, ...]:
    return pipeline.analyse(documents)


def _list_units(line: str, language: str) -> list[Unit]:
    """Return the line's pairs of stems or, if it has no pair, its single stems."""
    sentence = _analyse_line(line, language)
    return [*concepts(sentence)] or [(stem,) for stem in sentence.stems]


@lru_cache(maxsize=2)  # All systems are scored on one task before the next.
def _collect_units(history: tuple[sumfw.Document, ...], language: str) -> frozenset[Unit]:
    """Return the history's units. Line ends are ignored, so that wrapping loses no pair."""
    known: set[Unit] = set()
    for document in history:
        for text in (document.title or "", document.text):
            words = _analyse_line(text, language)
            known.update(concepts(words), zip(words.stems))
    return frozenset(known)


def _analyse_line(text: str, language: str) -> sumfw.Sentence:
    return make_sentence(sumfw.Document(text), 0, len(text), 0, language)
