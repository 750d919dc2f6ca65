"""Scorers that count what a summary covers, and where it comes from."""

import sumfw


@sumfw.hookimpl
def sumfw_scorers() -> dict[str, str]:
    return {
        name.lower(): f"{__name__}.scorers:{name}" for name in ("Concepts", "Terms", "Position")
    }
