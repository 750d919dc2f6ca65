"""Group articles by the rare words that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import attrs
import numpy as np
from numpy.typing import NDArray

import sumfw
from sumfw.toolkit.text import first_words
from sumfw.toolkit.words import make_sentence

if TYPE_CHECKING:  # Every summary imports this module, to record its options.
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Labels = NDArray[np.intp]

ARTICLES = 10_000  # The most in one batch. The distances between that many take 0.4 GB.
OPENING = 250  # The words to read. The rest is background, which stories may share.
LEAD = 20  # This many distinct terms tell the event, and later ones count for less.
UNSEEN = 50  # Added to the number of articles in the IDF, so that a small batch has rare words.
LATEST = 5  # Only this many of a story's latest articles stand for it, since its subject drifts.

# An article's "outsiders" are the articles of other groups. If the nearest of them are unusually
# close, then the stories of this batch are alike, and the article's cosines get a penalty.
OUTSIDERS = 20  # How many of the nearest to average.
SHARE = 0.2  # Or this share of all, if that is more: in a large batch some are near by chance.
USUAL = 0.05  # On a morning of mixed news, their mean cosine is under this.
ASSUMED = 2  # Imaginary outsiders at the usual cosine, which smooth the mean of a few real ones.
SLOPE = 2  # The penalty for each unit of mean cosine above the usual.

_BLOCK = 500  # The rows of cosines that are held at once.


@attrs.frozen
class Linkage:
    """Group articles by average linkage on the cosine of their openings.

    An article is the TF-IDF vector of its title, twice, and its opening, with sublinear counts and
    more weight on early words. Groups merge while the mean cosine between them is at least
    `threshold`. Stories of one field share many words, so each group is then sorted again: an
    article that is close to many articles of other groups needs a higher cosine. Last, each group
    joins the read story with the article that is nearest to it, if that reaches `continues`.

    >>> news = ["Orle dam leaks.", "Rovers win the cup.", "Crews mend the Orle dam."]
    >>> Linkage().group([sumfw.Document(text) for text in news], [], "en")
    [0, 1, 0]

    Time and memory are quadratic in the new articles, and linear in the read ones.
    """

    threshold: float = sumfw.option(
        0.11, "The least mean cosine within a story.", minimum=0.001, maximum=1
    )
    # Higher, since among many read articles some are near by chance.
    continues: float = sumfw.option(
        0.17, "The least mean cosine to an article of a read story.", minimum=0.001, maximum=1
    )

    def group(
        self,
        documents: Sequence[sumfw.Document],
        stories: Sequence[Sequence[sumfw.Document]],
        language: str,
    ) -> list[int]:
        if len(documents) > ARTICLES:
            raise sumfw.UserError(
                f"{len(documents):,} articles is over the limit of {ARTICLES:,} in one digest"
            )
        if not documents:
            return []
        latest = [story[-LATEST:] for story in stories]
        story_of = [number for number, story in enumerate(latest) for _ in story]
        vectors = _compute_vectors([*documents, *chain(*latest)], language)
        new, read = vectors[: len(documents)], vectors[len(documents) :].T.tocsr()
        labels = np.zeros(len(documents), np.intp)
        for number, members in enumerate(sorted(self._cluster(new), key=min)):
            labels[members] = len(stories) + number
            if stories and (cosines := (new[members] @ read).mean(axis=0)).max() >= self.continues:
                labels[members] = story_of[cosines.argmax()]
        return [*map(int, labels)]

    def _cluster(self, vectors: csr_array) -> Iterator[Labels]:
        """Yield the rows of each group."""
        everyone, distances = np.arange(vectors.shape[0]), _compute_distances(vectors)
        # In the condensed form, the pair i < j is at starts[i] + j.
        starts = everyone * (2 * len(everyone) - everyone - 3) // 2 - 1

        def look_up(row: np.intp, others: Labels) -> Floats:
            places: Labels = starts[np.minimum(row, others)] + np.maximum(row, others)
            return distances[places]

        def compute_penalties(members: Labels) -> Floats:
            outsiders = np.delete(everyone, members)
            return np.array([_compute_penalty(look_up(row, outsiders)) for row in members])

        for members in self._link(distances, everyone):
            if len(members) == 1 or not (penalties := compute_penalties(members)).any():
                yield members
                continue
            penalised = [
                look_up(row, members[n + 1 :]) + penalties[n] + penalties[n + 1 :]
                for n, row in enumerate(members)
            ]
            yield from self._link(np.concatenate(penalised), members)

    def _link(self, distances: Floats, rows: Labels) -> list[Labels]:
        """Return `rows` in groups, given the distances between them."""
        if distances.max(initial=0) <= 1 - self.threshold:  # This common case needs no import.
            return [rows]
        from scipy.cluster.hierarchy import fcluster, linkage

        labels = fcluster(linkage(distances, "average"), 1 - self.threshold, "distance")
        return [rows[labels == label] for label in np.unique(labels)]


def _compute_vectors(documents: Sequence[sumfw.Document], language: str) -> csr_array:
    """Return a unit TF-IDF vector for the title and opening of each document."""
    from scipy.sparse import csr_array

    articles = [_count_terms(document, language) for document in documents]
    terms = [*chain(*articles)]
    column_of = {term: column for column, term in enumerate(dict.fromkeys(terms))}
    columns = np.array([*map(column_of.get, terms)], np.intp)
    rows = np.repeat(range(len(articles)), [*map(len, articles)])
    counts = np.fromiter(chain(*(article.values() for article in articles)), float)

    rarity = 1 + np.log((1 + len(documents) + UNSEEN) / (1 + np.bincount(columns)))
    earlier_terms = np.arange(len(rows)) - np.searchsorted(rows, rows)
    earliness = np.maximum(earlier_terms / LEAD, 1) ** (-1 / 3)
    weights = (1 + np.log(counts)) * rarity[columns] * earliness
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return csr_array((weights, (rows, columns)), shape=(len(articles), len(column_of) + 1))


def _count_terms(document: sumfw.Document, language: str) -> Counter[str]:
    text = f"{document.title or ''} " * 2 + first_words(document.text[: 7 * OPENING], OPENING)
    return Counter(make_sentence(sumfw.Document(text), 0, len(text), 0, language).terms)


def _compute_distances(vectors: csr_array) -> Floats:
    """Return 1 - cosine for each pair of rows, in scipy's condensed form."""
    size, start = vectors.shape[0], 0
    distances = np.empty(size * (size - 1) // 2)
    for first in range(0, size, _BLOCK):
        block = (vectors[first : first + _BLOCK] @ vectors[first:].T).toarray()
        for n, cosines in enumerate(block):
            later = cosines[n + 1 :]
            distances[start : start + len(later)] = 1 - later
            start += len(later)
    return distances.clip(0, out=distances)


def _compute_penalty(to_outsiders: Floats) -> float:
    """Return what to take off an article's cosines, given its distances to its outsiders."""
    nearest = 1 - np.sort(to_outsiders)[: max(OUTSIDERS, int(SHARE * len(to_outsiders)))]
    return SLOPE * max(float((nearest - USUAL).sum()) / (len(nearest) + ASSUMED), 0)
