"""Search all that a story has seen, whether or not it was shown."""

import re
from collections.abc import Iterable, Sequence

import attrs

import sumfw

from ..words import remove_accents
from .database import Connection
from .documents import StoredDocuments
from .history import make_key

_PHRASE = re.compile(r'["“„]([^"“”]+)["”“]')
_MATCHES = """
    SELECT seen.text, document_id, start, stop,
        ifnull(documents.date, substr(updates.time, 1, 10)) AS day
    FROM seen
    CROSS JOIN documents ON documents.id = document_id
    CROSS JOIN updates ON updates.id = update_id
    WHERE {}
    ORDER BY day DESC, time(documents.time) DESC, document_id DESC, start
"""


def add_seen(
    db: Connection, sentences: Iterable[sumfw.Sentence], number: int, language: str
) -> None:
    """Make the sentences of the document with that number searchable."""
    for s in sentences:
        place, words = (number, s.start, s.end), map(_join, (s.tokens, s.stems))
        row = make_key(s.text), *place, language, *words, s.text
        db.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def find_seen(
    db: Connection, text: str, pipeline: sumfw.Pipeline, most: int | None
) -> tuple[list[sumfw.Pick], int]:
    """Return the newest sentences with all the words of `text`, and how many there are in all.

    A word may have any inflection, but words in double quotation marks must stand side by side in
    the form given. A sentence comes once, from the first document that had it. A document with no
    date has the day on which it was fetched.
    """
    # A few words do not tell their language, so they are analysed in each that the story has.
    tests, values = [], []
    for language in db.list_values("SELECT DISTINCT language FROM seen") or ["en"]:
        test, own = _make_condition(text, pipeline.replace(language=language))
        tests.append(f"{test} AND +seen.language = ?")  # The + keeps SQLite to one scan.
        values += [*own, language]
    rows = db.execute(_MATCHES.format(" OR ".join(tests)), values).fetchall()
    documents, picks = StoredDocuments(db), []
    for sentence, number, start, end, day in rows[:most]:
        document = documents.get(number)
        dated = document if document.date else attrs.evolve(document, date=day)
        picks.append(sumfw.Pick(sentence, dated, start, end, 1.0))
    return picks, len(rows)


def _make_condition(text: str, pipeline: sumfw.Pipeline) -> tuple[str, list[str]]:
    """Return what a row of `seen` must meet, as SQL and its values."""

    def analyse(part: str) -> Sequence[sumfw.Sentence]:
        return pipeline.analyse([sumfw.Document(" ".join(part.split()))])

    parts = analyse(text)
    words = [word for part in parts for word in zip(part.tokens, part.stems, strict=True)]
    if not words:
        raise sumfw.UserError(f"there is no word to search for in {text!r}")
    terms = {term for part in parts for term in part.terms}
    words = [word for word in words if word[1] in terms] or words
    # A stemmer may cut a word elsewhere when its accents are missing, so the token counts too.
    tests = ["(instr(tokens, ?) OR instr(stems, ?))"] * len(words)
    values = [_join([form]) for word in words for form in word]
    for phrase in _PHRASE.findall(text):
        if tokens := [token for part in analyse(phrase) for token in part.tokens]:
            tests.append("instr(tokens, ?)")
            values.append(_join(tokens))
    return " AND ".join(tests), values


def _join(words: Sequence[str]) -> str:
    text = " ".join(words)
    return f" {text if text.isascii() else ' '.join(map(remove_accents, words))} "
