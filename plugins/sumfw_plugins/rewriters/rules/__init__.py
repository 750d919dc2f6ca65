"""The rewriters that need no model."""

from pathlib import Path

import sumfw


@sumfw.hookimpl
def sumfw_rewriters() -> dict[str, str]:
    return {"trim": f"{__name__}.trim:Trim", "dates": f"{__name__}.dates:Dates"}


@sumfw.hookimpl
def sumfw_presets() -> dict[str, Path]:
    return {"brief": Path(__file__).with_name("brief.toml")}
