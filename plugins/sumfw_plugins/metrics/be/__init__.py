"""Basic Elements: summaries compared by small units of their dependency trees."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"be": f"{__name__}.metric:BasicElements"}
