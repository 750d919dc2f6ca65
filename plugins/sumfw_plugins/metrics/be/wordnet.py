"""Synonyms and nominalisations, from the files of a WordNet database."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import sumfw

_SUFFIXES = {"noun": "noun", "verb": "verb", "adjective": "adj"}
_DERIVED = {("noun", "v"): "verb", ("verb", "n"): "noun"}


class WordNet(NamedTuple):
    digest: str
    senses: dict[tuple[str, str], str]
    """The offset of the commonest sense of each word and class."""
    synsets: dict[tuple[str, str], str]
    """The line of each offset and class."""

    def related(self, text: str, word_class: str) -> set[tuple[str, str]]:
        """The synonyms of a word in its commonest sense, and the verbs or nouns of that root."""
        if (text, word_class) not in self.senses:
            return set()
        words, pointers = self._synset(self.senses[text, word_class], word_class)
        found = {(word, word_class) for word in words}
        for offset, code, source, target in re.findall(r"\+ (\d{8}) (.) (..)(..)", pointers):
            other = _DERIVED.get((word_class, code))
            if other and words[int(source, 16) - 1] == text:
                found.add((self._synset(offset, other)[0][int(target, 16) - 1], other))
        return found

    def _synset(self, offset: str, word_class: str) -> tuple[list[str], str]:
        """Its words, and the rest of its line before the gloss."""
        _, _, _, size, *rest = self.synsets[offset, word_class].partition("|")[0].split()
        end = 2 * int(size, 16)
        return [_spelling(word) for word in rest[:end:2]], " ".join(rest[end:])


@cache
def load(folder: str) -> WordNet:
    """The database in a folder that holds index.noun, data.noun and so on."""
    senses, synsets, digest = {}, {}, hashlib.sha256()
    try:
        for word_class, suffix in _SUFFIXES.items():
            for line in _lines(Path(folder, f"data.{suffix}")):
                synsets[line[:8], word_class] = line
            for line in _lines(Path(folder, f"index.{suffix}")):
                word, _, count, *rest = line.split()
                senses[_spelling(word), word_class] = rest[-int(count)]
                digest.update(line.encode())
    except (OSError, ValueError, IndexError) as error:
        raise sumfw.UserError(f"{folder}: not a WordNet database ({error})") from error
    return WordNet(digest.hexdigest()[:8], senses, synsets)


def _lines(path: Path) -> list[str]:
    """The entries of a file; its licence is indented."""
    lines = path.expanduser().read_text("utf-8").splitlines()
    return [line for line in lines if line[:1].strip()]


def _spelling(word: str) -> str:
    return word.partition("(")[0].replace("_", " ").lower()
