"""The orderers that sort by one key."""

import sumfw


@sumfw.hookimpl
def sumfw_orderers() -> dict[str, str]:
    names = "source", "chosen", "score"
    return {name: f"{__name__}.orderers:{name.title()}" for name in names}
