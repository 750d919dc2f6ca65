"""`follow`, `timeline` and `digest`: summaries in a row, each given all that was told before."""

DEFAULTS: dict[str, object] = {"filters": ["ontopic", "unread", "wellformed"]}
DIGEST_DEFAULTS = DEFAULTS | {"words": 50}
