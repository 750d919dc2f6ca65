"""The paragraphs, tables and properties of a Word document."""

import copy
import datetime
import email
from collections.abc import Iterator
from typing import Any

import attrs

import sumfw

from ..content.dates import Dated, date_or_none
from ..content.decoding import OFFICE, decode_html, decode_source, refuse_unread
from ..content.markup import join_lines, split_paragraphs
from ..content.structure import Cell, Paragraph, assemble, find_headline, make_paragraph
from ..html.elements import read_html_paragraphs
from ..mail.parts import decode_part
from ..text.plain import find_title
from .package import Package, W, find_settings, is_on, read_value
from .runs import PLAIN, UNKNOWN, Styles, read_styles, read_text

# Deleted and moved text, and the second copy of a text box that is kept for old versions of Word.
_UNSEEN = f"{W}del", f"{W}moveFrom", f"{W}rt", "{*}Fallback"
_WRAPPERS = f"{W}sdt", f"{W}sdtContent", f"{W}customXml"  # Even around a table's rows.
_BLOCKS = f"{W}p", f"{W}altChunk"
_MERGED = 200  # The longest merged cell, in characters, that each of its rows repeats.
_COLUMNS = 63  # The most that a table can have in Word.
_NOT_PROSE = "toc", "table of figures", "source code", "html preformatted"
# What python-docx, which writes many reports, puts in a file whose author set no properties.
_TEMPLATE_TITLE, _TEMPLATE_DAY = "Word Document", datetime.date(2013, 12, 23)


@attrs.frozen
class Word(Dated):
    """Read a Word file's body, tables, forms and notes, with tracked changes accepted."""

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        found, properties = _load(source)
        text, outline = assemble(found)
        if UNKNOWN in text:
            sumfw.warn(f"{source.name}: {UNKNOWN} stands for a symbol or equation that is not read")
        stated = join_lines(properties.findtext("{*}title", ""))
        title = find_headline(found) or (stated != _TEMPLATE_TITLE and stated) or find_title(text)
        created = date_or_none(properties.findtext("{*}created", "").strip()[:10])
        date = self.choose_date(source, text) or (None if created == _TEMPLATE_DAY else created)
        return [sumfw.Document(text, source.name, title, date, source.url, outline=outline)]


def _load(source: sumfw.Source, outer: Package | None = None) -> tuple[list[Paragraph], Any]:
    """Return the file's paragraphs, and the root element of its properties."""
    if source.content.startswith(OFFICE):
        refuse_unread(source.content)
    try:
        package = Package(source.content, outer)
        body, *notes = map(package.parse, ("officeDocument", "footnotes", "endnotes"))
        if body.tag != f"{W}document":
            raise ValueError("it holds no Word document")
        body.extend(notes)
        found = [each for each in _read_body(body, package, source) if each.text]
        return found, package.parse("core-properties")
    except sumfw.UserError:
        raise
    except Exception as error:  # zipfile, zlib and lxml each have several kinds.
        raise sumfw.UserError(f"damaged, or not a DOCX file ({error})") from error


def _read_body(body: Any, package: Package, source: sumfw.Source) -> Iterator[Paragraph]:
    from lxml import etree

    for deleted_row in body.findall(f".//{W}trPr/{W}del/../.."):
        deleted_row.clear()
    etree.strip_elements(body, *_UNSEEN)
    etree.strip_tags(body, *_WRAPPERS)
    if body.find(".//{*}relIds") is not None:
        sumfw.warn(f"{source.name}: passed over the text of a SmartArt diagram")
    styles = read_styles(package.parse("styles"))
    cells = {each: place for cell, place in _place_cells(body) for each in cell.iter(_BLOCKS)}
    bold = _find_bold(body)
    for element in body.iter(_BLOCKS):
        cell = cells.get(element)
        if element.tag == f"{W}p":
            yield from _read_paragraph(element, styles, cell, element in bold)
            continue
        name = package.names.get("".join(element.values()), "a missing part")
        try:
            inserted = _read_inserted(name, package, source)
            yield from (each._replace(cell=cell or each.cell) for each in inserted)
        except sumfw.UserError as error:
            sumfw.warn(f"{source.name}: passed over {name}, which is inserted in it: {error}")


def _find_bold(body: Any) -> set[Any]:
    """Return the paragraphs whose text is all in bold."""
    runs = {each.getparent().getparent() for each in body.iter(f"{W}b") if is_on(each)}
    paragraphs = {paragraph for run in runs for paragraph in run.iterancestors(f"{W}p")}
    return {p for p in paragraphs if all(text.getparent() in runs for text in p.iter(f"{W}t"))}


def _read_paragraph(
    element: Any, styles: Styles, cell: Cell | None, is_bold: bool
) -> Iterator[Paragraph]:
    """Yield a paragraph, in parts if it holds blank lines."""
    style, lists = PLAIN, 0
    for setting in find_settings(element):
        if setting.tag == f"{W}pStyle":
            style = styles.get(setting.get(f"{W}val"), PLAIN)
        elif setting.tag == f"{W}numPr":
            lists = 1 + _read_number(setting, f"{W}ilvl")
    if not style.name.startswith(_NOT_PROSE):
        for text in split_paragraphs(read_text(element, styles, style.format)):
            yield make_paragraph(text, style.rank, max(lists, style.lists), cell, bold=is_bold)


def _read_inserted(name: str, package: Package, source: sumfw.Source) -> list[Paragraph]:
    """Return the paragraphs of an inserted file, which may be DOCX, HTML, a web archive or text."""
    content, suffix = package.take(name), name.rpartition(".")[2].lower()
    inserted = attrs.evolve(source, content=content)
    if not content or suffix == "xml":
        raise sumfw.UserError("not DOCX, HTML or text")
    if content.startswith(b"PK\x03\x04"):
        return _load(inserted, package)[0]
    if suffix == "txt":
        return [make_paragraph(line) for line in decode_source(inserted).splitlines()]
    if suffix in ("mht", "mhtml") or content.lstrip().lower().startswith(b"mime-version:"):
        parts = email.message_from_bytes(content.lstrip()).walk()
        html = "".join(decode_part(p, source) for p in parts if p.get_content_type() == "text/html")
    else:
        html = decode_html(inserted)
    return [each.paragraph for each in read_html_paragraphs(html)]


def _place_cells(root: Any) -> Iterator[tuple[Any, Cell]]:
    """Yield each cell and its place. One that is merged downwards has its text in each row."""
    for table in list(root.iter(f"{W}tbl")):
        above: dict[int, list[Any]] = {}
        for number, row in enumerate(table.iterfind(f"{W}tr")):
            column = _read_number(row, f"{W}trPr/{W}gridBefore")
            is_header = is_on(row.find(f"{W}trPr/{W}tblHeader"))
            for cell in row.findall(f"{W}tc"):
                size = sum(len(text.text or "") for text in cell.iter(f"{W}t"))
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                if merge is None or merge.get(f"{W}val") == "restart":
                    above[column] = cell.findall(f"{W}p")[:5] if size <= _MERGED else []
                elif not (is_header or size):
                    cell.extend(map(copy.deepcopy, above.get(column, ())))
                width = min(_read_number(cell, f"{W}tcPr/{W}gridSpan") or 1, _COLUMNS)
                yield cell, Cell(table, number, column, is_header, width)
                column += width


def _read_number(element: Any, path: str) -> int:
    return int(read_value(element, path) or 0)
