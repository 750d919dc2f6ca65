"""The parts of a Word file, which is a zip archive of XML."""

import io
import posixpath
import zipfile
from typing import Any

import sumfw
from sumfw.toolkit.text import SOURCE_BYTES

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
W, M = f"{{{_WORD}}}", f"{{{_MATH}}}"
_SETTINGS = f"{W}pPr", f"{W}rPr"
# Strict Open XML has the same elements in other namespaces.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": _WORD.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": _MATH.encode(),
}


class Package:
    """An archive that is sound. One that is inserted in an `outer` one shares its limit of size."""

    def __init__(self, content: bytes, outer: "Package | None" = None) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        members = self._archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise sumfw.UserError("encrypted; save a copy with no password")
        self._sizes: list[int] = outer._sizes if outer else []
        self._sizes.append(sum(member.file_size for member in members))
        if sum(self._sizes) > SOURCE_BYTES:
            raise sumfw.UserError(f"unpacks to more than the limit of {SOURCE_BYTES // 10**6} MB")
        # This reads in small pieces, so it also stops at a member that understates its size.
        if damaged := self._archive.testzip():
            raise zipfile.BadZipFile(f"bad checksum in {damaged}")
        self._unread = set(self._archive.namelist())
        self.names = {"officeDocument": "word/document.xml"}
        """Each part's name, by its id and by the last word of its type, such as "styles"."""
        self._add_links("")
        self._add_links(self.names["officeDocument"])

    def take(self, name: str) -> bytes:
        """Return a part, but only once, or a small file could unfold without limit."""
        if name not in self._unread:
            return b""
        self._unread.remove(name)
        return self._archive.read(name)

    def parse(self, kind: str) -> Any:
        """Return the root element of the part of this `kind`; an empty one if there is none."""
        return _parse_xml(self.take(self.names.get(kind, "")))

    def _add_links(self, name: str) -> None:
        folder, file = posixpath.split(name)
        for link in _parse_xml(self.take(posixpath.join(folder, "_rels", f"{file}.rels"))):
            path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))
            for key in (link.get("Id", ""), posixpath.basename(link.get("Type", ""))):
                self.names[key] = path.lstrip("/")


def _parse_xml(xml: bytes) -> Any:
    from lxml import etree

    for strict, usual in _STRICT.items():
        xml = xml.replace(strict, usual)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml or b"<empty/>", parser)


def read_value(element: Any, path: str) -> str:
    """Return the value of the setting at `path` below `element`; empty if there is none."""
    found = element.find(path)
    return "" if found is None else str(found.get(f"{W}val", ""))


def find_settings(element: Any) -> Any:
    """Return the settings of a paragraph or run. This is much faster than `element.find`."""
    for child in element:
        if child.tag in _SETTINGS:
            return child
    return ()


def is_on(setting: Any) -> bool:
    """Return whether a switch is on, which it is by its mere presence."""
    return setting is not None and setting.get(f"{W}val") not in ("0", "false", "off")
