"""The paper's features f1 to f5, and RankBoost, which learns to combine any scorers."""

from pathlib import Path

import sumfw


@sumfw.hookimpl
def sumfw_scorers() -> dict[str, str]:
    return {
        **{f"f{n}": f"{__name__}.cooccurrence:F{n}" for n in range(1, 6)},
        "rankboost": f"{__name__}.scorer:RankBoost",
    }


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {"train": ("sumfw_plugins.commands.train:train", "Learn to rank whole summaries.")}


@sumfw.hookimpl
def sumfw_names() -> dict[str, str]:
    return {"train": f"{__name__}.training:train"}


@sumfw.hookimpl
def sumfw_presets() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("presets").glob("*.toml")}
