"""The `wellformed` filter."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

import attrs

import sumfw
from sumfw import Exclusion, Sentence

from . import faults
from .clarity import clarity, points_back
from .glue import is_glued

RUN_ON = Exclusion("a run-on", soft=True)
QUESTION = Exclusion("a question", soft=True)
QUOTATION = Exclusion("part of a longer quotation", soft=True)
CAPTION = Exclusion("the caption of a picture", soft=True)
FRAGMENT = Exclusion("a fragment", soft=True)
BOILERPLATE = Exclusion("boilerplate", soft=True)
MILDEST_FIRST = (RUN_ON, QUESTION, QUOTATION, CAPTION, FRAGMENT, BOILERPLATE)

CLEAR = 0.4  # A sentence of this clarity never leans for its clarity alone,
BEST = 30  # nor does one with half the clarity of this many best, or of the better half.
MOST_WORDS = 65
NARROW = 0.25  # A query is narrow if under this share of the sentences match it.


@attrs.frozen
class Wellformed:
    """Rate how well each sentence reads alone, and pass over those that read badly.

    The rating, `clarity`, is a fitted model of a news lead. A sentence that rates far below the
    best, or opens on a pronoun, is chosen only with the one before it. Fragments, run-ons,
    questions, pieces of a quotation, captions and boilerplate are used only if little else is left.

    >>> text = "Sign up for our newsletter. The mayor shut the old bridge. Who knew?"
    >>> sumfw.summarize(text, filters=["wellformed"], sentences=1).text
    'The mayor shut the old bridge.'

    The time is linear in the new text.
    """

    strict: bool = sumfw.option(
        False, "Leave room unfilled rather than use questions, boilerplate or cut sentences."
    )

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        rated = {sentence: clarity(sentence, context.language) for sentence in context.new}
        unclear = _unclear(rated, context.query)
        found: dict[Sentence, Exclusion] = {}
        leans: dict[Sentence, Sentence] = {}
        for _, run in groupby(context.new, key=lambda sentence: id(sentence.document)):
            sentences = list(run)
            found.update(_faults(sentences, context.language))
            prose = [s for s in sentences if found.get(s) not in (CAPTION, FRAGMENT, BOILERPLATE)]
            for before, sentence in pairwise(prose):
                if sentence in unclear or points_back(sentence, context.language):
                    leans[sentence] = before
        order = sorted(found, key=lambda s: (MILDEST_FIRST.index(found[s]), -rated[s]))
        excluded = {sentence: found[sentence] for sentence in order}
        if self.strict and context.limited:
            excluded |= {s: attrs.evolve(found[s], soft=False) for s in _padding(found, context)}
        return sumfw.Screening(excluded, leans=leans, clarity=rated)


def _unclear(rated: Mapping[Sentence, float], query: Sentence | None) -> set[Sentence]:
    """The bar falls with the text, since mail and fiction have few sentences like a news lead."""
    best = sorted(rated.values(), reverse=True)[: min(BEST, len(rated) // 2) + 1]
    bar = min(CLEAR, min(best, default=0) / 2)
    asked = set(query.terms if query else ())
    answers = {sentence for sentence in rated if not asked.isdisjoint(sentence.terms)}
    unclear = {sentence for sentence in rated if rated[sentence] < bar}
    return unclear - answers if len(answers) < NARROW * len(rated) else unclear


def _padding(found: Mapping[Sentence, Exclusion], context: sumfw.Context) -> list[Sentence]:
    """A cut sentence is still worth showing if it changes a fact, or is all the news there is."""
    cut = (QUOTATION, CAPTION)
    poor = (QUESTION, BOILERPLATE, *cut)
    has_better = any(found.get(sentence) not in poor for sentence in context.eligible)
    return [
        sentence
        for sentence, fault in found.items()
        if fault in poor
        and (fault not in cut or (has_better and sentence not in context.screening.changed))
    ]


def _faults(sentences: Sequence[Sentence], language: str) -> Iterator[tuple[Sentence, Exclusion]]:
    """The worst fault of each sentence of one document."""
    # A missing stop or capital means something only where the writer uses them.
    stopless, uncapitalised = (
        some if len(some := [*filter(sign, sentences)]) < len(sentences) / 2 else []
        for sign in (faults.lacks_stop, faults.lacks_capital)
    )
    fragments = {*uncapitalised, *filter(faults.is_cut_short, stopless)}
    captions = {s for s, following in pairwise(sentences) if faults.is_caption(s, following)}
    for sentence in sentences:
        if faults.is_boilerplate(sentence):
            yield sentence, BOILERPLATE
        elif sentence in captions:
            yield sentence, CAPTION
        elif sentence in fragments or sentence.text.rstrip("])").endswith(("…", "...")):
            yield sentence, FRAGMENT
        elif faults.quotation_marks(sentence) % 2:
            yield sentence, QUOTATION
        elif faults.is_question(sentence):
            yield sentence, QUESTION
        elif faults.length(sentence) > MOST_WORDS or is_glued(sentence, language):
            yield sentence, RUN_ON
