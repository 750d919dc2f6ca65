"""The words of an element: lemmas with a coarse class, and names as one word."""

from typing import NamedTuple

from .trees import Tree, Word

CLASSES = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "NUM": "number"}


class Term(NamedTuple):
    text: str
    word_class: str
    is_name: bool = False
    short_forms: frozenset[str] = frozenset()
    """The shorter names and the acronyms that may stand for it."""


def terms_of(tree: Tree) -> dict[int, Term]:
    """The term that each content word heads. The other words of a name have none."""
    terms, absorbed = {}, set()
    for word in tree.words:
        if word.upos == "PROPN":
            parts = _name(tree, word)
            absorbed |= {part.id for part in parts} - {word.id}
            terms[word.id] = _name_term(tree, word, parts)
        elif word.upos in CLASSES:
            parts = [word, *tree.children(word, "compound:prt")]
            if word.upos == "NUM":  # "5 million"
                parts += [w for w in tree.children(word, "compound", "flat") if w.upos == "NUM"]
                absorbed |= {part.id for part in parts[1:]}
                parts.sort()
            terms[word.id] = Term(" ".join(map(plain, parts)), CLASSES[word.upos])
    return {index: term for index, term in terms.items() if index not in absorbed}


def plain(word: Word) -> str:
    """The lemma in lower case, and without the stops of an abbreviation."""
    lemma = word.lemma.casefold()
    return lemma.replace(",", "") if word.upos == "NUM" else lemma.replace(".", "") or lemma


def _name(tree: Tree, head: Word) -> list[Word]:
    """The words of the name that `head` heads, in their order."""
    parts = [head]
    for part in parts:  # The loop appends to `parts`.
        parts += [w for w in tree.children(part, "flat", "compound", "amod") if _in_name(w)]
    return sorted(parts)


def _in_name(word: Word) -> bool:
    """Whether a dependent belongs to the name. An adjective does in "the United Nations"."""
    if word.relation.startswith("amod"):
        return word.form[:1].isupper()
    return word.upos == "PROPN" or (word.relation.startswith("flat") and word.upos != "PUNCT")


def _name_term(tree: Tree, head: Word, parts: list[Word]) -> Term:
    # Parsers differ on the lemmas of "United States", so a longer name keeps its forms.
    words = [plain(w._replace(lemma=w.form) if len(parts) > 1 else w) for w in parts]
    shorter = [words[:cut] for cut in range(1, len(words))]
    shorter += [words[cut:] for cut in range(1, len(words))]
    shorter += [[words[0], words[-1]]] if len(words) > 2 else []
    initials = "".join(word[:1] for word in words)
    acronyms = [initials] if len(words) > 1 else []
    for of in tree.children(head, "nmod"):  # "Federal Bureau of Investigation"
        if of.upos == "PROPN" and (cases := tree.children(of, "case")) and of.id > head.id:
            rest = "".join(plain(word)[:1] for word in _name(tree, of))
            acronyms += [initials + rest, initials + plain(cases[0])[:1] + rest]
    return Term(" ".join(words), "noun", True, frozenset([*map(" ".join, shorter), *acronyms]))
