"""The filter that keeps out what was read, and keeps in what has changed."""

import sumfw


@sumfw.hookimpl
def sumfw_filters() -> dict[str, str]:
    return {"unread": f"{__name__}.filter:Unread"}
