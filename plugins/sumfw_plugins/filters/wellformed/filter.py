"""The `wellformed` filter."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

import attrs

import sumfw
from sumfw import Exclusion, Sentence

from .boilerplate import is_boilerplate, is_caption, resembles_boilerplate
from .clarity import Shape, measure_shape, rate_clarity
from .glue import is_glued

CODE = Exclusion("code", soft=True)
DANGLING = Exclusion("about someone or something named elsewhere", soft=True)
RUN_ON = Exclusion("a run-on", soft=True)
QUESTION = Exclusion("a question", soft=True)
QUOTATION = Exclusion("part of a longer quotation", soft=True)
CAPTION = Exclusion("the caption of a picture", soft=True)
FRAGMENT = Exclusion("a fragment", soft=True)
FURNITURE = Exclusion("perhaps boilerplate", soft=True)
BOILERPLATE = Exclusion("boilerplate")
NO_PROSE = (CAPTION, FRAGMENT, FURNITURE, BOILERPLATE)
MILDEST_FIRST = (DANGLING, RUN_ON, QUESTION, QUOTATION, *NO_PROSE)

MOST_WORDS = 65
WHOLE_WORDS = 15  # A sentence this long is likely whole, even if it has no stop.

_THIRD_PERSON = {"he", "she", "him", "they"}
# No name comes before the pronoun, not even as the first word. After "said" it means the speaker.
_EARLY_PRONOUN = re.compile(
    r"\W*(?:The|An?|On|In|After|When|\w+(?:[^aeiosu]s|ed|ing))(?:,? [a-z-]+)*?"
    r"(?<!said|says)(?<!say) (?:he|she|him)\b"
)
_PRONOUN_SPEAKS = re.compile(r"""[,?!]["'”’]* (?:he|she|they) (?:said|says?|told|wrote|\w+ed)\b""")
_BARE_QUOTATION = re.compile(r"""(?:["“]|``)[^"“”`]*[.!?](?:["”]|'')""")


@attrs.frozen
class Wellformed:
    """Leave out boilerplate, and pass over the sentences that would read badly alone.

    One that points back, names no speaker, or is under half as long as is usual in its text, is
    chosen only with the one before it. Fragments, run-ons, questions, pieces of a quotation,
    captions and what only resembles boilerplate are used only if everything fits or little else is
    left. So is code, unless it has all the words of the query. It also rates each sentence's
    `clarity`.

    >>> text = "Sign up for our newsletter. The mayor shut the old bridge. Who knew?"
    >>> sumfw.summarize(text, filters=["wellformed"], sentences=1).text
    'The mayor shut the old bridge.'

    The time is linear in the new text.
    """

    strict: bool = sumfw.option(
        False, "Leave room unfilled rather than use questions, captions or cut quotations."
    )

    def screen(self, context: sumfw.Context) -> sumfw.Screening:
        shapes = {s: measure_shape(s, context.language) for s in context.new if not s.is_code}
        clarity = {s: rate_clarity(s, shape, context.language) for s, shape in shapes.items()}
        short = median([shape.length for shape in shapes.values()] or [0]) / 2
        found: dict[Sentence, Exclusion] = {}
        leans: dict[Sentence, Sentence] = {}
        for _, run in groupby(shapes, key=lambda sentence: id(sentence.document)):
            sentences = list(run)
            found.update(_find_faults(sentences, shapes, context.language))
            prose = [s for s in sentences if found.get(s) not in NO_PROSE]
            for before, sentence in zip([None, *prose], prose, strict=False):
                dangles = shapes[sentence].points_back or _names_nobody(sentence)
                is_short = shapes[sentence].length < short
                if before and (dangles or is_short):
                    leans[sentence] = before
                elif dangles or (is_short and len(sentence.terms) < 2):
                    found.setdefault(sentence, DANGLING)
        order = sorted(found, key=lambda s: (MILDEST_FIRST.index(found[s]), -clarity[s]))
        excluded = {s: self._settle(found[s], s, context) for s in order}
        asked = set(context.query.terms) if context.query else None
        code = (s for s in context.new if s.is_code and not (asked and asked <= set(s.terms)))
        return sumfw.Screening(excluded | dict.fromkeys(code, CODE), leans=leans, clarity=clarity)

    def _settle(self, fault: Exclusion, sentence: Sentence, context: sumfw.Context) -> Exclusion:
        """Return the exclusion for a fault. Without a limit, nothing is left out for good."""
        if not context.limited:
            return attrs.evolve(fault, soft=True)
        if self.strict and fault in (QUESTION, QUOTATION, CAPTION):
            return attrs.evolve(fault, soft=sentence in context.screening.changed)
        return fault


def _find_faults(
    sentences: Sequence[Sentence], shapes: dict[Sentence, Shape], language: str
) -> Iterator[tuple[Sentence, Exclusion]]:
    """Yield the worst fault of each sentence of one document."""
    stopless = [sentence for sentence in sentences if shapes[sentence].lacks_stop]
    # "iPhone" lacks no capital.
    uncapitalised = [s for s in sentences if s.text[0].islower() and s.text.split()[0].islower()]
    # A missing stop or capital means something only where the writer uses them.
    fragments = set(uncapitalised if len(uncapitalised) < len(sentences) / 2 else ())
    if len(stopless) < len(sentences) / 2:
        fragments.update(
            s for s in stopless if s.text[-1] in ",;:-–—" or shapes[s].length < WHOLE_WORDS
        )
    captions = {s for s, following in pairwise(sentences) if is_caption(s, following)}
    for sentence in sentences:
        if resembles_boilerplate(sentence):
            yield sentence, BOILERPLATE if is_boilerplate(sentence, language) else FURNITURE
        elif sentence in captions:
            yield sentence, CAPTION
        elif sentence in fragments or sentence.text.rstrip("])").endswith(("…", "..")):
            yield sentence, FRAGMENT
        elif shapes[sentence].quotation_marks % 2:
            yield sentence, QUOTATION
        elif sentence.text.endswith(("?", "？", "؟")):
            yield sentence, QUESTION
        elif shapes[sentence].length > MOST_WORDS or is_glued(sentence, language):
            yield sentence, RUN_ON


def _names_nobody(sentence: Sentence) -> bool:
    """Return whether it has a pronoun before any name, or quotes someone whom it does not name."""
    text = sentence.text
    has_pronoun = not _THIRD_PERSON.isdisjoint(sentence.tokens)
    lacks_name = has_pronoun and (_EARLY_PRONOUN.match(text) or _PRONOUN_SPEAKS.search(text))
    return bool(lacks_name or _BARE_QUOTATION.fullmatch(text))
