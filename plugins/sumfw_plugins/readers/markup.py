"""The text that readers hand over: paragraphs between blank lines."""

import re
from collections.abc import Iterable

import attrs

from sumfw import UserError, option

from .dates import Dated

MARKUP_CHARACTERS = 20_000_000
"""One HTML or Markdown file or one feed, whose parsers are far slower than those of tables."""


@attrs.frozen
class Marked(Dated):
    """The options of the readers of HTML and Markdown."""

    code: bool = option(False, "Keep code, task boxes and an article's asides, as `diff` does.")


def paragraphs(blocks: Iterable[str]) -> str:
    """One text from `blocks`: each on one line, with a blank line between two."""
    return "\n\n".join(filter(None, map(one_line, blocks)))


def one_line(text: str) -> str:
    """`text` with single spaces, and without the invisible marks that only guide line breaks."""
    text = text.replace("\xad", "").replace("\u2060", "").replace("\ufeff", "")
    is_tidy = text.isprintable() and "  " not in text  # Most is, and splitting is slow.
    return text.strip() if is_tidy else " ".join(text.split())


def heading(text: str) -> str:
    """`text` without its final punctuation, by which a preprocessor knows it for no sentence."""
    return one_line(text).rstrip(" .:!?。：！？؟।")


def item(text: str) -> str:
    """A list item. Without a stop it needs its bullet, or it could be taken for a heading."""
    text = one_line(text)
    return text if not text or ends_sentence(text) else f"• {text}"


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)]").endswith(tuple(".!?。！？؟।"))


def is_prose(text: str) -> bool:
    """Whether what is set as code is really sentences, as a licence or an indented clause is."""
    words = text.split()
    plain = sum(word.strip(".,;:!?()[]\"'“”’").replace("-", "").isalpha() for word in words)
    return plain >= max(8, 0.8 * len(words)) and bool(re.search(r"\w[.!?](?:\s|$)", text))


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
