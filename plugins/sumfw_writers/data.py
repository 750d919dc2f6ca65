"""JSON, for programs."""

import json
from typing import TextIO

import attrs

import sumfw


@attrs.frozen
class Json:
    """Write one JSON object, with the sentences' offsets, the sources and the resolved config."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        print(json.dumps(result.to_dict(), indent=2), file=out)
