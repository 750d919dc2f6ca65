"""Sort NIST's files into documents, topics and summaries, wherever they lie."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

import sumfw

from .files import File, find_files
from .markup import find_elements, find_records, read_articles, read_field, strip_tags

MAIN = "main"
DOCSETS = (MAIN, "A", "B", "C")
DUC_2002 = ("10", "50", "100", "200", "200e", "400e")
"""DUC 2002's file names: the length in words, with "e" for an extract."""
CHARACTERS = 500_000_000
"""The most text to hold. A year of DUC or TAC is under 10 million characters."""

_SUMMARY_NAME = re.compile(
    r"(?P<set>[^.]+)\.M\.(?P<words>\d+)\.[A-Z]\."
    r"(?:(?P<person>[A-Z])(?:\.TXT)?|0*(?P<system>\d+)(?:\.TXT|\.HTML)?)"
)


class Key(NamedTuple):
    """A document set, which makes one task."""

    topic: str
    """Such as D0801, without the letter of the assessor who chose it."""
    docset: str

    @property
    def year(self) -> str:
        """The sets of 2002 are d061 to d120, and those of 2005 follow. Later ones hold the year."""
        if len(self.topic) > 4:
            return self.topic[1:3]
        return "02" if self.topic <= "D120" else "05"

    def __str__(self) -> str:
        return self.topic if self.docset == MAIN else f"{self.topic}-{self.docset}"


class Label(NamedTuple):
    """What NIST's name for a summary says."""

    key: Key
    words: int
    author: str
    """A letter for a person, who wrote a model; a number for a system, which wrote a peer."""


class Topic(NamedTuple):
    title: str
    narrative: str
    listed: list[str]
    """The ids of one set's documents, if the file gives them."""
    file: str


class Corpus:
    """What has been read. `duc2002` names that year's models. Peers are read only on request."""

    def __init__(self, duc2002: str, with_peers: bool) -> None:
        self.documents: dict[Key, dict[str, sumfw.Document]] = defaultdict(dict)
        self.models: dict[Key, dict[Label, str]] = defaultdict(dict)
        self.peers: dict[Label, str] = {}
        self.topics: dict[Key, Topic] = {}
        self.places: dict[Key, PurePath] = {}
        """For messages: each set's folder or, if it has none, one of its models."""
        self._duc2002, self._with_peers, self._size = duc2002, with_peers, 0

    def add(self, location: Path) -> None:
        """Take in the files at `location` that are part of a task. The others are not opened."""
        for file in find_files(location):
            name, folder = file.path.name.lower(), file.path.parent.name
            key, label = _parse_key(folder), _parse_label(file.path)
            if label and (label.author.isalpha() or self._with_peers):
                text = self._read(file)
                self._add_summary(label, file, _read_page(text) if name.endswith("html") else text)
            elif re.search(r"topics.*\.(?:sgml?|xml)\b", name):
                self.topics.update(_read_topics(self._read(file), file.path))
            elif key and name == self._duc2002:
                label = Label(key, int(name.rstrip("e")), folder[-1].upper())
                self._add_summary(label, file, _read_duc_2002_model(self._read(file)))
            elif key and name not in (*DUC_2002, "perdocs") and not name.endswith("~"):
                self.places[key] = file.path.parent
                for document in read_articles(self._read(file), str(file.path)):
                    # DUC 2002 has each article twice; its extracts use the sentences in NAME.S.
                    if document.id not in self.documents[key] or name.endswith(".s"):
                        self.documents[key][document.id] = document

    def _add_summary(self, label: Label, file: File, text: str) -> None:
        # A summary keeps its own line breaks, on which ROUGE-L depends.
        text = "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())
        is_official = file.path.parent.parent.name.upper() == "ROUGE"  # NIST scored this copy.
        if label.author.isdigit():
            if is_official or label not in self.peers:
                self.peers[label] = text
        elif not text:
            sumfw.warn(f"passed over {file.path}: an empty model")
        elif is_official or label not in self.models[label.key]:
            self.models[label.key][label] = text
            self.places.setdefault(label.key, file.path)

    def _read(self, file: File) -> str:
        text = file.read_text()
        self._size += len(text)
        if self._size > CHARACTERS:
            raise sumfw.UserError(f"{file.path}: over {CHARACTERS:,} characters in one import")
        return text


def _parse_key(name: str) -> Key | None:
    """Return the set that d061j, D0601A, D0801A-B or D0801-B names."""
    found = re.fullmatch(r"(D\d{3,5})[A-Z]{0,2}(?:-([ABC]))?", name.upper())
    return Key(found[1], found[2] or MAIN) if found else None


def _parse_label(path: PurePath) -> Label | None:
    """Return what a file such as D0801-B.M.100.A.C holds, if it is a model or a peer."""
    found = _SUMMARY_NAME.fullmatch(path.name.upper())
    if not found or not (key := _parse_key(found["set"])):
        return None
    # These folders hold copies, parses and annotations under the same names.
    others = {"be", "peers"} if found["person"] else {"be", "manual", "pyramid"}
    is_other = others & {part.lower() for part in path.parts[-3:-1]}
    return None if is_other else Label(key, int(found["words"]), found["person"] or found["system"])


def _read_topics(markup: str, path: PurePath) -> Iterator[tuple[Key, Topic]]:
    """Yield a topic for each document set that a file in DUC's SGML or TAC's XML names."""
    for name, content in find_records("topic", "num", markup, str(path)):
        if not (key := _parse_key(name)):
            raise sumfw.UserError(f"{path}: {name!r} is not a topic's name, such as D0801A")
        listed = {
            letter: [doc.get("id") for doc in find_elements("doc", docset.content)]
            for letter in DOCSETS[1:]
            for docset in find_elements(f"docset{letter}", content)
        }
        if not listed and key.docset == MAIN and "update" in path.name.lower():
            listed = {"A": []}  # DUC 2007 reuses the names of its main task.
        docs = " ".join(docs.content for docs in find_elements("docs", content))
        title, narrative = read_field("title", content), read_field("narr|narrative", content)
        for docset, ids in (listed or {key.docset: strip_tags(docs).split()}).items():
            yield Key(key.topic, docset), Topic(title, narrative, ids, str(path))


def _read_duc_2002_model(markup: str) -> str:
    """Return a DUC 2002 extract or abstract, one sentence a line."""
    body = "".join(summary.content for summary in find_elements("sum", markup)) or markup
    if marked := find_elements("s", body):
        return "\n".join(strip_tags(sentence.content) for sentence in marked)
    # Cut where sentences start, so that what the preprocessor sets aside is kept too.
    text = strip_tags(body)
    sentences = sumfw.create("preprocessor", "rules").analyse([sumfw.Document(text)], "en")
    starts = [0, *(sentence.start for sentence in sentences), len(text)]
    return "\n".join(text[start:end] for start, end in pairwise(starts))


def _read_page(page: str) -> str:
    """Return the sentences of a page for DUC 2002's tool SEE. Each is an anchor with an id."""
    return "\n".join(strip_tags(a.content) for a in find_elements("a", page) if a.get("id"))
