"""The words that a page shows, each with its place and its size."""

import cmath
import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from .hidden import Box, Visibility

_HYPHEN = "\x02"  # pdfium gives this in place of a hyphen and the line break after it.
_WORD = re.compile(rf"[^\s{_HYPHEN}]+{_HYPHEN}?|{_HYPHEN}")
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


def read_words(page: Any, number: int) -> list[Span]:
    """Return the words of `page` as they are drawn, without slanted stamps and watermarks."""
    letters, paper, visibility = page.get_textpage(), page.get_bbox(), Visibility(page)
    settings: dict[bytes, tuple[complex, float, float, float]] = {}
    by_turn = defaultdict(list)
    for text, address, first, last in _split_words(letters.raw):
        box = _measure_box(letters.raw, first, last)
        if visibility.shows(address, box):
            if address not in settings:
                settings[address] = _measure_setting(letters.raw, first, paper)
            turn, baseline, size, margin = settings[address]
            left, right = sorted([(complex(*box[:2]) * turn).real, (complex(*box[2:]) * turn).real])
            by_turn[turn].append(Span(text, number, left, right, baseline, size, margin))
    words = max(by_turn.values(), key=lambda words: sum(len(w.text) for w in words), default=[])
    for text, box in _read_answers(page):
        _insert_answer(words, text, box, number)
    return words


def _split_words(letters: Any) -> Iterator[tuple[str, bytes, int, int]]:
    """Yield each word, the address of its text object, and its first and last character's index.

    A text object has one size and baseline, so a footnote's mark is a word of its own.
    """

    def find_object(index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(letters, index))

    codes = map(raw.FPDFText_GetUnicode, repeat(letters), range(raw.FPDFText_CountChars(letters)))
    text = "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])
    for word in _WORD.finditer(text):
        first, end = word.span()
        while first < end:
            address = find_object(first)
            last = end - 1 if find_object(end - 1) == address else first  # Most words are in one.
            while last + 1 < end and find_object(last + 1) == address:
                last += 1
            space = text[first - 1] if first and text[first - 1].isspace() else ""
            yield space + _spell(text[first : last + 1]), address, first, last
            first = last + 1


def _spell(word: str) -> str:
    """Return `word` with its ligatures spelled out and its surrogate pairs joined."""
    if word.isascii() and word.isprintable():
        return word
    return word.translate(_SPELLINGS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _measure_box(letters: Any, first: int, last: int) -> Box:
    """Return the box around the characters from `first` to `last`."""
    one, other = raw.FS_RECTF(), raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(letters, first, one)
    raw.FPDFText_GetLooseCharBox(letters, last, other)
    left, bottom = min(one.left, other.left), min(one.bottom, other.bottom)
    return left, bottom, max(one.right, other.right), max(one.top, other.top)


def _measure_setting(letters: Any, index: int, paper: Box) -> tuple[complex, float, float, float]:
    """Return the turn that makes a character upright, and then its baseline, size and margin."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(letters, index, matrix)
    raw.FPDFText_GetCharOrigin(letters, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(letters, index)) * math.hypot(matrix.c, matrix.d)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
    turn = cmath.rect(1, -math.radians(angle))
    baseline = round((complex(x.value, y.value) * turn).imag, 2)
    margin = min(abs((complex(*at) * turn).imag - baseline) for at in (paper[:2], paper[2:]))
    return turn, baseline, round(size, 1), margin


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
