"""The filter that keeps out what was read, and keeps in what has changed."""

import sumfw


@sumfw.hookimpl
def sumfw_filters() -> dict[str, str]:
    return {"unread": "sumfw_unread.filter:Unread"}
