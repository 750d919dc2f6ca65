"""Make tasks and the systems' runs of a corpus, with a warning for each part that is missing."""

import datetime
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import multimode
from typing import Any

from sumfw import UserError, warn
from sumfw.cli import open_output

from .corpus import DOCSETS, MAIN, Corpus, Key

Record = dict[str, Any]


def make_tasks(corpus: Corpus, docsets: Collection[str], part: str) -> list[Record]:
    """Return a task for each set among `docsets`. `part` says what of its topic is the query."""
    named_by = corpus.places | {key: topic.file for key, topic in corpus.topics.items()}
    wanted = {key for key in named_by if key.docset in docsets}
    for key in sorted(wanted - corpus.documents.keys()):
        warn(f"{named_by[key]}: {key} has no documents, so it is left out")
    if not (keys := sorted(wanted & corpus.documents.keys())):
        what = "documents" if docsets == DOCSETS else f"documents of set {' or '.join(docsets)}"
        raise UserError(f"no {what}; they lie in folders named like d061j, D0601A or D0801A-B")
    return [_make_task(corpus, key, part) for key in keys]


def _make_task(corpus: Corpus, key: Key, part: str) -> Record:
    words, references = _list_models(corpus, key)
    task = {
        "id": str(key),
        "language": "en",
        "words": words,
        "query": _make_query(corpus, key, part) or None,
        "history": _list_history(corpus, key),
        "documents": _list_documents(corpus, key),
        "references": references,
    }
    return {field: value for field, value in task.items() if value is not None}


def _list_models(corpus: Corpus, key: Key) -> tuple[int | None, list[str]]:
    """Return the models' limit in words, and their texts."""
    models, place = corpus.models[key], corpus.places[key]
    if len(sizes := sorted({label.words for label in models})) > 1:
        raise UserError(f"{place}: {key} has models of {sizes} words; give one size")
    # The commonest number in its year, since 2005 gave some sets more.
    usual = max(multimode(len(corpus.models[k]) for k in corpus.documents if k.year == key.year))
    if not models or len(models) < usual:
        found = f"{len(models)} of the usual {usual}" if models else "no"
        warn(f"{place}: {key} has {found} model summaries")
    return sizes[0] if sizes else None, [models[label] for label in sorted(models)]


def _make_query(corpus: Corpus, key: Key, part: str) -> str:
    """Return the query from the set's own topic, or else from another set's of the same name."""
    namesakes = (Key(key.topic, docset) for docset in (key.docset, "A", "B", "C", MAIN))
    if not (topic := next(filter(None, map(corpus.topics.get, namesakes)), None)):
        if key.year != "02":  # DUC 2002 has no topics.
            warn(f"{corpus.places[key]}: {key} is in no topic file, so it has no query")
        return ""
    title = "" if part == "narrative" else topic.title
    narrative = "" if part == "title" else topic.narrative
    if not title and not narrative:
        wanted = "title or narrative" if part == "both" else part
        warn(f"{topic.file}: {key.topic} has no {wanted}, so it has no query")
    stop = "." if title and narrative and title[-1] not in ".?!" else ""
    return f"{title}{stop} {narrative}".strip()


def _list_history(corpus: Corpus, key: Key) -> list[Record]:
    history = []
    for letter in DOCSETS[1 : DOCSETS.index(key.docset)]:
        if (earlier := Key(key.topic, letter)) not in corpus.documents:
            raise UserError(f"{corpus.places[key]}: {key} needs the documents of set {letter}")
        history += _list_documents(corpus, earlier)
    return history


def _list_documents(corpus: Corpus, key: Key) -> list[Record]:
    documents, folder = corpus.documents[key], corpus.places[key]
    if (topic := corpus.topics.get(key)) and topic.listed:
        for name in sorted(topic.listed - documents.keys()):
            warn(f"{topic.file} lists {name} for {key}, but it is not in {folder}")
        for name in sorted(documents.keys() - topic.listed):
            warn(f"{folder} holds {name}, which {topic.file} does not list; it is kept")
    return [
        {"id": d.id, "date": d.date and d.date.isoformat(), "title": d.title, "text": d.text}
        for d in sorted(documents.values(), key=lambda d: (d.date or datetime.date.max, d.id))
    ]


def write_runs(corpus: Corpus, tasks: Sequence[Record], folder: Path) -> int:
    """Write each system's summaries to a file for `evaluate`, and return the number of systems."""
    words = {task["id"]: task.get("words") for task in tasks}
    if not (peers := [peer for peer in corpus.peers if words.get(str(peer.key)) == peer.words]):
        raise UserError(
            "--peers: no system's summary is of these tasks, at the length of their models;"
            " such files are named like D0801-B.M.100.A.12"
        )
    if len({(peer.key.year, peer.key.docset == MAIN) for peer in peers}) > 1:
        raise UserError(
            "--peers: NIST numbers the systems anew for each year and task;"
            " import one year at a time, and for DUC 2007 name --docset"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}") from error
    runs: dict[int, dict[str, str]] = defaultdict(dict)
    for peer in peers:
        runs[int(peer.author)][str(peer.key)] = corpus.peers[peer]
    for system, run in sorted(runs.items()):
        if absent := [id for id in words if id not in run]:
            more = f" and {len(absent) - 1} more" if absent[1:] else ""
            warn(f"system {system} has no summary of {absent[0]}{more}; it is left empty")
        write_lines(
            ({"id": id, "text": run.get(id, "")} for id in words), folder / f"{system}.jsonl"
        )
    return len(runs)


def write_lines(records: Iterable[Mapping[str, Any]], path: Path | None) -> None:
    with open_output(path) as out:
        out.writelines(json.dumps(record) + "\n" for record in records)
