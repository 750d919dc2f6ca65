"""Cosine similarity of sentence embeddings. It needs the extra `embeddings`."""

import sumfw


@sumfw.hookimpl
def sumfw_similarities() -> dict[str, str]:
    return {"embedding": f"{__name__}.similarity:Embedding"}
