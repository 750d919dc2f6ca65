"""Trees that were parsed beforehand, found by their text."""

import hashlib
import unicodedata
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import NamedTuple

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import decode, read_bytes

from .trees import Tree, read_conllu


class Treebank(NamedTuple):
    path: str
    digest: str
    trees: dict[str, Tree]
    """Keyed by the sentence without its white space."""
    spellings: list[str]
    """In alphabetical order."""

    def find(self, line: str) -> list[Tree]:
        """The trees of a line: one or more sentences, of which the last may be cut short."""
        rest = "".join(unicodedata.normalize("NFC", line).split())
        found: list[Tree] = []
        while rest:
            if rest not in self.trees and (longer := self._starting_with(rest)):
                return [*found, longer.cut(len(rest))]
            prefixes = (rest[:end] for end in range(len(rest), 0, -1))
            whole = next(filter(self.trees.__contains__, prefixes), None)
            if whole is None:
                raise sumfw.UserError(f"{self.path} has no tree for {line[:200]!r}")
            found.append(self.trees[whole])
            rest = rest[len(whole) :]
        return found

    def _starting_with(self, start: str) -> Tree | None:
        place = bisect_left(self.spellings, start)
        following = self.spellings[place] if place < len(self.spellings) else ""
        return self.trees[following] if following.startswith(start) else None


@cache
def load(path: str) -> Treebank:
    """The trees of a CoNLL-U file. Of two for one sentence, the first is kept."""
    with located(path):
        text = decode(read_bytes(Path(path).expanduser()))
        trees = {tree.spelling: tree for tree in reversed(read_conllu(text))}
        if not trees:
            raise sumfw.UserError("no trees")
    return Treebank(path, hashlib.sha256(text.encode()).hexdigest()[:8], trees, sorted(trees))
