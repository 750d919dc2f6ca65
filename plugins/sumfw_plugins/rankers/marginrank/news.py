"""The prior `news`."""

import numpy as np

from sumfw import Context
from sumfw.toolkit.graph import Floats, inner, prior
from sumfw.toolkit.ranking import bearings, terms_by_document

# The prior of a read sentence, over the root mean square of the new ones'. With much less, the
# history would barely suppress, and a solve could seldom be certified.
READ = 0.7
_LEAST = 1e-9  # The prior is scaled to length 1, so it must not be all zeros.


def news_prior(context: Context) -> Floats:
    """For the history and then the new sentences.

    A new one has clarity x relevance or, with no query, clarity^2 x bearing / sqrt(1 + position).
    """
    clarity = np.maximum([context.screening.clarity.get(s, 1) for s in context.new], _LEAST)
    p = prior(context, context.new)
    if not context.query:
        bearing = bearings(terms_by_document(context.new))
        p = np.sqrt(p) * clarity * [bearing[id(s.document)] for s in context.new]
    p = p * clarity
    return np.append(np.full(len(context.history), READ * np.sqrt(inner(p, p) / len(p))), p)
