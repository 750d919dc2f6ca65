"""MarginRank: manifold ranking of the new text, suppressed by what was read."""

import sumfw


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, str]:
    return {"marginrank": f"{__name__}.ranker:MarginRank"}
