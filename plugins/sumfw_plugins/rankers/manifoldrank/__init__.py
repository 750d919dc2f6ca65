"""Manifold ranking of the new text alone."""

import sumfw


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, str]:
    return {"manifoldrank": f"{__name__}.ranker:ManifoldRank"}
