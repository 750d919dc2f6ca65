"""A `str` that is given as a document is its text, even where it looks like a place."""

import os
import re

from .._errors import warn
from .secrets import keep_private

_LONGEST = 4096  # No path is longer, so a longer text costs no look at the disk.


def warn_if_place(text: str) -> None:
    """Warn if `text` is only a URL or the path of something that exists."""
    if len(text) > _LONGEST or not (place := text.strip()).strip("."):
        return
    if re.fullmatch(r"(?i)https?://\S+", place):
        warn(f"{keep_private(place)} is taken as text; to download it, pass sumfw.read(URL)")
    elif os.path.exists(os.path.expanduser(place) if place.startswith("~/") else place):
        warn(f"{place!r} is taken as text; to read that file or folder, pass it as a Path")
