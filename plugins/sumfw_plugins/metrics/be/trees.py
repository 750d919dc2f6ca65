"""Dependency trees, read from CoNLL-U."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import sumfw

_ROW = re.compile(r"^1(-\d+)?(\t[^\t\n]*){5}", re.MULTILINE)


class Word(NamedTuple):
    id: int
    form: str
    lemma: str
    upos: str
    features: str
    head: int
    relation: str
    end: int
    """Where its token ends in the sentence, white space not counted."""


class Tree(NamedTuple):
    words: tuple[Word, ...]
    spelling: str
    """The sentence without its white space."""

    def head(self, word: Word) -> Word | None:
        return self.words[word.head - 1] if 0 < word.head <= len(self.words) else None

    def children(self, word: Word, *relations: str) -> list[Word]:
        """The dependents of `word` in any of `relations`; "nsubj" takes in "nsubj:pass"."""
        return [
            child
            for child in self.words
            if child.head == word.id
            and (child.relation in relations or child.relation.partition(":")[0] in relations)
        ]

    def cut(self, length: int) -> "Tree":
        """The words within the first `length` characters. One whose head is gone is a root."""
        return Tree(tuple(w for w in self.words if w.end <= length), self.spelling[:length])


def is_conllu(text: str) -> bool:
    return bool(_ROW.search(text))


def read_conllu(text: str) -> list[Tree]:
    """The trees in `text`. A fault is a `UserError` that names its line."""
    return [_tree(rows) for rows in _sentences(unicodedata.normalize("NFC", text))]


def _sentences(text: str) -> Iterator[list[tuple[int, list[str]]]]:
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if not line.strip():
            if rows:
                yield rows
            rows = []
        elif not line.startswith("#"):
            rows.append((number, line.rstrip().split("\t")))


def _tree(rows: list[tuple[int, list[str]]]) -> Tree:
    words: list[Word] = []
    spelling, covered = "", 0
    size = sum(columns[0].isdecimal() for _, columns in rows)
    for number, columns in rows:
        if len(columns) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", columns[0]):
            raise sumfw.UserError(f"line {number}: CoNLL-U has an id and 9 more columns, with tabs")
        index, form, lemma, upos, _, features, head, relation, _, _ = columns
        if "." in index:  # An empty node of the enhanced graph.
            continue
        if (last := int(index.rpartition("-")[2])) > covered:  # Not a part of the token before.
            spelling, covered = spelling + "".join(form.split()), last
        if "-" in index:
            continue
        if last != len(words) + 1:
            raise sumfw.UserError(f"line {number}: expected word {len(words) + 1}, not {index}")
        if not head.isdecimal() or int(head) > size or upos == "_":
            raise sumfw.UserError(f"line {number}: a word needs its UPOS, and a HEAD in its tree")
        lemma = form if lemma == "_" else lemma
        words.append(Word(last, form, lemma, upos, features, int(head), relation, len(spelling)))
    tree = Tree(tuple(words), spelling)
    if _has_cycle(tree):
        raise sumfw.UserError(f"line {rows[0][0]}: this sentence's heads run in a circle")
    return tree


def _has_cycle(tree: Tree) -> bool:
    ancestors = [0, *(word.head for word in tree.words)]
    for _ in range(len(ancestors).bit_length()):  # Each round doubles the steps taken.
        ancestors = [ancestors[each] for each in ancestors]
    return any(ancestors)
