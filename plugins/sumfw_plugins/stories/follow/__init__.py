"""The `follow` command, and `sumfw.Story` beneath it."""

import sumfw

_STORIES = __name__.rpartition(".")[0]


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "follow": (
            "sumfw_plugins.commands.follow:follow",
            "Summarize what is new in a story since last time, and remember it.",
        )
    }


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {
        "Story": f"{__name__}.story:Story",
        "toolkit.recall.DEFAULTS": f"{_STORIES}:DEFAULTS",
        "toolkit.recall.fingerprint": f"{_STORIES}.released:fingerprint",
        "toolkit.recall.recall": f"{_STORIES}.released:recall",
    }
