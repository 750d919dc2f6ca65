"""The rules that cut a Universal Dependencies tree into elements of one to three words."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from .trees import Tree, Word

Link = tuple[Word, Word] | tuple[Word, str, Word]

_MODIFIERS = {"amod", "compound", "flat", "nmod", "nummod"}
_CLASSES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "NUM": "number"}


class Term(NamedTuple):
    """One word of an element: a lemma with a coarse word class. A whole name is one term."""

    text: str
    word_class: str
    is_name: bool = False
    short_forms: frozenset[str] = frozenset()
    """The shorter names and the acronyms that may stand for it."""


class Element(NamedTuple):
    terms: tuple[Term, ...]
    reversible: bool = False
    """True of an apposition, which means the same in either order."""

    @property
    def key(self) -> tuple[tuple[str, str], ...]:
        """Equal for two occurrences of the same element."""
        words = [(term.text, term.word_class) for term in self.terms]
        return tuple(sorted(words) if self.reversible else words)


def extract_elements(tree: Tree) -> Iterator[Element]:
    """Yield the elements of a sentence, repeats included."""
    terms = _find_terms(tree)
    yield from (Element((term,)) for term in terms.values() if term.word_class != "number")
    for word in tree:
        for link, reversible in _find_links(word):
            if all(isinstance(part, str) or part in terms for part in link):  # Not a pronoun.
                parts = (Term(p, "preposition") if isinstance(p, str) else terms[p] for p in link)
                yield Element(tuple(parts), reversible)


def _find_links(word: Word) -> Iterator[tuple[Link, bool]]:
    """Yield the links of `word` to its subjects and its head, and whether each is reversible."""
    first = _find_first_conjunct(word)
    preposition = _find_preposition(word) or _find_preposition(first)
    for subject in _find_subjects(word):
        if word.upos == "VERB":
            yield ((word, subject) if _is_passive(word) else (subject, word)), False
        elif preposition:  # "the bridge is in Riga"
            yield _link_by_preposition(subject, preposition, word), False
        else:  # "the river is high" is "the high river"; "Okafor is mayor" is an apposition.
            yield (word, subject), word.upos != "ADJ"

    if not (head := first.head):
        return
    word, relation = _find_antecedent(word), first.relation.partition(":")[0]
    is_by_phrase = relation == "obl" and preposition == "by"
    if first.relation == "obl:agent" or (is_by_phrase and _is_passive(head)):
        yield (word, head), False
    elif relation in ("nmod", "obl") and preposition and first.relation != "nmod:poss":
        yield _link_by_preposition(head, preposition, word), False
    elif relation in ("obj", "iobj", "obl", "xcomp", "appos"):
        yield (head, word), relation == "appos"
    elif relation in _MODIFIERS and word.upos != "VERB":
        yield (word, head), False


def _link_by_preposition(head: Word, preposition: str, word: Word) -> Link:
    """Return head + preposition + word, except that "mayor of the town" becomes "town mayor"."""
    is_compound = preposition == "of" and head.upos in ("NOUN", "PROPN")
    return (word, head) if is_compound else (head, preposition, word)


def _find_subjects(word: Word) -> list[Word]:
    """Return the word's own or shared subjects, or the noun that it modifies as a participle."""
    while not (own := [s for s in word.children("nsubj") if "outer" not in s.relation]):
        if word.head and word.upos == "VERB" and word.relation in ("amod", "acl"):
            return [word.head] if "VerbForm=Inf" not in word.features else []
        if not word.head or word.relation not in ("conj", "xcomp"):
            return []
        if word.relation == "xcomp" and (own := word.head.children("obj", "iobj")):
            break  # "told the crews to leave"
        word = word.head
    return [_find_antecedent(each) for s in own for each in (s, *s.children("conj"))]


def _is_passive(verb: Word) -> bool:
    if verb.children("nsubj:pass", "aux:pass") or "Voice=Pass" in verb.features:
        return True
    if "Tense=Past|VerbForm=Part" not in verb.features or verb.children("aux", "nsubj"):
        return False
    first = _find_first_conjunct(verb)  # "was shut and repaired"
    return first.relation in ("amod", "acl") or (first is not verb and _is_passive(first))


def _find_first_conjunct(word: Word) -> Word:
    """Return "roads" for either noun of "roads and bridges": only it has their relation."""
    while word.relation == "conj" and word.head:
        word = word.head
    return word


def _find_antecedent(word: Word) -> Word:
    """Return the noun that a relative pronoun stands for, or any other word unchanged."""
    if word.upos == "PRON" and "Rel" in word.features and word.head:
        clause = _find_first_conjunct(word.head)
        if clause.relation.startswith("acl"):
            return clause.head or word
    return word


def _find_preposition(word: Word) -> str:
    cases = [case for case in word.children("case") if case.upos != "PART"]
    return " ".join(_normalise(w) for case in cases for w in (case, *case.children("fixed")))


def _find_terms(tree: Tree) -> dict[Word, Term]:
    """Return the term of each content word. That of a name or a number is under its head word."""
    terms, absorbed = {}, set()
    for word in tree:
        if word.upos == "PROPN":
            parts = _find_name(word)
            absorbed |= {*parts} - {word}
            terms[word] = _make_name_term(word, parts)
        elif word.upos in _CLASSES:
            parts = [word, *word.children("compound:prt")]
            if word.upos == "NUM":  # "5 million"
                parts += [w for w in word.children("compound", "flat") if w.upos == "NUM"]
                absorbed |= {*parts[1:]}
                parts.sort(key=attrgetter("id"))
            terms[word] = Term(" ".join(map(_normalise, parts)), _CLASSES[word.upos])
    return {word: term for word, term in terms.items() if word not in absorbed}


def _normalise(word: Word, keep_form: bool = False) -> str:
    """Return the lemma in lower case, without an abbreviation's stops or a number's commas."""
    text = (word.form if keep_form else word.lemma).casefold()
    return text.replace(",", "") if word.upos == "NUM" else text.replace(".", "") or text


def _find_name(head: Word) -> list[Word]:
    """Return the words of the name whose head is `head`, in their order."""
    parts = [head]
    for part in parts:  # The loop appends to `parts`.
        parts += filter(_is_in_name, part.children("flat", "compound", "amod"))
    return sorted(parts, key=attrgetter("id"))


def _is_in_name(word: Word) -> bool:
    """Return whether a dependent is part of the name, as "United" is in "the United Nations"."""
    if word.relation.startswith("amod"):
        return word.form[:1].isupper()
    return word.upos == "PROPN" or (word.relation.startswith("flat") and word.upos != "PUNCT")


def _make_name_term(head: Word, parts: list[Word]) -> Term:
    # Parsers differ on the lemmas of "United States", so a longer name keeps its forms.
    words = [_normalise(part, keep_form=len(parts) > 1) for part in parts]
    initials = "".join(word[:1] for word in words)
    short = {initials, f"{words[0]} {words[-1]}"} if len(words) > 1 else set()
    for cut in range(1, len(words)):
        short |= {" ".join(words[:cut]), " ".join(words[cut:])}
    for of in head.children("nmod"):  # "Federal Bureau of Investigation"
        if of.upos == "PROPN" and (cases := of.children("case")) and of.id > head.id:
            rest = "".join(_normalise(word)[:1] for word in _find_name(of))
            short |= {initials + rest, initials + _normalise(cases[0])[:1] + rest}
    return Term(" ".join(words), "noun", True, frozenset(short))
