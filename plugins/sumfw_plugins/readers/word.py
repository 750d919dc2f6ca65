"""Word documents."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

from .dates import Dated
from .kinds import OFFICE, refuse_unread
from .markup import one_line
from .plain import title_of
from .structure import Cell, Paragraph, assembled, headline, paragraph

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_NUMBERING, _BOLD = f"{_W}pPr/{_W}numPr", f"{_W}rPr/{_W}b"
# Deleted and moved text, and the second copy of a text box that is kept for old versions of Word.
_UNSEEN = ".//w:del | .//w:moveFrom | .//w:rt | .//*[local-name()='Fallback']"
_HIDDEN = ".//w:r[w:rPr/*[self::w:vanish or self::w:strike][not(@w:val='0' or @w:val='false')]]"
_NOT_PROSE = r"toc|table of figures|source code|html preformatted"
# What python-docx, which writes many reports, puts in a file whose author set no properties.
_TEMPLATE_TITLE, _TEMPLATE_DAY = "Word Document", datetime.date(2013, 12, 23)


@attrs.frozen
class Word(Dated):
    """Read a DOCX file's body, tables and text boxes, with tracked changes accepted."""

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        found, stated_title, created = _load(source.content)
        text, outline = assembled(found)
        title = headline(found) or stated_title or title_of(text)
        date = self.date_of(source, text) or created
        return [sumfw.Document(text, source.name, title, date, source.url, outline=outline)]


def _load(content: bytes) -> tuple[list[Paragraph], str | None, datetime.date | None]:
    import docx

    if content.startswith(OFFICE):
        refuse_unread(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check(archive)
        document = docx.Document(io.BytesIO(content))
        return [each for each in _paragraphs(document) if each.text], *_properties(document)
    except sumfw.UserError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have several kinds.
        cause = re.sub(r"file '<_io.*?>' ", "", str(error))
        raise sumfw.UserError(f"damaged, or not a DOCX file ({cause})") from error


def _check(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise sumfw.UserError("encrypted; save a copy with no password")
    if sum(member.file_size for member in members) > SOURCE_BYTES:
        raise sumfw.UserError(f"unpacks to more than the limit of {SOURCE_BYTES // 10**6} MB")
    # This reads in small pieces, so it also stops at a member that understates its size.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(f"bad checksum in {damaged}")


def _paragraphs(document: Any) -> Iterator[Paragraph]:
    """python-docx's own `text` leaves out tracked insertions."""
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    root = document.element
    for element in root.xpath(_UNSEEN) + root.xpath(_HIDDEN):
        element.clear()
    cells = dict(_cells(root))
    for element in root.iter(f"{_W}p"):
        style = styles.get(element.style, "")
        if not re.match(_NOT_PROSE, style):
            cell = cells.get(next(element.iterancestors(f"{_W}tc"), None))
            bold = all(run.find(_BOLD) is not None for run in element.iterfind(f".//{_W}r[{_W}t]"))
            for text in re.split(r"\n\s*\n", "".join(_pieces(element))):
                yield paragraph(text, _rank(style), _lists(element, style), cell, bold=bold)


def _cells(root: Any) -> Iterator[tuple[Any, Cell]]:
    for number, table in enumerate(root.iter(f"{_W}tbl")):
        for row, cells in enumerate(table.iterfind(f"{_W}tr")):
            column, is_header = 0, cells.find(f"{_W}trPr/{_W}tblHeader") is not None
            for cell in cells.iterfind(f"{_W}tc"):
                yield cell, Cell(number, row, column, is_header)
                column += _number(cell, f"{_W}tcPr/{_W}gridSpan") or 1


def _rank(style: str) -> int:
    """The title outranks "heading 1". A style that is no heading has the rank 0."""
    if style.startswith("heading"):
        return 1 + min(_level(style), 5)
    return 1 if style.startswith("title") else 6 if style.startswith("subtitle") else 0


def _lists(element: Any, style: str) -> int:
    if not style.startswith("list") and element.find(_NUMBERING) is None:
        return 0
    return max(_level(style), 1 + _number(element, f"{_NUMBERING}/{_W}ilvl"))


def _level(style: str) -> int:
    return int(style[-1]) if style[-1:].isdecimal() else 1


def _number(element: Any, path: str) -> int:
    found = element.find(path)
    return 0 if found is None else int(found.get(f"{_W}val", 0))


def _pieces(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield (child.text or "").replace("\n", " ")
        elif child.tag in _MARKS:
            yield _MARKS[child.tag]
        elif child.tag not in (f"{_W}p", f"{_W}pPr"):  # A text box's paragraphs come afterwards.
            yield from _pieces(child)


def _properties(document: Any) -> tuple[str | None, datetime.date | None]:
    """The title and the day of creation that the file states."""
    title, created = one_line(document.core_properties.title), document.core_properties.created
    return (
        title if title not in ("", _TEMPLATE_TITLE) else None,
        created.date() if created and created.date() != _TEMPLATE_DAY else None,
    )
