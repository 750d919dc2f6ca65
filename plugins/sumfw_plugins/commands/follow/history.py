"""A story's analysed sentences, kept so that a run need not analyse the history again."""

import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

import attrs

import sumfw
from sumfw.toolkit.recall import fingerprint, recall

from .story import Story, digest


@attrs.frozen
class History:
    story: Story
    query: sumfw.Sentence | None

    @classmethod
    def analysed_by(cls, pipeline: sumfw.Pipeline, story: Story) -> "History":
        """The history as `pipeline` would analyse it; it is redone if another analysis made it."""
        history, config = cls(story, pipeline.query), pipeline.config
        analysis = json.dumps([sumfw.__version__, config["language"], config["preprocessor"]])
        if story.db.execute("SELECT analysis FROM story").fetchone() != (analysis,):
            story.db.execute("DELETE FROM sentences")
            for documents in filter(None, map(story.documents, story.updates())):
                history.add(pipeline.analyse(documents))
            story.db.execute("UPDATE story SET analysis = ?", [analysis])
        return history

    def add(self, sentences: Iterable[sumfw.Sentence]) -> None:
        """Keep those of `sentences` that are not here yet. The story must hold their documents."""
        for document, own in groupby(sentences, key=lambda sentence: sentence.document):
            at = self.story.number_of(document)
            self.story.db.executemany(
                "INSERT OR IGNORE INTO sentences VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                ((at, key(s), fingerprint(s), s.start, s.end, s.position, _words(s)) for s in own),
            )

    def bearing_on(
        self, new: Sequence[sumfw.Sentence], before: int = sys.maxsize
    ) -> list[sumfw.Sentence]:
        """The read sentences that `recall` finds, oldest first.

        Only the documents that are numbered below `before` count as read.
        """
        db = self.story.db
        # The plus keeps SQLite from going through the index, which would need a sort.
        rows = db.execute(
            "SELECT id, fingerprint FROM sentences WHERE +document_id < ? ORDER BY id", [before]
        ).fetchall()
        document_at = cache(self.story.document)

        def load(number: int) -> sumfw.Sentence:
            at, start, end, position, words = db.execute(
                "SELECT document_id, start, stop, position, words FROM sentences WHERE id = ?",
                [number],
            ).fetchone()
            document = document_at(at)
            text = " ".join(document.text[start:end].split())
            tokens, stems, terms = map(tuple, json.loads(words))
            return sumfw.Sentence(text, document, start, end, position, tokens, stems, terms)

        return [load(rows[i][0]) for i in recall(new, [row[1] for row in rows], self.query)]


def key(sentence: sumfw.Sentence) -> bytes:
    """What all copies of a sentence have in common."""
    return digest(sentence.text.casefold())[:16]


def _words(sentence: sumfw.Sentence) -> str:
    words = sentence.tokens, sentence.stems, sentence.terms
    return json.dumps(words, ensure_ascii=False, separators=(",", ":"))
