"""Scorers of whole summaries, and learning to combine them."""

from pathlib import Path

import sumfw


@sumfw.hookimpl
def sumfw_scorers() -> dict[str, str]:
    return {
        **{f"f{n}": f"sumfw_rankboost.cooccurrence:F{n}" for n in range(1, 6)},
        "concepts": "sumfw_rankboost.counting:Concepts",
        "terms": "sumfw_rankboost.counting:Terms",
        "position": "sumfw_rankboost.counting:Position",
        "rankboost": "sumfw_rankboost.scorer:RankBoost",
    }


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {"train": ("sumfw_rankboost.command:train", "Learn to rank whole summaries.")}


@sumfw.hookimpl
def sumfw_presets() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("presets").glob("*.toml")}
