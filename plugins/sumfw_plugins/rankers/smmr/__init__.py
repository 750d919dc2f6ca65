"""SMMR: relevance, discounted by overlap with what was read."""

import sumfw


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, str]:
    return {"smmr": f"{__name__}.ranker:Smmr"}
