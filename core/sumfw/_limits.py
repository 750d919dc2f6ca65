"""How much input is too much. Each limit is far above real use."""

import re
from collections.abc import Sequence

from ._errors import UserError
from ._model import Document, Sentence

SOURCE_BYTES = 100_000_000
"""One file, download or line of a task file."""
CHARACTERS = 30_000_000
"""The text analysed at one time."""
SENTENCES = 500_000
"""The sentences behind one summary, read and new."""
SENTENCE_WORDS = 10_000

_STOP = re.compile(r"[.!?。！？।؟](?<!\b[A-Z]\.)(?<!\b[A-Z]\w\.)(?:(?<=[。！？])|\s+(?=[^\sa-z]))")
_LINE = re.compile(r"\n(?=[^\sa-z])")


def check_size(size: int) -> None:
    if size > SOURCE_BYTES:
        raise UserError(f"larger than the limit of {SOURCE_BYTES // 10**6} MB; split it")


def check_characters(size: int) -> None:
    """Raise a `UserError` if `size` characters are more text than is analysed at one time."""
    if size > CHARACTERS:
        raise UserError(f"{size:,} characters of text is over the limit of {CHARACTERS:,}")


def check_before_analysis(documents: Sequence[Document]) -> None:
    """Refuse too many sentences by a rough count, which is far quicker than finding them."""
    check_characters(size := sum(len(document.text) for document in documents))
    if size > 2 * SENTENCES:
        count = sum(
            1 + max(len(end.findall(document.text)) for end in (_STOP, _LINE))
            for document in documents
        )
        if count > SENTENCES:
            raise UserError(f"about {count:,} sentences is over the limit of {SENTENCES:,}")


def check_sentences(sentences: tuple[Sentence, ...]) -> None:
    if len(sentences) > SENTENCES:
        raise UserError(f"{len(sentences):,} sentences is over the limit of {SENTENCES:,}")
    for sentence in sentences:
        if sentence.words > SENTENCE_WORDS:
            raise UserError(
                f"{sentence.document.id}: the sentence at character {sentence.start} has"
                f" {sentence.words:,} words, over the limit of {SENTENCE_WORDS:,};"
                " --preprocessor rules cuts such text into pieces"
            )
