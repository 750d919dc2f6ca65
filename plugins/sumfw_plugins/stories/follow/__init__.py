"""The `follow` command, and `sumfw.Story` beneath it."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    help = "Summarize what is new in a story since last time, and remember it."
    return {"follow": ("sumfw_plugins.commands.follow:follow", help)}


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"Story": f"{__name__}.story:Story"}
