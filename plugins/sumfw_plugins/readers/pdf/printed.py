"""The lines that pdfium finds on a page, each with its place and its size."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from .layout import Line

_HYPHEN = "\x02"  # pdfium gives this in place of a hyphen and the line break after it.
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?")
_SPACE = re.compile(r"(?<=\S) +(?=\S)")
_FOOTNOTE_MARK = re.compile(r"(?<=[^\d\s][.,;”)])\d{1,3}(?!\S)")


def lines_of(page: Any, number: int) -> list[Line]:
    """The lines of `page`, cut at wide gaps. Stamps and watermarks at an angle are left out."""
    letters = _Letters(page)
    spans = [(line.span(), letters.angle(line.start())) for line in _LINE.finditer(letters.text)]
    characters: Counter[int] = Counter()
    for (start, end), angle in spans:
        characters[angle] += end - start
    upright = max(characters, key=characters.__getitem__, default=0)
    letters.turn(upright)
    return [
        letters.line(*piece, number)
        for span, angle in spans
        if angle == upright
        for piece in letters.pieces(*span)
    ]


class _Letters:
    """A page's characters. An index into `text` is also pdfium's index of that character."""

    def __init__(self, page: Any) -> None:
        self._letters, self._paper = page.get_textpage(), page.get_bbox()
        count = self._letters.count_chars()
        codes = (raw.FPDFText_GetUnicode(self._letters.raw, index) for index in range(count))
        self.text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self._turn = 1 + 0j

    def angle(self, index: int) -> int:
        """The direction of writing, in steps of 15 degrees."""
        matrix = self._matrix(index)
        return round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360

    def turn(self, angle: int) -> None:
        """Measure from now on as if text at `angle` ran from left to right."""
        self._turn = complex(math.cos(math.radians(angle)), -math.sin(math.radians(angle)))

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The parts of a line between gaps that are wide enough to part two columns."""
        size = self._type(start)[0]
        for space in _SPACE.finditer(self.text, start, end):
            if raw.FPDFText_IsGenerated(self._letters.raw, space.start()):
                gap = min(self._edges(space.end())) - max(self._edges(space.start() - 1))
                if gap > 1.2 * size:
                    yield start, space.start()
                    start = space.end()
        yield start, end

    def line(self, start: int, end: int, page: int) -> Line:
        inked = [index for index in range(start, end) if not self.text[index].isspace()]
        samples = inked[:: max(1, len(inked) // 4)]
        size, baseline = sorted(map(self._type, samples))[len(samples) // 2]
        edges = [edge for index in (*samples, inked[-1]) for edge in self._edges(index)]
        margin = min(abs(corner.imag - baseline) for corner in self._corners(self._paper))
        text = self._spelled(start, end, size)
        return Line(text, page, min(edges), max(edges), baseline, size, margin)

    def _spelled(self, start: int, end: int, size: float) -> str:
        """The text with its ligatures spelled out, and without footnote marks."""

        def unless_small(mark: re.Match[str]) -> str:
            return "" if self._type(start + mark.start())[0] < 0.85 * size else mark[0]

        text = _FOOTNOTE_MARK.sub(unless_small, self.text[start:end]).replace(_HYPHEN, "-")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = re.sub("[\ufb00-\ufb06]", lambda tied: unicodedata.normalize("NFKC", tied[0]), text)
        return re.sub(r"[\x00-\x1f]", "\ufffd", " ".join(text.split()))

    def _type(self, index: int) -> tuple[float, float]:
        """A character's size as printed, and its baseline."""
        matrix, x, y = self._matrix(index), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._letters.raw, index, x, y)
        size = raw.FPDFText_GetFontSize(self._letters.raw, index) * math.hypot(matrix.c, matrix.d)
        return round(abs(size), 1), (complex(x.value, y.value) * self._turn).imag

    def _matrix(self, index: int) -> Any:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._letters.raw, index, matrix)
        return matrix

    def _edges(self, index: int) -> list[float]:
        return [corner.real for corner in self._corners(self._letters.get_charbox(index))]

    def _corners(self, box: tuple[float, float, float, float]) -> tuple[complex, complex]:
        return complex(*box[:2]) * self._turn, complex(*box[2:]) * self._turn
