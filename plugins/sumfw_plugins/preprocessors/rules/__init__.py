"""Preprocessors that need no model."""

import sumfw


@sumfw.hookimpl
def sumfw_preprocessors() -> dict[str, str]:
    return {name.lower(): f"{__name__}.preprocessors:{name}" for name in ("Rules", "Lines")}
