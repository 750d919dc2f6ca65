"""The judge that needs no model."""

import sumfw


@sumfw.hookimpl
def sumfw_judges() -> dict[str, str]:
    return {"words": f"{__name__}.judge:Words"}
