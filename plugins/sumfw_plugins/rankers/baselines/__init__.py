"""The baseline rankers."""

import sumfw


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, str]:
    return {name.lower(): f"{__name__}.rankers:{name}" for name in ("Lead", "Relevance", "LexRank")}
