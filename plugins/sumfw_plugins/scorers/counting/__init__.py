"""Scorers that count what a summary covers, where it comes from, and what it adds."""

import sumfw

_SCORERS = {
    "scorers": ("Concepts", "Terms", "Position"),
    "updates": ("Rank", "Unread", "Surprise", "Novelty", "Query", "Variety", "Clarity"),
}


@sumfw.hookimpl
def sumfw_scorers() -> dict[str, str]:
    return {
        name.lower(): f"{__name__}.{module}:{name}"
        for module, names in _SCORERS.items()
        for name in names
    }
