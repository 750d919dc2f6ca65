"""PNR2: ranking with positive and negative reinforcement."""

import sumfw


@sumfw.hookimpl
def sumfw_rankers() -> dict[str, str]:
    return {"pnr2": f"{__name__}.ranker:Pnr2"}
