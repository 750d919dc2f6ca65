"""From the files that NIST ships to the records of a task file."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import sumfw

from .corpus import Corpus
from .files import files_in
from .peers import Peers
from .tasks import tasks
from .topics import DOCSETS


def task_records(
    paths: Sequence[Path],
    docsets: Sequence[str],
    topic: str,
    duc2002: str,
    peers: Peers | None = None,
    working: Callable[[str], AbstractContextManager[object]] = nullcontext,
) -> list[dict[str, Any]]:
    """A record for each document set, or for those of `docsets`. `working` hears of each path.

    `peers` gathers the summaries of systems on the way.
    """
    corpus = Corpus(duc2002, peers)
    for path in paths:
        with working(f"Reading {path}"):
            corpus.add(files_in(path))
    records = list(tasks(corpus, docsets or DOCSETS, topic))
    if not records:
        raise sumfw.UserError(
            f"{', '.join(map(str, paths))}: no documents"
            f"{' of set ' + ' or '.join(docsets) if docsets else ''};"
            " they lie in folders named like d061j, D0601A or D0801A-B"
        )
    return records
