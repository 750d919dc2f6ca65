"""The `timeline` command, and `sumfw.timeline` beneath it."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "timeline": (
            "sumfw_plugins.commands.timeline:timeline",
            "Summarize each period of dated documents, given the earlier ones.",
        )
    }


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"timeline": f"{__name__}.summaries:timeline"}
