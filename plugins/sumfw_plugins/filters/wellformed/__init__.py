"""A filter for sentences that would read badly on their own."""

import sumfw


@sumfw.hookimpl
def sumfw_filters() -> dict[str, str]:
    return {"wellformed": f"{__name__}.filter:Wellformed"}
