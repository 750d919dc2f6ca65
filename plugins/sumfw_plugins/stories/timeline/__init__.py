"""The `timeline` command, and `sumfw.timeline` beneath it."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    help = "Summarize each period of dated documents, given the earlier ones."
    return {"timeline": ("sumfw_plugins.commands.timeline:timeline", help)}


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"timeline": f"{__name__}.summaries:timeline"}
