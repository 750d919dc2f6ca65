"""The words that a page shows, each with its place and its size."""

import cmath
import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from .hidden import Box, Visibility

_HYPHEN = "\x02"  # pdfium gives this in place of a hyphen and the line break after it.
_WORD = re.compile(rf"[^\s{_HYPHEN}]+{_HYPHEN}?|{_HYPHEN}")
_DIGIT = re.compile(r"\d")
_SPELLINGS = {
    **dict.fromkeys(range(32), "\ufffd"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(ord("ﬀ"), ord("ﬆ") + 1)},
    ord(_HYPHEN): "-",
}
_BOXES = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
_WRITTEN = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX
_HIDDEN_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD_FLAG = 1 << 13


class Span(NamedTuple):
    """A word, a line or a paragraph. Lengths are in points, and heights count upwards."""

    text: str
    """A word's text opens with the space or the line break before it, if there is one."""
    page: int
    left: float
    right: float
    baseline: float
    size: float
    margin: float
    """The distance to the top or the foot of the paper, whichever is nearer."""


class _Setting(NamedTuple):
    turn: complex
    """What makes the text upright, if its points are multiplied by it."""
    baseline: float
    size: float
    margin: float


def read_words(page: Any, number: int) -> list[Span]:
    """Return the words of `page` as they are drawn, without slanted stamps and watermarks."""
    letters, visibility, by_turn = _Letters(page), Visibility(page), defaultdict(list)
    for first, last, address in letters.find_words(may_be_hidden=bool(visibility.suspects)):
        box = letters.measure_box(first, last)
        if visibility.shows(address, box):
            turn, baseline, size, margin = letters.measure_setting(first, address)
            left, right = sorted([(complex(*box[:2]) * turn).real, (complex(*box[2:]) * turn).real])
            text = letters.spell(first, last)
            by_turn[turn].append(Span(text, number, left, right, baseline, size, margin))
    words = max(by_turn.values(), key=lambda words: sum(len(w.text) for w in words), default=[])
    for text, field in _read_answers(page):
        _insert_answer(words, text, field, number)
    return words


class _Letters:
    """A page's characters. Each is in a text object, which has one setting and one colour."""

    def __init__(self, page: Any) -> None:
        self._owner, self._paper = page.get_textpage(), page.get_bbox()
        self._raw = self._owner.raw
        codes = map(raw.FPDFText_GetUnicode, repeat(self._raw), range(self._owner.count_chars()))
        self._text = "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])
        self._settings: dict[bytes, _Setting] = {}
        self._boxes = raw.FS_RECTF(), raw.FS_RECTF()  # For pdfium to write into.
        self._place = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()

    def find_words(self, may_be_hidden: bool) -> Iterator[tuple[int, int, bytes]]:
        """Yield each word's first and last index, and the address of its first text object.

        A part in another setting, such as a footnote's mark, is a word of its own. A browser makes
        an object of each letter, so only the ends of a plain word are compared.
        """
        for word in _WORD.finditer(self._text):
            first, last = word.start(), word.end() - 1
            address, other = self._find_object(first), self._find_object(last)
            if address == other or (
                not (may_be_hidden or _DIGIT.search(word[0]))
                and self.measure_setting(first, address) == self.measure_setting(last, other)
            ):
                yield first, last, address
            else:
                for address, run in groupby(range(first, last + 1), self._find_object):
                    indices = list(run)
                    yield indices[0], indices[-1], address

    def spell(self, first: int, last: int) -> str:
        """Return a word after its space, with ligatures spelled out and surrogate pairs joined."""
        word, before = self._text[first : last + 1], self._text[first - 1 : first]
        if not (word.isascii() and word.isprintable()):
            units = word.translate(_SPELLINGS).encode("utf-16", "surrogatepass")
            word = units.decode("utf-16", "replace")
        return before + word if before.isspace() else word

    def measure_box(self, first: int, last: int) -> Box:
        """Return the box around the characters from `first` to `last`."""
        one, other = self._boxes
        raw.FPDFText_GetLooseCharBox(self._raw, first, one)
        raw.FPDFText_GetLooseCharBox(self._raw, last, other)
        left, bottom = min(one.left, other.left), min(one.bottom, other.bottom)
        return left, bottom, max(one.right, other.right), max(one.top, other.top)

    def measure_setting(self, index: int, address: bytes) -> _Setting:
        """Return the setting of the character at `index`, whose object is at `address`."""
        if address not in self._settings:
            matrix, x, y = self._place
            raw.FPDFText_GetMatrix(self._raw, index, matrix)
            raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
            size = raw.FPDFText_GetFontSize(self._raw, index) * math.hypot(matrix.c, matrix.d)
            turn, one, other = _turn_paper(matrix.a, matrix.b, self._paper)
            baseline = round((complex(x.value, y.value) * turn).imag, 2)
            margin = min(abs(one - baseline), abs(other - baseline))
            self._settings[address] = _Setting(turn, baseline, round(abs(size), 1), margin)
        return self._settings[address]

    def _find_object(self, index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self._raw, index))


@lru_cache(maxsize=64)
def _turn_paper(x: float, y: float, paper: Box) -> tuple[complex, float, float]:
    """Return the turn for text that runs towards `x` and `y`, and the paper's foot and top then."""
    angle = round(math.degrees(math.atan2(y, x)) / 15) * 15 % 360
    turn = cmath.rect(1, -math.radians(angle))
    return turn, (complex(*paper[:2]) * turn).imag, (complex(*paper[2:]) * turn).imag


def _read_answers(page: Any) -> Iterator[tuple[str, raw.FS_RECTF]]:
    """Yield what each field of a form shows, and where. The page's text lacks the fields."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw) if page.formenv else 0):
        field, form = raw.FPDFPage_GetAnnot(page.raw, index), page.formenv.raw
        kind, text, box = raw.FPDFAnnot_GetFormFieldType(form, field), "", raw.FS_RECTF()
        if kind in _BOXES:
            text = "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
        elif kind in _WRITTEN:
            size = raw.FPDFAnnot_GetFormFieldValue(form, field, None, 0)
            value = (ctypes.c_ushort * (size // 2))()
            raw.FPDFAnnot_GetFormFieldValue(form, field, value, size)
            text = " ".join(bytes(value)[:-2].decode("utf-16-le", "replace").split())
        is_hidden = raw.FPDFAnnot_GetFlags(field) & _HIDDEN_FLAGS
        is_password = raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FLAG
        raw.FPDFAnnot_GetRect(field, box)
        raw.FPDFPage_CloseAnnot(field)
        if text and not (is_hidden or is_password):
            yield text, box


def _insert_answer(words: list[Span], text: str, box: raw.FS_RECTF, page: int) -> None:
    """Put a field's text beside its label: in the same row, or else under the line above it."""
    if row := [word for word in words if box.bottom - 2 <= word.baseline < box.top]:
        label = min(row, key=lambda word: max(word.left - box.right, box.left - word.right))
        answer = label._replace(text=f" {text} ", left=box.left, right=box.right)
        words.insert(words.index(label) + (label.left <= box.left), answer)
    else:
        above = [word for word in reversed(words) if word.baseline >= box.top]
        last = min(above, key=lambda word: word.baseline, default=None)
        size = last.size if last else 10
        answer = Span(text, page, box.left, box.right, box.top - size, size, math.inf)
        words.insert(words.index(last) + 1 if last else 0, answer)
