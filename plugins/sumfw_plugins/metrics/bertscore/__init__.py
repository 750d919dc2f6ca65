"""BERTScore, which needs the extra `embeddings`."""

import sumfw


@sumfw.hookimpl
def sumfw_metrics() -> dict[str, str]:
    return {"bertscore": f"{__name__}.metric:BertScore"}
