"""Cosine similarity of term vectors."""

import sumfw


@sumfw.hookimpl
def sumfw_similarities() -> dict[str, str]:
    return {"tf": "sumfw_vectors.cosine:Tf", "tfidf": "sumfw_vectors.cosine:TfIdf"}
