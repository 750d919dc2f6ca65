"""What the reader was told, as analysed sentences in the order told.

A summary's cost grows with its history. So an update is handed only the latest sentences, and
those that an inverted index finds, whose work does not grow with the story.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter
from zlib import crc32

import attrs

import sumfw

from .database import Connection
from .documents import StoredDocuments, hash_text

RECENT_UPDATES, RECENT = 10, 1000
"""What the last few updates told is always recalled, up to this many sentences."""
POSTINGS = 128
"""For each term, the index gives this many of the latest sentences that have it."""
NEAREST = 4
"""Each new sentence recalls this many of them: those that share most terms with it."""
SHARED = 0.4
"""They must have this share of its terms, and at least two."""
SAME_FRAME = 24
"""It also recalls this many that differ only in figures, and as many that start as it does."""

_NOT_LEFT_OUT = "document_id NOT IN (SELECT value FROM json_each(:left_out))"
_RECENT = f"SELECT update_id, id FROM told WHERE {_NOT_LEFT_OUT} ORDER BY id DESC LIMIT :most"
# The + makes SQLite search by the index of documents, and not scan by id.
_RECENT_IN_THREAD = f"""
    SELECT update_id, id FROM told WHERE {_NOT_LEFT_OUT} AND document_id IN (
        SELECT :thread UNION
        SELECT * FROM (SELECT id FROM documents WHERE thread = :thread ORDER BY id DESC LIMIT :most)
    ) ORDER BY +id DESC LIMIT :most
"""
_LAST_COPIES = f"""
    SELECT DISTINCT (SELECT max(id) FROM told WHERE digest = own.digest AND {_NOT_LEFT_OUT})
    FROM told AS own WHERE id IN (SELECT value FROM json_each(:found)) ORDER BY 1
"""


@attrs.frozen
class History:
    """The tables `told` and `postings`, within one transaction."""

    _db: Connection
    _documents: StoredDocuments

    def add(self, sentences: Iterable[sumfw.Sentence], update: int) -> None:
        """Note that `update` told some sentences of stored documents."""
        postings = []
        for s in sentences:
            fields = bool(s.document.page), s.text, s.start, s.end, s.position
            is_indexed = self._find_latest(s)
            number = self._db.insert(
                "told",
                update_id=update,
                document_id=self._documents.get_number(s.document),
                digest=make_key(s.text),
                sentence=json.dumps([*fields, s.tokens, s.stems, s.terms], ensure_ascii=False),
            )
            if not is_indexed:
                postings += [(key, number) for key in {*_hash_terms(s), *_hash_frames(s)}]
        self._db.executemany("INSERT INTO postings VALUES (?, ?)", sorted(postings))

    def find_copy(self, sentence: sumfw.Sentence) -> sumfw.Sentence | None:
        """Return the sentence with the same text that was told last."""
        number = self._find_latest(sentence)
        return self._load(number) if number else None

    def recall(
        self, new: Sequence[sumfw.Sentence], thread: int | None = None, without: Sequence[int] = ()
    ) -> list[sumfw.Sentence]:
        """Return the latest sentences and those near to `new`, in the order told.

        With a `thread`, only its own sentences count as the latest. Those of the documents numbered
        in `without` are left out. Of copies, only the last is given.
        """
        values = {"thread": thread, "left_out": json.dumps(without), "most": RECENT}
        rows = self._db.execute(_RECENT if thread is None else _RECENT_IN_THREAD, values)
        updates = islice(groupby(rows, key=itemgetter(0)), RECENT_UPDATES)
        found = {number for _, told in updates for _, number in told}
        if self._db.find_value("SELECT 1 FROM told LIMIT 1 OFFSET ?", len(found)):
            found |= self._find_near(new)
        rows = self._db.execute(_LAST_COPIES, values | {"found": json.dumps([*found])})
        return [self._load(number) for (number,) in rows.fetchall() if number]

    def _find_near(self, new: Sequence[sumfw.Sentence]) -> set[int]:
        @cache
        def look_up(key: int) -> list[int]:
            query = "SELECT sentence_id FROM postings WHERE key = ? ORDER BY 1 DESC LIMIT ?"
            return self._db.list_values(query, key, POSTINGS)

        found = set[int]()
        for sentence in new:
            terms = _hash_terms(sentence)
            shared = Counter(chain.from_iterable(map(look_up, terms)))
            least = max(min(2, len(terms)), SHARED * len(terms))
            near = sorted([(count, number) for number, count in shared.items() if count >= least])
            found.update(number for _, number in near[-NEAREST:])
            found.update(*(look_up(frame)[:SAME_FRAME] for frame in _hash_frames(sentence)))
        return found

    def _find_latest(self, sentence: sumfw.Sentence) -> int:
        query = "SELECT max(id) FROM told WHERE digest = ?"
        return self._db.find_value(query, make_key(sentence.text)) or 0

    def _load(self, number: int) -> sumfw.Sentence:
        query = "SELECT document_id, sentence FROM told WHERE id = ?"
        at, content = self._db.execute(query, [number]).fetchone()
        whole, text, start, end, position, *words = json.loads(content)
        document = self._documents.get(at, whole)
        return sumfw.Sentence(text, document, start, end, position, *map(tuple, words))


@lru_cache(maxsize=2**14)
def make_key(text: str) -> bytes:
    """Return what all copies of a sentence have in common."""
    return hash_text(text.casefold())[:16]


def _hash_terms(sentence: sumfw.Sentence) -> list[int]:
    return [crc32(term.encode()) for term in {*(sentence.terms or sentence.tokens)}]


def _hash_frames(sentence: sumfw.Sentence) -> list[int]:
    """Return three keys of the index: of its text, its words without figures, and its opening."""
    words = [term for term in sentence.terms if not term[:1].isdigit()]
    frames = make_key(sentence.text), sorted(set(words)), tuple(words[:3])
    return [crc32(repr(frame).encode()) for frame in frames]
