"""ROUGE, equal to ROUGE-1.5.5 to five decimals, and for text in any script."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"rouge": "sumfw_rouge.metric:Rouge"}
