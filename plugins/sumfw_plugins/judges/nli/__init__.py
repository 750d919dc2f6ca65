"""The judge that asks an entailment model."""

import sumfw


@sumfw.hookimpl
def sumfw_judges() -> dict[str, str]:
    return {"nli": f"{__name__}.judge:Nli"}
