"""The `timeline` command."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "timeline": (
            f"{__name__}.command:timeline",
            "Summarize each period of dated documents, given the earlier ones.",
        )
    }
