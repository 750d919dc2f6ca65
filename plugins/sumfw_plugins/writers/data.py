"""JSON, for programs."""

import json
import re
from typing import TextIO

import attrs

import sumfw
from sumfw.toolkit.text import printable


@attrs.frozen
class Json:
    """Write one JSON object, with the sentences' offsets, the sources and the resolved config."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        text = json.dumps(result.to_dict(), indent=2, ensure_ascii=False)
        print(re.sub(r"[^\n -~]", _escaped, text), file=out)


def _escaped(found: re.Match[str]) -> str:
    """Letters of any script stay readable; what a terminal would obey is escaped."""
    character = found[0]
    return character if printable(character) == character else json.dumps(character)[1:-1]
