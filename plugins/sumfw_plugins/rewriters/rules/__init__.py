"""The rewriters that need no model."""

import sumfw


@sumfw.hookimpl
def sumfw_rewriters() -> dict[str, str]:
    return {"trim": f"{__name__}.trim:Trim", "dates": f"{__name__}.dates:Dates"}
