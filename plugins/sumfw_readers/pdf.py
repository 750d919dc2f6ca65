"""PDF files: from their characters to lines with a place on the page."""

import ctypes
import datetime
import math
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import attrs
import pypdfium2
from pypdfium2 import raw

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

from .dates import Dated, date_or_none
from .layout import Line, blocks_of, body_size
from .margins import without_margins
from .markup import heading, one_line, paragraphs
from .plain import title_of

PAGES = 5_000
_LINE_END_HYPHEN = "\x02"  # pdfium gives this in place of the hyphen and the line break.
_FILE_NAME = r"(?i)\.\w{3,4}$|^untitled|^microsoft \w+ - |^about:|://"
_REVERSED_ARABIC = r"(?<!\S)ة\w"  # This letter can only end a word.


@attrs.frozen
class Pdf(Dated):
    """Read a PDF, mending wrapped lines and hyphens, without running heads and page numbers.

    Text comes in the order in which the file draws it, which is the reading order in the output
    of word processors, browsers and TeX. There is no OCR.
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        pages, metadata = _load(source.content)
        _check_text(pages, source.name)
        lines = without_margins(pages)
        blocks, large = blocks_of(lines), 1.15 * body_size(lines)
        text = paragraphs(heading(b.text) if _is_heading(b, large) else b.text for b in blocks)
        headlines = [block for block in blocks[:4] if _is_heading(block, large)]
        stated = one_line(metadata["Title"])
        title = (
            max(headlines, key=lambda block: block.size).text
            if headlines
            else (stated if stated and not re.search(_FILE_NAME, stated) else title_of(text))
        )
        date = self.date_of(source, text) or _created(metadata["CreationDate"])
        return [sumfw.Document(text, source.name, title, date, source.url)]


def _is_heading(block: Line, large: float) -> bool:
    """Large type alone may also be an article's opening paragraph."""
    return block.size > large and len(block.text) < 160 and not block.text.endswith(".")


def _created(stamp: str) -> datetime.date | None:
    day = re.match(r"(?:D:)?(\d{8})", stamp)
    return date_or_none(day[1]) if day else None


def _check_text(pages: list[list[Line]], name: str) -> None:
    text = " ".join(line.text for page in pages for line in page)
    blank = [number for number, page in enumerate(pages, 1) if not page]
    if not text:
        raise sumfw.UserError("no text; if the pages are scanned, run OCR on them first")
    if len(re.findall("[\ue000-\uf8ff\ufffd]", text)) > len(text) / 4:
        raise sumfw.UserError("its fonts do not say which letters they draw; run OCR on it first")
    if len(blank) > len(pages) / 4:
        sumfw.warn(f"{name}: {len(blank)} of {len(pages)} pages have no text; scans need OCR")
    if len(re.findall(_REVERSED_ARABIC, text)) > 2:
        sumfw.warn(f"{name}: some Arabic words come out backwards; use a DOCX or HTML copy")


def _load(content: bytes) -> tuple[list[list[Line]], dict[str, str]]:
    _check_streams(content)
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > PAGES:
                raise sumfw.UserError(f"over the limit of {PAGES:,} pages; split it")
            pages = []
            for number, page in enumerate(document):
                with closing(page):
                    pages.append(list(_lines(page, number)))
            return pages, {key: _metadata(document, key) for key in ("Title", "CreationDate")}
    except pypdfium2.PdfiumError as error:
        if re.search("(?i)password|security", str(error)):
            raise sumfw.UserError("encrypted; save a copy with no password") from error
        raise sumfw.UserError("damaged, or not a PDF file") from error


def _metadata(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _check_streams(content: bytes) -> None:
    """Refuse a small file that inflates to a huge one, which pdfium would hold in memory."""
    room = SOURCE_BYTES
    for stream in re.finditer(rb"(?<!end)stream\r?\n", content):
        start = stream.end()
        if b"/Image" in content[max(0, start - 500) : start].rpartition(b" obj")[2]:
            continue  # Pictures are never unpacked.
        packed = content[start : content.find(b"endstream", start)]
        with suppress(zlib.error):
            while packed and room > 0:  # A stream may be packed more than once.
                packed = zlib.decompressobj().decompress(packed, room)
                room -= len(packed)
        if room <= 0:
            raise sumfw.UserError(f"unpacks to more than the limit of {SOURCE_BYTES // 10**6} MB")


def _lines(page: Any, number: int) -> Iterator[Line]:
    letters = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(letters.raw, i) for i in range(letters.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    _, bottom, _, top = page.get_bbox()
    for found in re.finditer(rf"[^\s{_LINE_END_HYPHEN}][^\r\n{_LINE_END_HYPHEN}]*\x02?", text):
        inked = [i for i in range(*found.span()) if not text[i].isspace()]
        samples = inked[:: max(1, len(inked) // 4)]
        size, baseline = sorted(_type(letters, i) for i in samples)[len(samples) // 2]
        boxes = [letters.get_charbox(i) for i in (*samples, inked[-1])]
        yield Line(
            _spelled(letters, text, found, size),
            page=number,
            left=min(box[0] for box in boxes),
            right=max(box[2] for box in boxes),
            baseline=baseline,
            size=size,
            margin=min(top - baseline, baseline - bottom),
        )


def _type(letters: Any, index: int) -> tuple[float, float]:
    """A character's size as printed, and its baseline."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(letters.raw, index, matrix)
    raw.FPDFText_GetCharOrigin(letters.raw, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(letters.raw, index)) * math.hypot(matrix.c, matrix.d)
    return round(size, 1), y.value


def _spelled(letters: Any, text: str, line: re.Match[str], size: float) -> str:
    """The text of `line`, with ligatures spelled out and without footnote marks."""
    start, end = line.span()
    dropped: set[int] = set()
    for mark in re.compile(r"(?<=[^\d\s][.,;”)])\d{1,3}(?!\S)").finditer(text, start, end):
        if _type(letters, mark.start())[0] < 0.85 * size:
            dropped.update(range(*mark.span()))
    kept = "".join(text[i] for i in range(start, end) if i not in dropped) if dropped else line[0]
    kept = kept.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    kept = re.sub("[\ufb00-\ufb06]", lambda tied: unicodedata.normalize("NFKC", tied[0]), kept)
    kept = re.sub(r"[\x00-\x08\x0e-\x1f]", "\ufffd", kept.replace(_LINE_END_HYPHEN, "-"))
    return " ".join(kept.split())
