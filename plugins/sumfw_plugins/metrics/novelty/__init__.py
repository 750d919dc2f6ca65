"""A metric for update summaries that needs no references."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"novelty": f"{__name__}.metric:Novelty"}
