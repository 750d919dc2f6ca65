"""The rules that cut a Universal Dependencies tree into elements of one to three words."""

from collections.abc import Iterator
from typing import NamedTuple

from .terms import Term, plain, terms_of
from .trees import Tree, Word

Link = tuple[Word, Word] | tuple[Word, str, Word]

_MODIFIERS = {"amod", "compound", "flat", "nmod", "nummod"}


class Element(NamedTuple):
    terms: tuple[Term, ...]
    reversible: bool = False
    """True of an apposition, which means the same in either order."""

    @property
    def key(self) -> tuple[tuple[str, str], ...]:
        """Equal for two occurrences of the same element."""
        words = [(term.text, term.word_class) for term in self.terms]
        return tuple(sorted(words) if self.reversible else words)


def elements_of(tree: Tree) -> Iterator[Element]:
    """The elements of a sentence, repeats included."""
    terms = terms_of(tree)
    yield from (Element((term,)) for term in terms.values() if term.word_class != "number")
    for word in tree.words:
        for link, reversible in _links(tree, word):
            parts = [
                Term(part, "preposition") if isinstance(part, str) else terms.get(part.id)
                for part in link
            ]
            if all(parts):  # A pronoun has no term.
                yield Element(tuple(filter(None, parts)), reversible)


def _links(tree: Tree, word: Word) -> Iterator[tuple[Link, bool]]:
    """What `word` says of its head, and what it says of its subjects if it is a predicate."""
    first = _first_conjunct(tree, word)
    preposition = _preposition(tree, word) or _preposition(tree, first)
    for subject in _subjects(tree, word):
        if word.upos == "VERB":
            yield ((word, subject) if _is_passive(tree, word) else (subject, word)), False
        elif preposition:  # "the bridge is in Riga"
            yield _through(subject, preposition, word), False
        else:  # "the river is high" is "the high river"; "Okafor is mayor" is an apposition.
            yield (word, subject), word.upos != "ADJ"

    head, relation = tree.head(first), first.relation.partition(":")[0]
    if head is None:
        return
    word = _antecedent(tree, word)
    if first.relation == "obl:agent" or (
        relation == "obl" and preposition == "by" and _is_passive(tree, head)
    ):
        yield (word, head), False
    elif relation in ("nmod", "obl") and preposition and first.relation != "nmod:poss":
        yield _through(head, preposition, word), False
    elif relation in ("obj", "iobj", "obl", "xcomp"):
        yield (head, word), False
    elif relation == "appos":
        yield (head, word), True
    elif relation in _MODIFIERS and word.upos != "VERB":
        yield (word, head), False


def _through(head: Word, preposition: str, word: Word) -> Link:
    """Head + preposition + head, except that "mayor of the town" is "town mayor"."""
    is_compound = preposition == "of" and head.upos in ("NOUN", "PROPN")
    return (word, head) if is_compound else (head, preposition, word)


def _subjects(tree: Tree, word: Word) -> list[Word]:
    """Its own subjects, those that it shares, or the noun that it modifies as a participle."""
    while not (own := [s for s in tree.children(word, "nsubj") if "outer" not in s.relation]):
        head = tree.head(word)
        if head is None:
            return []
        if word.upos == "VERB" and word.relation in ("amod", "acl"):
            return [head] if "VerbForm=Inf" not in word.features else []
        if word.relation == "xcomp" and (objects := tree.children(head, "obj", "iobj")):
            own = objects  # "told the crews to leave"
            break
        if word.relation not in ("conj", "xcomp"):
            return []
        word = head
    return [_antecedent(tree, each) for s in own for each in (s, *tree.children(s, "conj"))]


def _is_passive(tree: Tree, verb: Word) -> bool:
    if tree.children(verb, "nsubj:pass", "aux:pass") or "Voice=Pass" in verb.features:
        return True
    is_bare_participle = "Tense=Past|VerbForm=Part" in verb.features and not tree.children(
        verb, "aux", "nsubj"
    )
    first = _first_conjunct(tree, verb)
    if is_bare_participle and first.relation not in ("amod", "acl"):  # "was shut and repaired"
        return first != verb and _is_passive(tree, first)
    return is_bare_participle


def _first_conjunct(tree: Tree, word: Word) -> Word:
    """In "roads and bridges", only "roads" holds the relation that both are in."""
    while word.relation == "conj" and (head := tree.head(word)):
        word = head
    return word


def _antecedent(tree: Tree, word: Word) -> Word:
    """The noun that a relative pronoun stands for; any other word stands for itself."""
    clause = tree.head(word)
    if word.upos == "PRON" and "Rel" in word.features and clause:
        clause = _first_conjunct(tree, clause)
        if clause.relation.startswith("acl"):
            return tree.head(clause) or word
    return word


def _preposition(tree: Tree, word: Word) -> str:
    cases = [case for case in tree.children(word, "case") if case.upos != "PART"]
    return " ".join(plain(w) for case in cases for w in (case, *tree.children(case, "fixed")))
