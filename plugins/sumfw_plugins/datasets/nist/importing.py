"""From the files that NIST ships to a task file."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

import sumfw
from sumfw.cli import check_output, open_output

from .corpus import Corpus
from .files import files_in
from .peers import Peers, write_runs
from .tasks import tasks
from .topics import DOCSETS


class Imported(NamedTuple):
    """How many of each were written."""

    tasks: int
    references: int
    systems: int


def import_corpus(
    paths: Sequence[Path],
    output: Path | None,
    docsets: Sequence[str],
    topic: str,
    duc2002: str,
    peers_folder: Path | None = None,
    working: Callable[[str], AbstractContextManager[object]] = nullcontext,
) -> Imported:
    """Write a task for each document set, or for those of `docsets`, to `output` or stdout.

    The systems' summaries go to `peers_folder`. `working` shows which path is being read.
    """
    check_output(output, *map(str, paths))
    peers = Peers()
    corpus = Corpus(duc2002, peers if peers_folder else None)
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
    runs = peers.runs(records) if peers_folder else {}
    if peers_folder:
        write_runs(runs, peers_folder)
    with open_output(output) as out:
        out.writelines(json.dumps(record) + "\n" for record in records)
    return Imported(len(records), sum(len(record["references"]) for record in records), len(runs))
