"""A filter for documents that have nothing to do with the query."""

import sumfw


@sumfw.hookimpl
def sumfw_filters() -> dict[str, str]:
    return {"ontopic": f"{__name__}.filter:OnTopic"}
