"""The `wellformed` filter."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import attrs

import sumfw

from . import faults

PRONOUN = sumfw.Exclusion("about someone or something named elsewhere", soft=True)
QUESTION = sumfw.Exclusion("a question", soft=True)
QUOTATION = sumfw.Exclusion("part of a longer quotation", soft=True)
RUN_ON = sumfw.Exclusion("a run-on", soft=True)
SHORT = sumfw.Exclusion("too short to stand alone", soft=True)
FRAGMENT = sumfw.Exclusion("a fragment", soft=True)
BOILERPLATE = sumfw.Exclusion("boilerplate", soft=True)
MILDEST_FIRST = (SHORT, PRONOUN, QUESTION, RUN_ON, QUOTATION, FRAGMENT, BOILERPLATE)


@attrs.frozen
class Wellformed:
    """Pass over sentences that would read badly alone, unless too little else is left.

    These are fragments, run-ons, questions, pieces of a quotation, page boilerplate, and sentences
    that open on a pronoun with no antecedent.

    >>> text = "The mayor shut the old bridge. She said it was unsafe. Buses now go by the dam."
    >>> sumfw.summarize(text, filters=["wellformed"], sentences=2).text.splitlines()
    ['The mayor shut the old bridge.', 'Buses now go by the dam.']

    The time is linear in the new text.
    """

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        found: list[tuple[sumfw.Sentence, sumfw.Exclusion]] = []
        for _, sentences in groupby(context.new, key=lambda sentence: id(sentence.document)):
            found += _faults(list(sentences), context.language)
        found.sort(key=lambda pair: MILDEST_FIRST.index(pair[1]))
        return sumfw.Screening(dict(found))


def _faults(
    sentences: Sequence[sumfw.Sentence], language: str
) -> Iterator[tuple[sumfw.Sentence, sumfw.Exclusion]]:
    """The worst fault of each sentence of one document."""
    # A missing stop or capital means something only where the writer uses them.
    stopless = _exceptions([s for s in sentences if faults.lacks_stop(s)], sentences)
    uncapitalised = _exceptions([s for s in sentences if faults.lacks_capital(s)], sentences)
    quoted = _quotation_pieces(sentences)
    for sentence in sentences:
        length = faults.length(sentence)
        if faults.is_boilerplate(sentence):
            yield sentence, BOILERPLATE
        elif sentence in uncapitalised or (sentence in stopless and faults.is_cut_short(sentence)):
            yield sentence, FRAGMENT
        elif sentence in quoted:
            yield sentence, QUOTATION
        elif length > faults.MOST_WORDS:
            yield sentence, RUN_ON
        elif sentence.text.endswith(("?", "？", "؟")):
            yield sentence, QUESTION
        elif faults.opens_on_pronoun(sentence, language):
            yield sentence, PRONOUN
        elif length < faults.FEWEST_WORDS or not sentence.terms:
            yield sentence, SHORT


def _exceptions(some: list[sumfw.Sentence], among: Sequence[sumfw.Sentence]) -> set[sumfw.Sentence]:
    return set(some) if len(some) < len(among) / 2 else set()


def _quotation_pieces(sentences: Sequence[sumfw.Sentence]) -> set[sumfw.Sentence]:
    """The sentences with an unpaired quotation mark, and those between two such in a paragraph."""
    unpaired = [i for i, sentence in enumerate(sentences) if faults.quotation_marks(sentence) % 2]
    pieces = {sentences[i] for i in unpaired}
    for first, last in pairwise(unpaired):
        between = sentences[first].document.text[sentences[first].end : sentences[last].start]
        closed = faults.leaves_open(sentences[first]) and not faults.leaves_open(sentences[last])
        if closed and "\n\n" not in between:
            pieces.update(sentences[first:last])
    return pieces
