"""ROUGE, equal to ROUGE-1.5.5 to five decimals, and for text in any script."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"rouge": f"{__name__}.metric:Rouge"}


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "score": (
            "sumfw_plugins.commands.score:score",
            "Score a summary against references by ROUGE.",
        )
    }


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"rouge": f"{__name__}.function:rouge"}
