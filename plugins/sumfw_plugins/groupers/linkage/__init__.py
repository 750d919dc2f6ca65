"""The default grouper."""

import sumfw


@sumfw.hookimpl
def sumfw_groupers() -> dict[str, str]:
    return {"linkage": f"{__name__}.grouper:Linkage"}
