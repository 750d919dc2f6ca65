"""Manifold ranking."""

import attrs

import sumfw
from sumfw.toolkit.graph import Floats, Prior, fixed_point, inner, normalised, prior


@attrs.frozen
class ManifoldRank:
    """Spread the prior over the graph of the new text: f = (1 - a)(I - a S)^-1 p.

    S is D^-1/2 W D^-1/2 over the candidates, and p has length 1. What was read plays no part.

    >>> text = "Shops are open. The road flooded. Crews drain the flooded road."
    >>> sumfw.summarize(text, ranker=ManifoldRank(), query="crews", sentences=2, filters=[]).text
    'The road flooded.\\nCrews drain the flooded road.'

    It costs up to a few hundred products with the graph.

    The query is a prior on the sentences, as in the MarginRank paper, not a node of the graph.

    After Zhou, Weston, Gretton, Bousquet and Schölkopf, 2004.
    """

    alpha: float = sumfw.option(0.95, "How far scores spread: a.", minimum=0, maximum=0.999)
    prior: Prior = sumfw.option("position", "The prior when there is no query.")

    def rank(self, context: sumfw.Context) -> Floats:
        spread = normalised(context.graph, context.rows(context.candidates)).product
        p = prior(context, context.candidates, self.prior)
        p = p / inner(p, p) ** 0.5
        return fixed_point(lambda f: self.alpha * spread(f) + (1 - self.alpha) * p, p, self.alpha)
