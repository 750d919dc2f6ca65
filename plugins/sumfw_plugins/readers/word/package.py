"""The parts of a Word file, which is a zip archive of XML."""

import io
import posixpath
import zipfile
from typing import Any, NamedTuple

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
W, M = f"{{{_WORD}}}", f"{{{_MATH}}}"
# Strict Open XML has the same elements in other namespaces.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": _WORD.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": _MATH.encode(),
}


class Package(NamedTuple):
    document: Any
    styles: Any | None
    properties: Any | None


def unpacked(content: bytes) -> Package:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check(archive)
        top = _related(archive, "")
        main = top.get("officeDocument", "word/document.xml")
        document = _part(archive, main)
        if document is None or document.tag != f"{W}document":
            raise ValueError("it holds no Word document")
        styles = _part(archive, _related(archive, main).get("styles", ""))
        return Package(document, styles, _part(archive, top.get("core-properties", "")))


def _check(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise sumfw.UserError("encrypted; save a copy with no password")
    if sum(member.file_size for member in members) > SOURCE_BYTES:
        raise sumfw.UserError(f"unpacks to more than the limit of {SOURCE_BYTES // 10**6} MB")
    # This reads in small pieces, so it also stops at a member that understates its size.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(f"bad checksum in {damaged}")


def _related(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """The parts that the part `name` refers to, by the last word of their type."""
    folder, file = posixpath.split(name)
    links = _part(archive, posixpath.join(folder, "_rels", f"{file}.rels"))
    return {
        posixpath.basename(link.get("Type", "")): posixpath.normpath(
            posixpath.join("/", folder, link.get("Target", ""))
        ).lstrip("/")
        for link in ([] if links is None else links)
    }


def _part(archive: zipfile.ZipFile, name: str) -> Any | None:
    from lxml import etree

    if name not in archive.namelist():
        return None
    xml = archive.read(name)
    for strict, usual in _STRICT.items():
        xml = xml.replace(strict, usual)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml, parser)
