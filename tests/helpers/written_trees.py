"""A short way to write CoNLL-U."""


def tree(words):
    """A tree from "form[/lemma] UPOS head relation [features]" for each word, with commas."""
    rows = []
    for number, word in enumerate(words.split(", "), 1):
        spelling, upos, head, relation, features = [*word.split(), "_"][:5]
        form, _, lemma = spelling.partition("/")
        columns = str(number), form, lemma or form, upos, "_", features, head, relation, "_", "_"
        rows.append("\t".join(columns))
    return "\n".join(rows) + "\n\n"


def name(text):
    first, *rest = text.split()
    return tree(", ".join([f"{first} PROPN 0 root", *(f"{word} PROPN 1 flat" for word in rest)]))
