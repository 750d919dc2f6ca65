"""The text that readers hand over: paragraphs between blank lines, from HTML or other blocks."""

import re
from collections.abc import Iterable

from sumfw import UserError

MARKUP_CHARACTERS = 20_000_000
"""One HTML or Markdown file or one feed, whose parsers are far slower than those of tables."""

_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_BLOCKS = _HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details div dl dt figcaption figure"  # noqa: SIM905
    " footer form header hr li main nav ol p pre section summary table td th tr ul".split()
)
_UNSEEN = frozenset(
    "del iframe noscript pre rp rt s script select strike style svg template textarea title".split()  # noqa: SIM905
)


def text_of(html: str) -> str:
    """The paragraphs and headings of `html`, without code blocks and struck-out text."""
    # Events, not a tree, since a tree silently loses what is nested too deep.
    return str(parse_into(_Prose(), f"<body>{html}"))


def parse_into(target: object, html: str) -> object:
    """Call the methods of an lxml parser `target` for `html`, and give what its `close` returns."""
    from lxml import etree

    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    return etree.fromstring(html.encode(errors="replace"), parser)


def paragraphs(blocks: Iterable[str]) -> str:
    """One text from `blocks`: each on one line, with a blank line between two."""
    return "\n\n".join(filter(None, map(one_line, blocks)))


def one_line(text: str) -> str:
    """`text` with single spaces, and without the invisible marks that only guide line breaks."""
    return " ".join(re.sub("[\xad\u2060\ufeff]", "", text).split())


def heading(text: str) -> str:
    """`text` without its final punctuation, by which a preprocessor knows it for no sentence."""
    return one_line(text).rstrip(" .:!?。：！？؟।")


def item(text: str) -> str:
    """A list item. Without a stop it needs its bullet, or it could be taken for a heading."""
    text = one_line(text)
    return text if not text or ends_sentence(text) else f"• {text}"


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)]").endswith(tuple(".!?。！？؟।"))


def web_link(url: str | None) -> str | None:
    """`url`, if it leads to the web, and not to a file or a script."""
    return url.strip() if url and re.match(r"(?i)\s*https?://", url) else None


def check_markup(size: int) -> None:
    if size > MARKUP_CHARACTERS:
        raise UserError(f"over the limit of {MARKUP_CHARACTERS:,} characters of markup; split it")


def without_pictures(markup: str) -> str:
    """`markup` less the files embedded in it, which can be most of a saved page."""
    markup = re.sub(r";base64,[A-Za-z0-9+/=]+", "", markup)
    check_markup(len(markup))
    return markup


class _Prose:
    """A target for lxml's parser, which calls `start` and `end` in matching pairs."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._pieces: list[str] = []
        self._unseen = self._headings = self._items = 0

    def start(self, tag: str, _attributes: object) -> None:
        if tag == "br":
            self._pieces.append("\n")
        self._cross(tag, +1)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text.replace("\n", " "))

    def close(self) -> str:
        self._end_block()
        return paragraphs(self._blocks)

    def _cross(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            self._end_block()
        self._unseen += step * (tag in _UNSEEN)
        self._headings += step * (tag in _HEADINGS)
        self._items += step * (tag == "li")

    def _end_block(self) -> None:
        # One <br> only wraps a line; two make a blank line, which ends the paragraph.
        blocks = re.split(r"\n\s*\n", "".join(self._pieces))
        self._blocks += map(heading if self._headings else item if self._items else str, blocks)
        self._pieces.clear()
