"""The preprocessors that need no model."""

import re
from collections.abc import Iterator, Sequence

import attrs

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import count_words, decode, first_words, read_bytes
from sumfw.toolkit.words import make_sentence, tokenize

from .body import find_body
from .languages import check_language
from .layout import find_lines
from .sentences import split_sentences

Span = tuple[int, int]

LONGEST_WORDS = 1_000
"""Anything longer is no sentence, but a transcript without stops or the like."""
PIECE_WORDS = 30

_COMMENT = re.compile(r"(?m)(?:^|\s)[#|].*")  # As NLTK's, Solr's and Snowball's lists have them.


@attrs.frozen
class _Preprocessor:
    """Analyses the spans that a subclass takes for sentences."""

    stop_list: str | None = sumfw.option(None, "A file of stop words, in place of the language's.")
    _own_stop_words: frozenset[str] | None = attrs.field(init=False, repr=False)

    @_own_stop_words.default
    def _read(self) -> frozenset[str] | None:
        return _read_stop_list(self.stop_list) if self.stop_list else None

    def analyse(self, documents: Sequence[sumfw.Document], language: str) -> list[sumfw.Sentence]:
        check_language(documents, language)
        sentences: list[sumfw.Sentence] = []
        for document in documents:
            position = 0
            for start, end in _cut_long_spans(document, self._find_spans(document, language)):
                sentence = make_sentence(document, start, end, position, language)
                if sentence.tokens:
                    sentences.append(sentence)
                    position += 1
        if self._own_stop_words is None:
            return sentences
        return [_apply_stop_list(sentence, self._own_stop_words) for sentence in sentences]

    def _find_spans(self, document: sumfw.Document, language: str) -> list[Span]:
        raise NotImplementedError


@attrs.frozen
class Rules(_Preprocessor):
    """Cut sentences by punctuation and layout, and set aside headings, bylines and references.

    >>> document = sumfw.Document("Dam holds\\nDr. Ames saw the dam\\nat dawn. It held.")
    >>> [sentence.text for sentence in Rules().analyse([document], "en")]
    ['Dr. Ames saw the dam at dawn.', 'It held.']

    The time is linear in the length of the text.
    """

    def _find_spans(self, document: sumfw.Document, language: str) -> list[Span]:
        text = document.text
        spans: list[Span] = []
        for start, end, _, is_whole in find_body(document, language):
            spans += [(start, end)] if is_whole else split_sentences(text, start, end, language)
        return spans


@attrs.frozen
class Lines(_Preprocessor):
    """Take each line that holds a word as one sentence.

    >>> document = sumfw.Document("Dam holds\\n\\nIt held. Crews left.")
    >>> [sentence.text for sentence in Lines().analyse([document], "en")]
    ['Dam holds', 'It held. Crews left.']
    """

    def _find_spans(self, document: sumfw.Document, language: str) -> list[Span]:
        return [line.span() for line in find_lines(document.text)]


def _cut_long_spans(document: sumfw.Document, spans: list[Span]) -> Iterator[Span]:
    """Yield `spans`, with each one of over `LONGEST_WORDS` in pieces. Code stays whole."""
    text, longest = document.text, 0
    for start, end in spans:
        words = count_words(text[start:end]) if end - start > LONGEST_WORDS else 0
        if words <= LONGEST_WORDS or text.startswith(("```", "~~~"), start):
            yield start, end
            continue
        longest = max(longest, words)
        while start < end:
            window = text[start : min(end, start + 50 * PIECE_WORDS)]
            piece = first_words(window, PIECE_WORDS)
            if piece:
                yield start + len(piece) - len(piece.lstrip()), start + len(piece)
            start += len(piece or window)
    if longest:
        sumfw.warn(
            f"{document.id or 'the text'}: {longest:,} words with no end of a sentence;"
            f" cutting them into pieces of {PIECE_WORDS}"
        )


def _read_stop_list(path: str) -> frozenset[str]:
    """Return the words of a file as tokens. White space, commas and semicolons part them."""
    with located(path):
        text = _COMMENT.sub("", decode(read_bytes(path), name=path))
    entries = map(tokenize, re.split(r"[\s,;]+", text))
    # A text never has "e-mail" as one token, and neither half is a stop word for it.
    return frozenset(tokens[0] for tokens in entries if len(tokens) == 1)


def _apply_stop_list(sentence: sumfw.Sentence, stop_list: frozenset[str]) -> sumfw.Sentence:
    """Return `sentence`, with the stems of its tokens that are not in `stop_list` as its terms."""
    words = zip(sentence.tokens, sentence.stems, strict=True)
    terms = tuple(stem for token, stem in words if token not in stop_list)
    return attrs.evolve(sentence, terms=terms)
