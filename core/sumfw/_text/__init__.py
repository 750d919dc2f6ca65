"""Text as the whole product sees it: decoded, counted, cut, and safe to print."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from .._errors import UserError, warn

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han: scripts written without spaces.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
_UNSPACED = f"[{UNSPACED}]"
_WORD = f"{_UNSPACED}[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]*|[^\\s{UNSPACED}]+"
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]"
_FENCE = r"(?m)^[ \t]*(`{3,}|~{3,})([^`\n]*)$"
_MARKS: dict[str, bytes | tuple[bytes, ...]] = {  # UTF-32's mark opens like UTF-16's.
    "utf-8": codecs.BOM_UTF8,
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def count_words(text: str) -> int:
    """Count runs between white space; in a script without spaces, count characters."""
    is_spaced = text.isascii() or not re.search(_UNSPACED, text)
    return len(text.split() if is_spaced else re.findall(_WORD, text))


def first_words(text: str, count: int) -> str:
    """Return the start of `text`, up to the end of its `count`th word."""
    ends = [0, *(word.end() for word in islice(re.finditer(_WORD, text), max(count, 0)))]
    return text[: ends[-1]]


def fenced(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each block of code, with its fences. An unclosed fence opens none.

    >>> list(fenced("Run:\\n```sh\\nls\\n```"))
    [(5, 17)]
    """
    opening = None
    for fence in re.finditer(_FENCE, text) if "```" in text or "~~~" in text else ():
        if opening is None:
            opening = None if _is_ruled_line(fence) else fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(1), fence.end(1)
            opening = None


def _is_ruled_line(fence: re.Match[str]) -> bool:
    """Return whether a row of tildes only underlines a heading or parts two sections."""
    if fence[1][0] == "`" or re.fullmatch(r"\s*[\w{][^~]*", fence[2]):
        return False
    text, start, end = fence.string, fence.start(), fence.end()
    above = text[max(start - 8, 0) : start].splitlines()[-1:]
    underlines = any(0 < len(line) <= len(fence[1]) for line in above)
    return underlines or len(fence[0].strip()) > 4 or text.startswith(("\n\n", "\n\r\n"), end)


def is_code(text: str) -> bool:
    """Return whether the text of a sentence is a block of code."""
    return text.startswith(("```", "~~~")) and "\n" in text


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    return re.sub(_CONTROL, lambda control: ascii(control[0])[1:-1], text)


def detect_encoding(content: bytes) -> str:
    """Return the encoding of a text file, or of a file that starts with `content`."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def decode(content: bytes, encoding: str | None = None, *, name: str = "a file") -> str:
    """Return the text in `content`, with `\\n` for line ends. Binary content is a `UserError`.

    A byte-order mark counts first, then `encoding`; with neither, the encoding is detected.
    Bytes that do not fit a declared encoding are replaced, with a warning about `name`.
    """
    declared = next((each for each, mark in _MARKS.items() if content.startswith(mark)), encoding)
    try:
        text = content.decode(
            declared or detect_encoding(content), "replace" if declared else "strict"
        )
    except (UnicodeError, LookupError) as error:
        raise UserError(f"binary or damaged, not text ({error})") from error
    if "\0" in text:
        raise UserError("binary, not text")
    if declared and "\ufffd" in text and text != content.decode(declared, "ignore"):
        warn(
            f"{name}: replaced bytes that are not {declared}, its declared encoding;"
            " if it has another, name that with --set reader.encoding=NAME"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
