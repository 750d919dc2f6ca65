"""Summaries one after another, each given all before it: the plugins `follow` and `timeline`."""

DEFAULTS = {"filters": ["ontopic", "unread", {"name": "wellformed", "strict": True}]}
"""Where there is little news, a summary is short and not padded."""
