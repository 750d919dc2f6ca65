"""Compare pipelines and finished runs on a corpus."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "evaluate": (
            "sumfw_plugins.commands.evaluate:evaluate",
            "Compare pipelines or finished runs on a task file.",
        )
    }


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"evaluate": f"{__name__}.function:evaluate"}
