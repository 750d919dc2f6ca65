"""`sumfw.diff`: the edits between two versions, as a summary."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.outline import under
from sumfw.toolkit.text import count_words

from .edits import Edit, compare
from .importance import MINOR, Scale
from .units import Unit, units_of

Version = str | Path | sumfw.Document | Iterable[sumfw.Document]
Layer = str | Path | Mapping[str, Any]

_NO_LIMIT = 10**9  # Words.
WITH_CODE = {"reader": {"code": True}}
"""An edited command is an edit too."""


def diff(
    old: Version,
    new: Version,
    *,
    config: sumfw.Pipeline | Layer | Sequence[Layer] | None = None,
    **settings: Any,
) -> sumfw.Summary:
    """Every edit from `old` to `new`, the weightiest first. A `str` is text; a `Path` is a file.

    `sentences` are what was added, changed or moved, and `removed` is what went. `config` and
    `settings` are those of `Pipeline`, but there is no limit unless they give one.

    >>> edits = diff("Refunds are free. The fee is $10.", "The fee is $20.")
    >>> edits.sentences[0].difference, edits.removed[0].text
    ((('$10', '$20'),), 'Refunds are free.')
    """
    pipeline = _pipeline(config, settings)
    was, now = _documents(old, pipeline, "old"), _documents(new, pipeline, "new")
    if isinstance(old, Path) and isinstance(new, Path):
        warn_of_unread((old, new), (was, now))
    # Both must be cut in the same way, or one version's structure would pass for edits.
    guess = not all(document.outline for document in (*was, *now))
    units = units_of([was, now], pipeline, guess)
    table = {key: value for key, value in pipeline.config.items() if value != _NO_LIMIT}
    edits, count, unrelated = compare(units[0], units[1], table["language"], guess)

    scale = Scale(table["language"], pipeline.query)
    ranked = sorted(((_pick(e, scale(e)), e) for e in edits), key=lambda each: -each[0].score)
    shown = ranked[: _fitting([pick for pick, _ in ranked], pipeline.budget)]
    sentences = tuple(pick for pick, edit in shown if edit.new)
    edited = sum(edit.new is not None for edit in edits)
    ids = {"old": was[0].id, "new": now[0].id} if len(was) == len(now) == 1 else {}
    too_long = f"the first edit does not fit in {pipeline.budget.limit} words; raise --words"
    return sumfw.Summary(
        sentences,
        reason=None if shown else too_long if edits else "no change",
        pipeline=table,
        diagnostics={"diff": {**ids, "more": len(edits) - len(shown), "unrelated": unrelated}},
        tally={"shown": len(sentences), "more": edited - len(sentences), "repeat": count - edited},
        removed=tuple(pick for pick, edit in shown if not edit.new),
    )


def warn_of_unread(paths: Sequence[Path], versions: Sequence[Sequence[sumfw.Document]]) -> None:
    """Two files may differ only in what their reader leaves out, such as a column of a CSV."""
    was, now = ({(each.title, each.text, each.outline) for each in side} for side in versions)
    old, new = paths
    if was == now and all(map(os.path.isfile, paths)) and old.read_bytes() != new.read_bytes():
        sumfw.warn(
            f"{old} and {new} differ, but only in what is not compared,"
            " such as markup, menus or fields other than the text and title"
        )


def _pipeline(
    config: sumfw.Pipeline | Layer | Sequence[Layer] | None, settings: Mapping[str, Any]
) -> sumfw.Pipeline:
    if not isinstance(config, sumfw.Pipeline):
        layers = [config] if isinstance(config, str | Path | Mapping) else config or ()
        return sumfw.Pipeline([{"words": _NO_LIMIT, **WITH_CODE}, *layers], **settings)
    pipeline = config.replace(**settings)
    if pipeline.budget != sumfw.Pipeline().budget:
        return pipeline
    return pipeline.for_task(sumfw.Task((), words=_NO_LIMIT))  # This yields to a setting.


def _documents(version: Version, pipeline: sumfw.Pipeline, name: str) -> list[sumfw.Document]:
    documents = pipeline.documents(version)
    return [each if each.id else attrs.evolve(each, id=name) for each in documents]


def _pick(edit: Edit, score: float) -> sumfw.Pick:
    unit = edit.unit
    was = edit.old if edit.new else None
    return sumfw.Pick(
        unit.text,
        unit.document,
        unit.start,
        unit.end,
        score,
        was=was.text if was else None,
        under=_under(unit),
        was_under=_under(was) if was and edit.moved else None,
        difference=edit.difference,
        mark="minor" if score == MINOR else None,
    )


def _under(unit: Unit) -> str:
    place = "title" if unit.kind == "title" else under(unit.document, unit.start)
    return " > ".join(filter(None, [place, unit.label.text if unit.label else ""]))


def _fitting(picks: Sequence[sumfw.Pick], budget: sumfw.Budget) -> int:
    """How many of the first picks the limit has room for."""
    costs = (count_words(pick.text) if budget.unit == "words" else 1 for pick in picks)
    return sum(total <= budget.limit for total in accumulate(costs))
