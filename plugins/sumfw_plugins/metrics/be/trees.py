"""Dependency trees: read them from CoNLL-U, and find them by their text."""

import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path

import attrs

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import decode, read_bytes


@attrs.frozen(eq=False)
class Word:
    id: int
    form: str
    lemma: str
    upos: str
    features: str
    head_id: int
    relation: str
    token: str
    """Its text without white space. Of French "du", "de" has all of it and "le" none."""
    tree: "Tree" = attrs.field(repr=False)

    @property
    def head(self) -> "Word | None":
        return self.tree[self.head_id - 1] if 0 < self.head_id <= len(self.tree) else None

    def children(self, *relations: str) -> list["Word"]:
        """Return the dependents in any of `relations`. "nsubj" covers its subtypes."""
        own = (word for word in self.tree if word.head_id == self.id)
        return [w for w in own if w.relation in relations or w.relation.split(":")[0] in relations]


Tree = list[Word]


def is_conllu(text: str) -> bool:
    """Return whether a line of the text is the row of a first word."""
    return bool(re.search(r"^1(-\d+)?(\t[^\t\n]*){5}", text, re.MULTILINE))


def read_conllu(text: str) -> list[Tree]:
    """Return the trees in `text`. A fault is a `UserError` that names its line."""
    lines = enumerate(unicodedata.normalize("NFC", text).split("\n"), 1)
    rows = ((number, line.rstrip()) for number, line in lines if not line.startswith("#"))
    blocks = groupby(rows, key=lambda row: bool(row[1]))
    return [_parse_tree(list(block)) for is_filled, block in blocks if is_filled]


def _parse_tree(rows: list[tuple[int, str]]) -> Tree:
    tree: Tree = []
    tokens: dict[int, str] = {}  # For the words of a token that has a row of its own, such as 1-2.
    size = sum(line.partition("\t")[0].isdecimal() for _, line in rows)
    for number, line in rows:
        if len(columns := line.split("\t")) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", columns[0]):
            raise sumfw.UserError(f"line {number}: CoNLL-U has an id and 9 more columns, with tabs")
        index, form, lemma, upos, _, features, head, relation, _, _ = columns
        if "-" in index:
            first, last = map(int, index.split("-"))
            tokens = dict.fromkeys(range(first, min(last, size) + 1), "") | {first: form}
        elif "." not in index:  # An id such as 3.1 is an empty node of the enhanced graph.
            if int(index) != (id := len(tree) + 1):
                raise sumfw.UserError(f"line {number}: expected word {id}, not {index}")
            if not head.isdecimal() or int(head) > size or upos == "_":
                raise sumfw.UserError(
                    f"line {number}: a word needs its UPOS, and a HEAD in its tree"
                )
            lemma, token = form if lemma == "_" else lemma, "".join(tokens.get(id, form).split())
            tree.append(Word(id, form, lemma, upos, features, int(head), relation, token, tree))
    ancestors = [0, *(word.head_id for word in tree)]
    for _ in range(len(ancestors).bit_length()):  # Each round doubles the steps toward the root.
        ancestors = [ancestors[each] for each in ancestors]
    if any(ancestors):
        raise sumfw.UserError(f"line {rows[0][0]}: this sentence's heads run in a circle")
    return tree


def cut_tree(tree: Tree, length: int) -> Tree:
    """Return the tree of the first `length` characters. A word whose head is cut is a root."""
    kept: Tree = []
    for word, end in zip(tree, accumulate(len(word.token) for word in tree), strict=True):
        if end <= length:
            kept.append(attrs.evolve(word, tree=kept))
    return kept


class Treebank:
    """The trees of a CoNLL-U file, by their text without white space. Of two, the first counts."""

    def __init__(self, path: str) -> None:
        with located(path):
            text = decode(read_bytes(Path(path).expanduser()))
            if not (trees := read_conllu(text)):
                raise sumfw.UserError("no trees")
        self.path, self.digest = path, hashlib.sha256(text.encode()).hexdigest()[:8]
        self._trees = {"".join(word.token for word in tree): tree for tree in reversed(trees)}
        self._texts = sorted(self._trees)

    def find(self, line: str) -> Iterator[Tree]:
        """Yield the trees of a line of one or more sentences, of which the last may be cut."""
        rest = "".join(unicodedata.normalize("NFC", line).split())
        while rest:
            text = self._texts[bisect_left(self._texts, rest, hi=len(self._texts) - 1)]
            if not text.startswith(rest):
                starts = (rest[:end] for end in range(len(rest), 0, -1))
                if not (text := next((each for each in starts if each in self._trees), "")):
                    raise sumfw.UserError(f"{self.path} has no tree for {line[:200]!r}")
            tree = self._trees[text]
            yield cut_tree(tree, len(rest)) if len(text) > len(rest) else tree
            rest = rest[len(text) :]
