"""SMMR."""

import attrs
import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import extractOne

import sumfw
from sumfw.toolkit.graph import Floats, prior

from .runs import Terms, longest_shared_runs


@attrs.frozen
class Smmr:
    """Scalable MMR: relevance to the query, times novelty against what was read.

    The score is (a cos(s, Q) + (1 - a) JW(s, Q)) (1 - LCS(s))^f. JW is the mean, over the query's
    terms, of the best Jaro-Winkler match among the sentence's terms not yet taken. LCS is the
    longest run of terms that s shares with any read sentence, over the length of s.

    >>> new, read = "The dam held firm. The dam needs repairs.", "The dam held firm."
    >>> sumfw.summarize(new, read=read, query="dam", ranker=Smmr(), sentences=1, filters=[]).text
    'The dam needs repairs.'

    The runs are found exactly, by one sort of the text for each length of run.

    The paper leaves the divisor of LCS open. Here selected sentences count as read, and with no
    query a sentence's relevance is its centrality, scaled so that the highest is 1.

    After Boudin, El-Bèze and Torres-Moreno, 2008.
    """

    cosine: float = sumfw.option(0.7, "The cosine's share of relevance: a.", minimum=0, maximum=1)
    novelty: float = sumfw.option(0.5, "The exponent f; 0 ignores what was read.", minimum=0)

    def rank(self, context: sumfw.Context) -> Floats:
        def first() -> dict[sumfw.Sentence, float]:
            return dict(zip(context.new, self._relevance(context).tolist(), strict=True))

        relevance = context.cached((self, len(context.history) + len(context.new)), first)
        terms = [sentence.terms for sentence in context.candidates]
        runs = longest_shared_runs(terms, [s.terms for s in (*context.history, *context.selected)])
        overlap = np.array(runs) / np.maximum([len(each) for each in terms], 1)
        scores = np.array([relevance[s] for s in context.candidates])
        return np.asarray(scores * (1 - overlap) ** self.novelty)

    def _relevance(self, context: sumfw.Context) -> Floats:
        if not context.query:
            centrality = prior(context, context.new, "centroid")
            return np.asarray(centrality / centrality.max(initial=0))
        matches = np.array([_match(context.query.terms, s.terms) for s in context.new])
        cosines = context.graph.relevance(context.rows(context.new))
        return np.asarray(self.cosine * cosines + (1 - self.cosine) * matches)


def _match(query: Terms, terms: Terms) -> float:
    free, total = list(terms), 0.0
    for asked in query[: len(terms)]:
        _, similarity, position = extractOne(asked, free, scorer=JaroWinkler.similarity)
        total += similarity
        del free[position]
    return total / len(query)
