"""Concept coverage, as an integer program."""

import sumfw


@sumfw.hookimpl
def sumfw_selectors() -> dict[str, str]:
    return {"coverage": "sumfw_coverage.selector:Coverage"}
