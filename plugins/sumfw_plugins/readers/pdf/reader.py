"""PDF files: from their pages to a document."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress

import attrs
import pypdfium2

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

from ..content.dates import Dated, date_or_none
from ..content.markup import join_lines
from ..content.structure import assemble, make_paragraph
from ..text.plain import find_title
from .furniture import Page, drop_line_numbers, drop_note_marks, drop_running_heads
from .lines import find_body_size, join_pieces, join_words
from .paragraphs import find_paragraphs
from .words import read_words

PAGES = 5_000
_PDFIUM = threading.Lock()  # It may crash if two threads use it at once, even on two files.
_FILE_NAME = re.compile(r"(?i)\.\w{3,4}$|^untitled|^microsoft \w+ - |^about:|://")
_UNNAMED = "[\ue000-\uf8ff\ufffd\x80-\x9f]"  # What a font gives for a glyph that it does not name.
_BROKEN_WORD = re.compile(
    rf"""(?x) {_UNNAMED}\w | \w{_UNNAMED}
    | [À-ÿ]{{4}} | [ÃÐÑ][\x80-\xbf‘-›ŒœŠšŸŽž€]     # Another script's bytes, read as Latin.
    | ^[b-df-hj-np-tv-xz]{{4,}}$ | ^[B-DF-HJ-NP-TV-XZ]{{4,}}$                     # No vowel.
    | ^[ךםןףץة]\w                                   # Backwards: these letters end a word."""
)


@attrs.frozen
class Pdf(Dated):
    """Read a PDF, mending wrapped lines and hyphens, without running heads and page numbers.

    Text comes in the order in which the file draws it, which is the reading order in the output
    of word processors, browsers and TeX; columns drawn row by row are parted. There is no OCR.
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        pieces, metadata = _load(source.content)
        pages = [drop_note_marks(join_pieces(page)) for page in drop_line_numbers(pieces)]
        _check_text([" ".join(line.text for line in page) for page in pages], source.name)
        blocks = find_paragraphs(drop_running_heads(pages))
        large = 1.15 * find_body_size(blocks)
        # An opening paragraph may be large too.
        headings = {
            b for b in blocks if b.size > large and len(b.text) < 160 and b.text[-1:] != "."
        }
        sizes = sorted({round(heading.size) for heading in headings}, reverse=True)
        text, outline = assemble(
            make_paragraph(each.text, 1 + sizes.index(round(each.size)) if each in headings else 0)
            for each in blocks
        )
        headline = max((b for b in blocks[:4] if b in headings), key=lambda b: b.size, default=None)
        stated = join_lines(metadata.get("Title", ""))
        is_title = stated and not _FILE_NAME.search(stated)
        title = headline.text if headline else stated if is_title else find_title(text)
        created = metadata.get("CreationDate", "").removeprefix("D:")[:8]
        date = self.choose_date(source, text) or date_or_none(created)
        return [sumfw.Document(text, source.name, title, date, source.url, outline=outline)]


def _load(content: bytes) -> tuple[list[Page], dict[str, str]]:
    """Return the pieces of each page's rows, and the file's metadata."""
    _check_streams(content)
    pages: list[Page] = []
    metadata = {}
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > PAGES:
                raise sumfw.UserError(f"over the limit of {PAGES:,} pages; split it")
            if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            for number, page in enumerate(document):
                with closing(page):
                    pages.append(join_words(read_words(page, number)))
            for key in ("Title", "CreationDate"):
                with suppress(UnicodeError):
                    metadata[key] = document.get_metadata_value(key)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error) or "security" in str(error):
            raise sumfw.UserError("encrypted; save a copy with no password") from error
        raise sumfw.UserError("damaged, or not a PDF file") from error
    return pages, metadata


def _check_streams(content: bytes) -> None:
    """Refuse a small file that inflates to a huge one, which pdfium would hold in memory."""
    room = SOURCE_BYTES
    for piece in content.split(b"endstream"):
        head, *body = re.split(rb"stream\r?\n", piece, maxsplit=1)
        # A picture is never unpacked.
        is_picture = re.search(rb"/Subtype\s*/Image", head.rpartition(b" obj")[2])
        packed = b"" if is_picture else b"".join(body)
        with suppress(zlib.error):
            while packed and room > 0:  # A stream may be packed more than once.
                packed = zlib.decompressobj().decompress(packed, room)
                room -= len(packed)
        if room <= 0:
            raise sumfw.UserError(f"unpacks to more than the limit of {SOURCE_BYTES // 10**6} MB")


def _check_text(pages: Sequence[str], name: str) -> None:
    """Refuse a file that has no readable text, and warn of pages that have none."""
    if not (text := "".join(pages)):
        raise sumfw.UserError("no text; if the pages are scanned, run OCR on them first")
    if len(re.findall(_UNNAMED, text)) > len(text) / 4:
        raise sumfw.UserError("its fonts do not say which letters they draw; run OCR on it first")
    if (blank := pages.count("")) > len(pages) / 4:
        sumfw.warn(f"{name}: {blank} of {len(pages)} pages have no text; scans need OCR")
    if garbled := [number for number, page in enumerate(pages, 1) if _is_garbled(page)]:
        sumfw.warn(
            f"{name}: the text looks garbled on {len(garbled)} of {len(pages)} pages, first on"
            f" page {garbled[0]}; run OCR on it, or use a DOCX or HTML copy"
        )


def _is_garbled(page: str) -> bool:
    """Return whether over a tenth of the words of `page` cannot be words."""
    words = set(page.split())
    broken = sum(bool(_BROKEN_WORD.search(word)) or _opens_on_vowel_sign(word) for word in words)
    return broken > max(2, len(words) / 10) or page.count("\ufffd") > len(page) / 10


def _opens_on_vowel_sign(word: str) -> bool:
    """Return whether it opens on a vowel sign, as half of an Indic or Thai word may."""
    return word[0] >= "\u0900" and unicodedata.category(word[0]) in ("Mn", "Mc")
