"""The `digest` command, and `sumfw.digest` beneath it."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    help = "Summarize each story of a mixed stream."
    return {"digest": ("sumfw_plugins.commands.digest:digest", help)}


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"digest": f"{__name__}.summaries:digest"}
