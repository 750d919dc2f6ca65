"""A filter for sentences that would read badly on their own."""

import sumfw


@sumfw.hookimpl
def sumfw_filters() -> dict[str, str]:
    return {"wellformed": "sumfw_wellformed.filter:Wellformed"}
