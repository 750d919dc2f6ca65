"""`sumfw.diff`: the edits that the configured differ finds, as a summary."""

from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Unpack

import attrs

import sumfw
from sumfw import Mark
from sumfw.toolkit.results import DiffSummary
from sumfw.toolkit.types import Config, Settings

from .pages import weigh_edits

Version = str | Path | sumfw.Document | Iterable[sumfw.Document]

DEFAULTS = {"reader": {"whole": True}}
"""All visible text is read, since an edited command or badge is an edit."""


def diff(
    old: Version,
    new: Version,
    *,
    config: sumfw.Pipeline | Config = None,
    **settings: Unpack[Settings],
) -> DiffSummary:
    """Return every edit from `old` to `new`, the weightiest first. A `str` is text, not a path.

    `sentences` are what was added, changed or moved, and `removed` is what went. `config` and
    `settings` are those of `Pipeline`, but there is no limit unless they give one.

    >>> edits = diff("Refunds are free. The fee is $10.", "The fee is $20.")
    >>> edits.sentences[0].difference, edits.removed[0].text
    ((('$10', '$20'),), 'Refunds are free.')
    """
    if isinstance(config, sumfw.Pipeline):
        pipeline = config.replace(**settings)
    else:
        pipeline = sumfw.Pipeline([DEFAULTS, config], **settings)
    was, now = _load_version(old, "old", pipeline), _load_version(new, "new", pipeline)
    found = weigh_edits(pipeline.diff(was, now), was, now)
    files = [path for path in (old, new) if isinstance(path, Path) and path.is_file()]
    if len({*map(Path.read_bytes, files)}) == 2 and _list_compared(was) == _list_compared(now):
        sumfw.warn(
            f"{old} and {new} differ, but only in what is not compared,"
            " such as markup, or fields other than the text and title"
        )
    versions = (was[0], now[0]) if len(was) == len(now) == 1 else None
    return pipeline.fit(lambda pipeline: _make_report(found, versions, pipeline))


def _load_version(version: Version, name: str, pipeline: sumfw.Pipeline) -> list[sumfw.Document]:
    """Return the documents of a version. One without an id is given `name`."""
    return [
        each if each.id else attrs.evolve(each, id=name) for each in pipeline.documents(version)
    ]


def _list_compared(documents: Iterable[sumfw.Document]) -> list[object]:
    return [(d.title, d.text, d.outline, d.page and d.page.links) for d in documents]


def _make_report(
    found: sumfw.Comparison,
    versions: tuple[sumfw.Document, sumfw.Document] | None,
    pipeline: sumfw.Pipeline,
) -> DiffSummary:
    budget, config, shown = pipeline.budget, pipeline.config, found.changes
    if pipeline.has_own_limit:
        totals = accumulate(budget.cost(pick.text) for pick, _ in shown)
        shown = shown[: sum(total <= budget.capacity for total in totals)]
    else:
        del config["words"]
    sentences = tuple(pick for pick, removed in shown if not removed)
    unshown = found.changes[len(shown) :]
    ids = {"old": versions[0].id, "new": versions[1].id} if versions else {}
    too_long = f"the first edit does not fit in {budget.limit} {budget.unit}; raise --{budget.unit}"
    return DiffSummary(
        sentences,
        reason=None if shown else too_long if unshown else "no change",
        pipeline=config,
        diagnostics={"diff": {**ids, "more": len(unshown), "unrelated": not found.related}},
        tally={
            Mark.SHOWN: len(sentences),
            Mark.MORE: sum(not change.removed for change in unshown),
            Mark.REPEAT: found.unchanged,
        },
        removed=tuple(pick for pick, removed in shown if removed),
        more_edits=len(unshown),
        versions=versions,
        unrelated=not found.related,
    )
