"""Writers, one for each output format."""

import sumfw


@sumfw.hookimpl
def sumfw_writers() -> dict[str, str]:
    return {
        "text": f"{__name__}.text:Text",
        "json": f"{__name__}.data:Json",
        "markdown": f"{__name__}.markdown:Markdown",
        "html": f"{__name__}.html:Html",
        "atom": f"{__name__}.atom:Atom",
        "cited": f"{__name__}.cited:Cited",
    }
