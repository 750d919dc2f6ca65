"""Write safely: a file whole or not at all, and nothing that holds the secret of a source."""

import os
from pathlib import Path

from .._io.results import public_config, published
from .._io.writing import write_file
from .._secrets import keep_private, keep_secret, public

__all__ = [
    "keep_private",
    "keep_secret",
    "locate_home",
    "public",
    "public_config",
    "published",
    "write_file",
]


def locate_home() -> Path:
    """Return the folder for what is kept between runs. It may not exist yet."""
    from platformdirs import user_data_dir

    home = os.environ.get("SUMFW_HOME") or user_data_dir("sumfw", appauthor=False)
    return Path(home).expanduser()
