"""Join documents, topics and models into tasks, and say what is missing."""

import datetime
from collections.abc import Collection, Iterator
from statistics import multimode
from typing import Any

import sumfw

from .corpus import Corpus
from .topics import DOCSETS, MAIN, Key, Topic

Record = dict[str, Any]


def tasks(corpus: Corpus, docsets: Collection[str], query: str) -> Iterator[Record]:
    """A task for each set among `docsets`, with its topic's earlier sets as the history."""
    keys = sorted(key for key, found in corpus.sets.items() if found.documents)
    _warn_of_absent_sets(corpus, set(keys), docsets)
    for key in keys:
        if key.docset in docsets:
            yield _task(corpus, key, query, _usual_models(corpus, keys, key))


def _task(corpus: Corpus, key: Key, query: str, usual_models: int) -> Record:
    docset, topic = corpus.sets[key], corpus.topic_of(key)
    task: Record = {"id": str(key), "language": "en"}
    sizes = sorted({model.words for model in docset.models})
    if len(sizes) > 1:
        raise sumfw.UserError(
            f"{docset.model_file}: {key} has models of {sizes} words; give one size"
        )
    if sizes:
        task["words"] = sizes[0]
    if not docset.models or len(docset.models) < usual_models:
        found = f"{len(docset.models)} of the usual {usual_models}" if docset.models else "no"
        sumfw.warn(f"{docset.folder}: {key} has {found} model summaries")
    if topic and (text := _query(topic, query)):
        task["query"] = text
    elif topic:
        part = "title or narrative" if query == "both" else query
        sumfw.warn(f"{topic.file}: {key.topic} has no {part}, so it has no query")
    elif not key.is_duc_2002:  # It has no topics.
        sumfw.warn(f"{docset.folder}: {key} is in no topic file, so it has no query")
    earlier = DOCSETS[1 : DOCSETS.index(key.docset)]
    for letter in earlier:
        if not corpus.sets[Key(key.topic, letter)].documents:
            raise sumfw.UserError(f"{docset.folder}: {key} needs the documents of set {letter}")
    return task | {
        "history": [d for letter in earlier for d in _documents(corpus, Key(key.topic, letter))],
        "documents": _documents(corpus, key),
        "references": [text for _, text in sorted(docset.models.items())],
    }


def _documents(corpus: Corpus, key: Key) -> list[Record]:
    docset, topic = corpus.sets[key], corpus.topic_of(key)
    if topic and (listed := topic.listed.get(key.docset)):
        for name in sorted(set(listed) - docset.documents.keys()):
            sumfw.warn(f"{topic.file} lists {name} for {key}, but it is not in {docset.folder}")
        for name in sorted(docset.documents.keys() - set(listed)):
            sumfw.warn(
                f"{docset.folder} holds {name}, which {topic.file} does not list; it is kept"
            )
    ordered = sorted(docset.documents.values(), key=lambda d: (d.date or datetime.date.max, d.id))
    return [
        {"id": d.id, "date": d.date and d.date.isoformat(), "title": d.title, "text": d.text}
        for d in ordered
    ]


def _query(topic: Topic, part: str) -> str:
    if part != "both":
        return topic.title if part == "title" else topic.narrative
    stop = "." if topic.title and topic.narrative and topic.title[-1] not in ".?!" else ""
    return f"{topic.title}{stop} {topic.narrative}".strip()


def _usual_models(corpus: Corpus, keys: list[Key], key: Key) -> int:
    """The commonest number of models among the sets of the same year; 2005 gave some sets more."""
    alike = [k for k in keys if k.year == key.year]
    return max(multimode(len(corpus.sets[k].models) for k in alike))


def _warn_of_absent_sets(corpus: Corpus, present: set[Key], docsets: Collection[str]) -> None:
    named_by = {key: found.model_file or found.folder for key, found in corpus.sets.items()}
    for (name, is_update), topic in corpus.topics.items():
        letters = topic.listed.keys() - {MAIN} or {"A"} if is_update else {MAIN}
        named_by |= {Key(name, letter): topic.file for letter in letters}
    for key in sorted(named_by.keys() - present):
        if key.docset in docsets and named_by[key]:
            sumfw.warn(f"{named_by[key]}: {key} has no documents, so it is left out")
