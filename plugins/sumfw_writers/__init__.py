"""Writers, one for each output format."""

import sumfw


@sumfw.hookimpl
def sumfw_writers() -> dict[str, str]:
    return {
        "text": "sumfw_writers.text:Text",
        "json": "sumfw_writers.data:Json",
        "markdown": "sumfw_writers.markdown:Markdown",
        "html": "sumfw_writers.html:Html",
    }
