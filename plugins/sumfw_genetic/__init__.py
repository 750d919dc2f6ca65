"""Selectors that search for the summary that a scorer likes best."""

import sumfw


@sumfw.hookimpl
def sumfw_selectors() -> dict[str, str]:
    return {"greedy": "sumfw_genetic.greedy:Greedy", "genetic": "sumfw_genetic.genetic:Genetic"}
