"""Peers, NIST's word for the summaries that it scored. The systems' become finished runs."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import attrs

import sumfw
from sumfw.cli import open_output

from .files import File
from .models import lines_of
from .sgml import elements, plain
from .topics import MAIN, Key

Runs = Mapping[int, Mapping[str, str]]
"""By a system's number, and then by task id."""

# These hold parses and pyramid annotations, under the names of the summaries.
_NOT_SUMMARIES = {"be", "manual", "pyramid"}


class Peer(NamedTuple):
    key: Key
    words: int
    system: int


@attrs.define
class Peers:
    texts: dict[Peer, str] = attrs.field(factory=dict)

    def add(self, peer: Peer, file: File, text: str) -> None:
        # Of several copies, the official scores come from those in ROUGE/peers.
        if peer not in self.texts or file.path.parent.parent.name.upper() == "ROUGE":
            self.texts[peer] = (
                _sentences(text) if file.path.suffix.lower() == ".html" else lines_of(text)
            )

    def runs(self, tasks: Sequence[Mapping[str, Any]]) -> Runs:
        """Each system's summary of each task, at the task's length. One that it lacks is empty."""
        words = {task["id"]: task.get("words") for task in tasks}
        found = [peer for peer in self.texts if words.get(str(peer.key)) == peer.words]
        if not found:
            raise sumfw.UserError(
                "--peers: no system's summary is of these tasks, at the length of their models;"
                " such files are named like D0801-B.M.100.A.12"
            )
        if len({(peer.key.year, peer.key.docset == MAIN) for peer in found}) > 1:
            raise sumfw.UserError(
                "--peers: NIST numbers the systems anew for each year and task;"
                " import one year at a time, and for DUC 2007 name --docset"
            )
        runs: dict[int, dict[str, str]] = {}
        for peer in sorted(found, key=lambda peer: peer.system):
            runs.setdefault(peer.system, {})[str(peer.key)] = self.texts[peer]
        for system, run in runs.items():
            if absent := [id for id in words if id not in run]:
                more = f" and {len(absent) - 1} more" if absent[1:] else ""
                sumfw.warn(f"system {system} has no summary of {absent[0]}{more}; it is left empty")
        return {system: {id: run.get(id, "") for id in words} for system, run in runs.items()}


def peer_named(path: PurePath) -> Peer | None:
    """What a file such as D0801-B.M.100.A.12 holds. A person's summary ends in a letter instead."""
    found = re.fullmatch(r"([^.]+)\.M\.(\d+)\.[A-Z]\.(\d+)(\.TXT|\.HTML)?", path.name.upper())
    key = found and Key.parse(found[1])
    if not found or not key or _NOT_SUMMARIES & {part.lower() for part in path.parts[-3:-1]}:
        return None
    return Peer(key, int(found[2]), int(found[3]))


def write_runs(runs: Runs, folder: Path) -> None:
    """A file for each system, as `evaluate --summaries` reads it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise sumfw.UserError(f"{folder}: {error.strerror}") from error
    for system, run in runs.items():
        with open_output(folder / f"{system}.jsonl") as out:
            out.writelines(json.dumps({"id": id, "text": text}) + "\n" for id, text in run.items())


def _sentences(page: str) -> str:
    """DUC 2002's are pages for the tool SEE, in which each sentence is an anchor with an id."""
    return "\n".join(plain(anchor.content) for anchor in elements("a", page) if anchor.get("id"))
