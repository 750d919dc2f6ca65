"""Tell which tasks are about one event, so that a model is never tested on an event it has seen."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence

from sumfw import Task, UserError, warn


def events(tasks: Sequence[Task], pattern: str | None, fewest: int) -> list[int]:
    """A number for each task's event, counting from 0 in the order of the tasks.

    Tasks are about one event if they share an id, a document or the part of the id that `pattern`
    matches. If shared documents would leave fewer events than `fewest`, they are disregarded.
    """
    names = [_name(task, pattern) for task in tasks]
    by_name = _linked([name] for name in names)
    by_text = _linked([name, *_texts(task)] for name, task in zip(by_name, tasks, strict=True))
    if len(set(by_text)) >= fewest:
        return by_text
    if (count := len(set(by_name))) < fewest:
        what = "events" if pattern else "task ids"
        raise UserError(f"--folds {fewest} needs that many {what}, and there are {count}")
    warn(
        f"shared documents join the tasks into fewer events than {fewest} folds need,"
        " so tasks that share some are parted, and the figures may be too high"
    )
    return by_name


def _name(task: Task, pattern: str | None) -> str:
    if not pattern:
        return task.id
    try:
        match = re.search(pattern, task.id)
    except re.error as error:
        raise UserError(f"--event {pattern!r} is not a regular expression: {error}") from error
    if not match:
        raise UserError(f"{task.origin}: --event {pattern!r} matches no part of the id {task.id!r}")
    return match[0]


def _texts(task: Task) -> Iterator[str]:
    return filter(str.strip, (each.text for each in (*task.history, *task.documents)))


def _linked(items: Iterable[Sequence[Hashable]]) -> list[int]:
    """The connected component of each item, where items that share a key are connected."""
    parent: dict[Hashable, Hashable] = {}

    def root(key: Hashable) -> Hashable:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    firsts = []
    for first, *others in items:
        firsts.append(first)
        for key in others:
            parent[root(key)] = root(first)
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(root(first), len(numbers)) for first in firsts]
