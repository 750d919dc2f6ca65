"""Cosine similarity of term vectors."""

import sumfw


@sumfw.hookimpl
def sumfw_similarities() -> dict[str, str]:
    return {"tf": f"{__name__}.cosine:Tf", "tfidf": f"{__name__}.cosine:TfIdf"}
