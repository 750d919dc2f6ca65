"""Offer a selector each form of a sentence as a rival sentence."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import TypeVar

import attrs

from .._budget import Budget
from .._context import Context, Exclusion, Screening
from .._model import Edit, Sentence
from .._outline import outlined
from .._protocols import Rewriter
from .._text.tokens import tokenize
from .._text.wordings import pieces
from .contracts import call
from .screening import group_copies

T = TypeVar("T")
Forms = Mapping[Sentence, Sequence[Sentence]]

_REWRITTEN = Exclusion("offered in another form", kind="rewritten")


def find_forms(context: Context, rewriters: Sequence[Rewriter], budget: Budget) -> Forms:
    """Return the forms to choose from, for each eligible sentence that has an edit."""
    forms = {}
    for sentence in context.eligible if rewriters else ():
        edits = [edit for each in rewriters for edit in call("rewriter", each, context, sentence)]
        if edits and (was := context.screening.changed.get(sentence)):
            edits = _spare_changes(edits, sentence.text, was.text)
        if edits and not (sentence.is_code or _is_row(sentence)):
            own = _make_forms(sentence, edits)
            # An addition must not put a sentence out of reach.
            if not min(map(budget.cost, own)) > budget.capacity >= budget.cost(sentence):
                forms[sentence] = own
    return forms


def _is_row(sentence: Sentence) -> bool:
    """Return whether it is a table's row, which is shown cell by cell from its document."""
    block = outlined(sentence.document).block_at(sentence.start)
    return block is not None and block.kind == "row"


def offer_forms(context: Context, forms: Forms) -> Context:
    """Return `context` with each form just before its original, which stays as evidence."""
    if not forms:
        return context

    def add_forms(sentences: Iterable[Sentence]) -> list[Sentence]:
        return [*dict.fromkeys(form for s in sentences for form in (*forms.get(s, ()), s))]

    def extend_to_forms(found: Mapping[Sentence, T]) -> dict[Sentence, T]:
        return {form: value for s, value in found.items() for form in add_forms([s])}

    found, new = context.screening, add_forms(context.new)
    replaced = {sentence: _REWRITTEN for sentence, own in forms.items() if sentence not in own}
    groups = [*found.conflicts, *([sentence] for sentence in forms)]
    alike = (
        [s.original for s in group] for group in group_copies(new) if any(s.form_of for s in group)
    )
    screening = Screening(
        {**found.excluded, **replaced},
        extend_to_forms(found.changed),
        [group for group in map(add_forms, [*groups, *alike]) if len(group) > 1],
        extend_to_forms(found.verdicts),
        found.leans,
        extend_to_forms(found.clarity),
    )
    return attrs.evolve(context, new=tuple(new), screening=screening)


def drop_forms(context: Context, screening: Screening) -> Context:
    """Return the context that has each sentence once, as written, and their `screening`."""
    history, new, selected = (
        tuple(dict.fromkeys(sentence.original for sentence in sentences))
        for sentences in (context.history, context.new, context.selected)
    )
    new = tuple(filterfalse(set(history).__contains__, new))
    return attrs.evolve(context, history=history, new=new, selected=selected, screening=screening)


def _make_forms(sentence: Sentence, edits: Sequence[Edit]) -> list[Sentence]:
    """Return the sentence with every edit, and then without the optional ones.

    The forms in between would slow a selector, and are seldom chosen.
    """
    required = [edit for edit in edits if not edit.optional]
    texts = (apply_edits(sentence.text, made) for made in (edits, required))
    return [_make_form(sentence, text) for text in dict.fromkeys(texts) if text] or [sentence]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` after `edits`. Of two that overlap, the earlier or else the longer is made.

    >>> apply_edits("The old dam held.", [Edit(4, 8), Edit(5, 6, "x"), Edit(16, 17, "!")])
    'The dam held!'
    """
    parts: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.start < edit.end, -edit.end)):
        if edit.start >= done:
            parts += text[done : edit.start], edit.text
            done = edit.end
    return " ".join("".join([*parts, text[done:]]).split())


def _spare_changes(edits: Sequence[Edit], text: str, was: str) -> list[Edit]:
    """Return the edits that take nothing from the places where `text` differs from `was`."""
    changes, at = [], 0
    for _, new, changed in pieces(was, text):
        start, at = at, at + len(new)
        if changed:  # Where words were only dropped, the change shows in those on either side.
            changes.append((at - len(new.lstrip()), at) if new else (start - 1, at + 2))
    return [
        edit
        for edit in edits
        if text[edit.start : edit.end] in edit.text
        or not any(start < edit.end and edit.start < end for start, end in changes)
    ]


def _make_form(sentence: Sentence, text: str) -> Sentence:
    """Return a form with the preprocessor's stems. Added words have a length but are no content."""
    if text == sentence.text:
        return sentence
    stem_of = dict(zip(sentence.tokens, sentence.stems, strict=True))
    tokens = tuple(filter(stem_of.__contains__, tokenize(text)))
    stems = tuple(map(stem_of.__getitem__, tokens))
    terms = tuple(filter(set(sentence.terms).__contains__, stems))
    return attrs.evolve(
        sentence, text=text, tokens=tokens, stems=stems, terms=terms, form_of=sentence
    )
