"""Selectors that take sentences one at a time, by rank."""

import sumfw


@sumfw.hookimpl
def sumfw_selectors() -> dict[str, str]:
    return {name.lower(): f"{__name__}.selectors:{name}" for name in ("Top", "UpdateSum", "Mmr")}
