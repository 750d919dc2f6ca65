"""The text that readers hand over: paragraphs between blank lines."""

import html.entities
import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from sumfw import UserError, option
from sumfw.toolkit.outline import BULLETS
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import stop_words

from .dates import Dated

MARKUP_CHARACTERS = 20_000_000
"""One HTML or Markdown file or one feed, whose parsers are far slower than those of tables."""

_INVISIBLE = "[\xad\u034f\u200b-\u200f\u2060\u2800\ufeff]"
# One such character inside a word is part of its spelling, as in Persian or in an emoji.
_PADDING = re.compile(
    rf"{_INVISIBLE}(?:(?:[^\S\n]*{_INVISIBLE}){{2,}}|(?<!\S.){_INVISIBLE}?(?!\S))"
)
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{2,6}|#[xX][\da-fA-F]{2,5});")
_OPENS_LINE = re.compile(
    rf"[-*+–] |[{BULLETS}]|\(?(?:\d\d?[.)]|[a-z]\)) |\d\d?:\d\d|https?://|www\."
)
_ENDS_IN_ADDRESS = re.compile(r"https?://\S+$")
_UNFINISHED = re.compile(r"an?|the|and|or|of|to|in|on|at|by|for|from|with|is|are|was|were")
_WRAPPING_WIDTHS = range(55, 121)


@attrs.frozen
class Marked(Dated):
    """The options of the readers of HTML and Markdown."""

    code: bool | None = option(
        None, "Keep code, task boxes and asides. If unset: only fenced code, or all under `whole`."
    )
    whole: bool = option(False, "Read all visible text, as `diff` and `follow` do to compare it.")


def split_paragraphs(text: str) -> list[str]:
    """Return the parts of `text` between blank lines."""
    return re.split(r"\n\s*\n", text)


def separate_lines(text: str) -> Iterator[str]:
    """Yield the paragraphs of `text`: each line is one, unless its sentence goes on in the next."""
    for block in split_paragraphs(text):
        lines = [line.strip() for line in block.split("\n")]
        # Only running text is wrapped at a width. A list's longest line says nothing.
        is_running = ends_sentence(lines[-1]) or any(line[:1].islower() for line in lines)
        width, start = max(map(len, lines)) * is_running, 0
        for at, (above, below) in enumerate(pairwise(lines), 1):
            if above and below and not _is_wrapped(above, below, width):
                yield " ".join(lines[start:at])
                start = at
        yield " ".join(lines[start:])


def _is_wrapped(above: str, below: str, width: int) -> bool:
    if _OPENS_LINE.match(below) or _ENDS_IN_ADDRESS.search(above[-300:]):
        return False
    last, following = above.rsplit(maxsplit=1)[-1], below.split(maxsplit=1)[0]
    if below[0].islower() or _UNFINISHED.fullmatch(last):
        return True
    if following != "I" and following.istitle() and following.lower() in stop_words("en"):
        return False  # Such a word has a capital only where a sentence starts.
    if above.endswith((",", ":", "，", "、")):
        return True
    # Text that was wrapped at some width breaks where the next word would not have fitted.
    is_full = width in _WRAPPING_WIDTHS and len(above) + len(following) >= 0.9 * width
    return is_full and not ends_sentence(above)


def join_lines(text: str) -> str:
    """Return `text` with single spaces, and without invisible marks that guide line breaks."""
    text = strip_padding(text).replace("\xad", "").replace("\u2060", "").replace("\ufeff", "")
    is_tidy = text.isprintable() and "  " not in text  # Most is, and splitting is slow.
    return text.strip() if is_tidy else " ".join(text.split())


def strip_padding(text: str) -> str:
    """Return `text` without the invisible characters that pad a newsletter's preview."""
    return text if text.isascii() else _PADDING.sub("", text)


def unescape(text: str) -> str:
    """Return `text` with entities spelled out. `html.unescape` would find "&not" in "&notes"."""

    def spell(entity: re.Match[str]) -> str:
        if entity[0][1] == "#":
            return html.unescape(entity[0])
        return html.entities.html5.get(entity[0][1:], entity[0])

    return _ENTITY.sub(spell, text)


def make_item(text: str) -> str:
    """Return a list item. Without a stop it needs a bullet, or it could pass for a heading."""
    text = join_lines(text)
    return text if not text or ends_sentence(text) else f"• {text}"


def is_prose(text: str) -> bool:
    """Return whether what is set as code is really sentences, as a licence is."""
    words = text.split()
    plain = sum(word.strip(".,;:!?()[]\"'“”’").replace("-", "").isalpha() for word in words)
    return plain >= max(8, 0.8 * len(words)) and bool(re.search(r"\w[.!?](?:\s|$)", text))


def keep_web_link(url: str | None) -> str | None:
    """Return `url`, if it leads to the web, and not to a file or a script."""
    return url.strip() if url and re.match(r"(?i)\s*https?://", url) else None


def check_markup(size: int) -> None:
    if size > MARKUP_CHARACTERS:
        raise UserError(f"over the limit of {MARKUP_CHARACTERS:,} characters of markup; split it")


def strip_pictures(markup: str) -> str:
    """Return `markup` less the files embedded in it, which can be most of a saved page."""
    markup = re.sub(r";base64,[A-Za-z0-9+/=]{100,}", "", markup)
    check_markup(len(markup))
    return markup
