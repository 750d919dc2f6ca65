"""`follow`, `timeline` and `digest`: summaries in a row, each given all that was read before."""

import sumfw

_STRICT = {"name": "wellformed", "strict": True}
DEFAULTS = {"filters": ["ontopic", "unread", _STRICT]}
"""Where there is little news, a summary is short and not padded."""


def lenient_under_all(pipeline: "sumfw.Pipeline") -> "sumfw.Pipeline":
    """Under `all` nothing is padding, so the strictness that `DEFAULTS` added is taken back."""
    if pipeline.config.get("all") and _STRICT in pipeline.config["filters"]:
        return pipeline.replace("filters.wellformed.strict=false")
    return pipeline
