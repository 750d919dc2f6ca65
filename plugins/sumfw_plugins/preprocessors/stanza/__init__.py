"""Neural sentences, tokens and lemmas. It needs the extra `stanza`."""

import sumfw


@sumfw.hookimpl
def sumfw_preprocessors() -> dict[str, str]:
    return {"stanza": f"{__name__}.preprocessor:Stanza"}
