"""The prior `news`."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from sumfw import Context, Sentence
from sumfw.toolkit.graph import Floats, prior
from sumfw.toolkit.ranking import bearings, terms_by_document

_LEAST = 1e-9  # The prior is scaled to length 1, so it must not be all zeros.


def news_prior(context: Context, sentences: Sequence[Sentence]) -> Floats:
    """clarity^2 x relevance or, with no query, clarity^2 x bearing / sqrt(1 + position).

    Only new sentences have a clarity and a bearing. The read ones get the means.
    """
    clarity = context.screening.clarity
    usual = fmean(clarity.values()) if clarity else 1
    p = prior(context, sentences)
    if not context.query:
        bearing = bearings(terms_by_document(context.new))
        mean = fmean(bearing.values())
        p = np.sqrt(p) * [bearing.get(id(s.document), mean) for s in sentences]
    factors = np.square([clarity.get(sentence, usual) for sentence in sentences])
    return np.asarray(p * np.maximum(factors, _LEAST))
