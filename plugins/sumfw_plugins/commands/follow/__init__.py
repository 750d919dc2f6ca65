"""The `follow` command, and the stories that it remembers."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "follow": (
            f"{__name__}.command:follow",
            "Summarize what is new in a story since last time, and remember it.",
        )
    }
