"""A metric for tasks whose sentences are labelled with the facts that they state."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"facts": f"{__name__}.metric:Facts"}
