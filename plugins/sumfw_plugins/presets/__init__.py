"""The default config, and those of tables 4 and 5 of the MarginRank paper."""

from pathlib import Path

import sumfw


@sumfw.hookimpl
def sumfw_presets() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
