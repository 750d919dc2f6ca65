"""Match a summary's elements with a reference's, one to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from .elements import Element
from .terms import Term
from .wordnet import WordNet


def recall(
    summary: Sequence[Element], reference: Sequence[Element], wordnet: WordNet | None = None
) -> float:
    """The share of the reference's distinct elements that a largest matching covers."""
    rows, columns = _numbered(summary), _numbered(reference)
    wanted = defaultdict(list)
    for element in dict.fromkeys(reference):
        wanted[element.terms].append(element)
    alike = _alike(_terms(summary), _terms(reference), wordnet)

    edges = []
    for ours in dict.fromkeys(summary):
        for terms in product(*(alike[term] for term in ours.terms)):
            matches = list(wanted.get(terms, ()))
            if len(terms) == 2:
                # A nominalisation turns "closed the port" into "the port's closure".
                turned = any(
                    a.word_class != b.word_class for a, b in zip(ours.terms, terms, strict=True)
                )
                swapped = wanted.get(terms[::-1], ())
                matches += [e for e in swapped if turned or ours.reversible or e.reversible]
            edges += [(rows[ours.key], columns[theirs.key]) for theirs in matches]
    if not edges:
        return 0.0
    graph = csr_array((np.ones(len(edges)), np.array(edges, np.int32).T), (len(rows), len(columns)))
    return int((maximum_bipartite_matching(graph) >= 0).sum()) / len(columns)


def _numbered(elements: Iterable[Element]) -> dict[object, int]:
    return dict(zip(dict.fromkeys(element.key for element in elements), count()))


def _terms(elements: Iterable[Element]) -> set[Term]:
    return {term for element in elements for term in element.terms}


def _alike(ours: set[Term], theirs: set[Term], wordnet: WordNet | None) -> dict[Term, set[Term]]:
    """For each of our terms, those of theirs where one can be transformed into the other."""
    alike: dict[Term, set[Term]] = {term: set() for term in ours}
    for our, their in _transformed(ours, theirs, wordnet):
        alike[our].add(their)
    for their, our in _transformed(theirs, ours, wordnet):
        alike[our].add(their)
    return alike


def _transformed(
    sources: set[Term], targets: set[Term], wordnet: WordNet | None
) -> Iterator[tuple[Term, Term]]:
    spelled = defaultdict(list)
    for target in targets:
        spelled[target.text, target.word_class].append(target)
    for source in sources:
        yield from ((source, target) for target in spelled[source.text, source.word_class])
        for form in source.short_forms:
            yield from ((source, target) for target in spelled[form, "noun"] if target.is_name)
        if wordnet and not source.is_name:
            for word in wordnet.related(source.text, source.word_class):
                yield from ((source, target) for target in spelled[word] if not target.is_name)
