"""The prose in a piece of HTML."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser

_BLOCKS = frozenset(
    "address article aside blockquote body caption dd details div dl dt figcaption figure footer"  # noqa: SIM905
    " h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul".split()
)
_UNSEEN = frozenset(["pre", "rp", "rt", "script", "style", "svg", "template", "title"])


def text_of(html: str) -> str:
    """The paragraphs and headings of `html`, without code blocks."""
    parser = _Prose()
    parser.feed(html)
    parser.close()
    return paragraphs(re.split(r"\n\s*\n", "".join(parser.pieces)))


def paragraphs(blocks: Iterable[str]) -> str:
    """One text from `blocks`: each on one line, with a blank line between two."""
    lines = (" ".join(block.replace("\xad", "").split()) for block in blocks)
    return "\n\n".join(filter(None, lines))


def web_link(url: str | None) -> str | None:
    """`url`, if it leads to the web, and not to a file or a script."""
    return url.strip() if url and re.match(r"(?i)\s*https?://", url) else None


class _Prose(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        # One <br> only wraps a line; two make a blank line, which ends the paragraph.
        self.pieces.append("\n\n" if tag in _BLOCKS else "\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            self._unseen.remove(tag)
        self.pieces.append("\n\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data.replace("\n", " "))
