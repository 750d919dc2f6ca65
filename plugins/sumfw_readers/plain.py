"""Plain text."""

import attrs

import sumfw
from sumfw.toolkit.text import decode


@attrs.frozen
class Plain:
    """Read plain text in any common encoding."""

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        return [
            sumfw.Document(decode(source.content, source.encoding), source.name, url=source.url)
        ]
