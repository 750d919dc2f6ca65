"""Match a summary's elements with a reference's, one to one, perhaps with WordNet's synonyms."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from scipy.sparse import dok_array
from scipy.sparse.csgraph import structural_rank

import sumfw

from .elements import Element, Term

_SUFFIXES = {"noun": "noun", "verb": "verb", "adjective": "adj"}
_DERIVED = {("noun", "v"): "verb", ("verb", "n"): "noun"}
# A pointer to a derived word: its synset, its class, and the two words' places in their synsets.
_DERIVATION = re.compile(r"\+ (\d{8}) (.) (..)(..)")


class WordNet:
    """The database in a folder that holds index.noun, data.noun and so on."""

    def __init__(self, folder: str) -> None:
        self._synsets: dict[tuple[str, str], str] = {}  # The line of each offset and class.
        self._senses: dict[tuple[str, str], str] = {}  # The offset of a word's commonest sense.
        digest = hashlib.sha256()
        try:
            for word_class, suffix in _SUFFIXES.items():
                for line in _read_entries(Path(folder, f"data.{suffix}")):
                    self._synsets[line[:8], word_class] = line
                for line in _read_entries(Path(folder, f"index.{suffix}")):
                    word, _, senses, *rest = line.split()
                    self._senses[_respell(word), word_class] = rest[-int(senses)]
                    digest.update(line.encode())
        except (OSError, ValueError, IndexError) as error:
            raise sumfw.UserError(f"{folder}: not a WordNet database ({error})") from error
        self.digest = digest.hexdigest()[:8]

    def find_related(self, text: str, word_class: str) -> set[tuple[str, str]]:
        """Return the synonyms of a word's commonest sense, and its derived verbs or nouns."""
        if (text, word_class) not in self._senses:
            return set()
        words, pointers = self._read_synset(self._senses[text, word_class], word_class)
        found = {(word, word_class) for word in words}
        for offset, code, source, target in _DERIVATION.findall(pointers):
            other = _DERIVED.get((word_class, code))
            if other and words[int(source, 16) - 1] == text:
                found.add((self._read_synset(offset, other)[0][int(target, 16) - 1], other))
        return found

    def _read_synset(self, offset: str, word_class: str) -> tuple[list[str], str]:
        """Return the synset's words, and the rest of its line before the gloss."""
        _, _, _, size, *rest = self._synsets[offset, word_class].partition("|")[0].split()
        end = 2 * int(size, 16)
        return [_respell(word) for word in rest[:end:2]], " ".join(rest[end:])


def _read_entries(path: Path) -> list[str]:
    """Return the lines of a file, without its licence, which is indented."""
    return [line for line in path.expanduser().read_text("utf-8").splitlines() if line[:1].strip()]


def _respell(word: str) -> str:
    return word.partition("(")[0].replace("_", " ").lower()


def compute_recall(
    summary: Sequence[Element], reference: Sequence[Element], wordnet: WordNet | None = None
) -> float:
    """Return the share of the reference's distinct elements that a largest matching covers."""
    if not (summary and reference):
        return 0.0
    alike = _find_alike({term for each in (*summary, *reference) for term in each.terms}, wordnet)
    wanted = defaultdict(list)
    for element in reference:
        wanted[element.terms].append(element)
    rows = {key: i for i, key in enumerate({element.key for element in summary})}
    columns = {key: i for i, key in enumerate({element.key for element in reference})}
    edges = dok_array((len(rows), len(columns)))
    for ours in set(summary):
        for terms in product(*(alike[term] for term in ours.terms)):
            matches = list(wanted[terms])
            if len(terms) == 2:
                # A nominalisation turns "closed the port" into "the port's closure".
                is_turned = [t.word_class for t in terms] != [t.word_class for t in ours.terms]
                may_swap = is_turned or ours.reversible
                matches += [each for each in wanted[terms[::-1]] if may_swap or each.reversible]
            for theirs in matches:
                edges[rows[ours.key], columns[theirs.key]] = 1
    return int(structural_rank(edges.tocsr())) / len(columns)  # The size of a largest matching.


def _find_alike(terms: set[Term], wordnet: WordNet | None) -> dict[Term, set[Term]]:
    """Return the terms that each matches: equal ones, short and long names, and related words."""
    spelled, alike = defaultdict(set), defaultdict(set)
    for term in terms:
        spelled[term.text, term.word_class].add(term)
    for term in terms:
        forms = {(form, "noun") for form in term.short_forms}
        if wordnet and not term.is_name:
            forms = wordnet.find_related(term.text, term.word_class)
        transformed = {t for form in forms for t in spelled[form] if t.is_name == term.is_name}
        for other in spelled[term.text, term.word_class] | transformed:
            alike[term].add(other)
            alike[other].add(term)
    return alike
